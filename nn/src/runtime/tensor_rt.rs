//! Starting TensorRT: from its caches if it can, and in half precision if the values hold.

use std::path::{Path, PathBuf};

use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};

use super::provider::Build;
use crate::model::sha256;
use crate::{Backend, Error, Model, Query};

/// The most that half precision may change a win rate or the chance of a mate.
const MAX_DIFFERENCE: f32 = 0.015;
const COMPARED_POSITIONS: usize = 64;

/// An engine holds the weights, and suits one GPU only.
pub(super) fn cache_folder(model: &Model, device: u8) -> Option<PathBuf> {
    let files = [&model.bytes].into_iter().chain(model.weight_files.values());
    let hash = sha256(files.map(|bytes| sha256(bytes)).collect::<String>().as_bytes());
    let caches = choose_native_strategy().ok()?.cache_dir().join("kansosen").join("tensorrt");
    Some(caches.join(format!("{}-{device}", &hash[..16])))
}

fn agrees(backend: &dyn Backend, exact: &dyn Backend) -> Result<bool, Error> {
    let queries = Query::samples(COMPARED_POSITIONS);
    // Half precision may overflow.
    let Ok(answers) = backend.evaluate(&queries) else { return Ok(false) };
    let is_close = |a: f32, b: f32| (a - b).abs() <= MAX_DIFFERENCE;
    Ok(answers.iter().zip(exact.evaluate(&queries)?).all(|(answer, exact)| {
        is_close(answer.value, exact.value)
            && answer.mate.zip(exact.mate).is_none_or(|(a, b)| is_close(a, b))
    }))
}

pub(super) fn start<B: Backend>(
    cache: Option<&Path>,
    exact: &dyn Backend,
    start: impl Fn(Build) -> Result<B, Error>,
) -> Result<B, Error> {
    let attempt = || {
        let cache = cache.filter(|folder| std::fs::create_dir_all(folder).is_ok());
        let half = start(Build { is_half_precision: true, cache })?;
        if agrees(&half, exact)? {
            return Ok(half);
        }
        drop(half);
        start(Build { is_half_precision: false, cache })
    };
    let cached = cache.and_then(|folder| folder.read_dir().ok()?.next()).is_some();
    match (attempt(), cache) {
        // An engine that another version or another GPU built cannot be loaded.
        (Err(_), Some(folder)) if cached && std::fs::remove_dir_all(folder).is_ok() => attempt(),
        (result, _) => result,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Evaluation;

    struct Constant(f32);

    impl Backend for Constant {
        fn evaluate(&self, queries: &[Query]) -> Result<Vec<Evaluation>, Error> {
            Ok(vec![Evaluation { value: self.0, mate: None, logits: Vec::new() }; queries.len()])
        }

        fn name(&self) -> String {
            "constant".into()
        }
    }

    #[test]
    fn half_precision_is_kept_only_if_it_agrees() {
        for (half, expected) in [(0.51, 0.51), (0.53, 0.5)] {
            let build = |it: Build| Ok(Constant(if it.is_half_precision { half } else { 0.5 }));
            assert_eq!(start(None, &Constant(0.5), build).unwrap().0, expected);
        }
    }

    #[test]
    fn an_engine_that_does_not_load_is_built_again() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("old.engine"), "").unwrap();
        let build = |it: Build| match it.cache.unwrap().read_dir().unwrap().count() {
            0 => Ok(Constant(0.5)),
            _ => Err(Error::Runtime("could not deserialize".into())),
        };
        assert!(start(Some(folder.path()), &Constant(0.5), build).is_ok());
    }
}
