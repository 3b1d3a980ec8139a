//! An ONNX file that has been checked to be of a kind that we can run.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use once_cell::sync::Lazy;
use prost::bytes::Bytes;
use sha2::{Digest, Sha256};
use shogi::text::excerpt;

use crate::kind::{Input, Kind, KnownModel, MATE_OUTPUT};
use crate::kinds::{kansosen, kind_of, known_models};
use crate::planes::Planes;
use crate::weight_files::{self, MAX_BYTES};
use crate::{Error, Evaluation, Profile, Query, onnx};

const MAX_FIXED_BATCH: i64 = 4096;
/// The newest `kansosen_format` that this release reads.
const NEWEST_FORMAT: u32 = 1;

static EMBEDDED: Lazy<Model> = Lazy::new(|| {
    let bytes = Bytes::from_static(include_bytes!("../../weights/kansosen.onnx"));
    Model::decode(bytes, None).expect("the embedded network is tested")
});

/// A network with its encoder and all that is fitted to it, ready to be given to a backend.
/// Clones share the weights.
#[derive(Clone)]
pub struct Model {
    /// The file, followed by our mate head if it gets one. Protobuf reads the two as one graph.
    pub(crate) bytes: Bytes,
    pub(crate) path: Option<PathBuf>,
    /// The files beside it that hold its weights.
    pub(crate) weight_files: BTreeMap<PathBuf, Bytes>,
    pub(crate) graph: Arc<onnx::Graph>,
    pub(crate) kind: &'static Kind,
    pub(crate) known: Option<&'static KnownModel>,
    pub(crate) inputs: Vec<GraphInput>,
    pub(crate) profile: Profile,
    parameters: usize,
}

/// One of its kind's inputs, in the size that this model's graph takes.
#[derive(Clone, Copy)]
pub(crate) struct GraphInput {
    pub definition: &'static Input,
    pub channels: usize,
    /// The batch size, unless the graph takes any.
    pub fixed_batch: Option<usize>,
}

/// A query in a model's own terms.
pub(crate) struct EncodedQuery {
    pub planes: Planes,
    /// Each move's index in the policy output.
    pub labels: Vec<usize>,
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Model {
    /// The network that ships inside the program.
    pub fn embedded() -> Self {
        EMBEDDED.clone()
    }

    /// Reads an ONNX file, with any files beside it that hold its weights: at most 1 GiB.
    ///
    /// # Errors
    /// Names the file, and why it cannot be read or is of no kind that we know.
    pub fn load(path: &Path) -> Result<Self, Error> {
        let bytes = weight_files::read(path, MAX_BYTES);
        let model = bytes.and_then(|bytes| Self::decode(bytes, Some(path)));
        model.map_err(|cause| Error::Model(format!("{}: {cause}", path.display())))
    }

    pub(crate) fn decode(mut bytes: Bytes, path: Option<&Path>) -> Result<Self, String> {
        // Comparing sizes first spares most files the hash.
        let known = known_models()
            .find(|known| known.bytes == bytes.len() && known.sha256 == sha256(&bytes));
        if let Some(head) = known.and_then(|known| known.mate_head) {
            bytes = [&bytes, head.onnx].concat().into();
        }
        let file = onnx::File::parse(bytes.clone())?;
        if let Some(format) = file.metadata(kansosen::FORMAT_KEY)
            && !format.parse().is_ok_and(|format: u32| format <= NEWEST_FORMAT)
        {
            return Err(format!("its format, {}, needs a newer Kansosen", excerpt(format)));
        }
        let kind = kind_of(&file);
        let mut graph = file.graph.ok_or("not an ONNX file: it holds no graph")?;
        let inputs = check_interface(kind, &graph)?;
        let folder = path.and_then(Path::parent).unwrap_or(Path::new(""));
        let weight_files = weight_files::load_external(&mut graph, folder)?;
        let name = path.and_then(Path::file_stem).unwrap_or_default().to_string_lossy();
        let profile = match known {
            Some(known) => Profile::of_known(known),
            None => Profile::of_unknown(kind, name.into()),
        };
        let sizes = graph.initializers.iter().filter_map(onnx::Tensor::size);
        let parameters = sizes.fold(0, usize::saturating_add);
        Ok(Self {
            bytes,
            path: path.map(Path::to_owned),
            weight_files,
            graph: Arc::new(graph),
            kind,
            known,
            inputs,
            profile,
            parameters,
        })
    }

    /// Its name, and what has been tuned or fitted for it.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// The file that it was read from.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// How many weights it has.
    pub fn parameters(&self) -> usize {
        self.parameters
    }

    /// About how many of the embedded network's evaluations take as long as one of this model's,
    /// on a CPU. It is worked out from the size, not timed, so that budgets repeat exactly.
    pub fn cost(&self) -> f32 {
        /// It is below 1 because larger networks spend more of their time in the fastest kernels.
        const SIZE_EXPONENT: f32 = 0.75;
        (self.parameters as f32 / EMBEDDED.parameters as f32).powf(SIZE_EXPONENT).max(1.0)
    }

    /// Refuses a file that has a known model's name without being that model.
    pub(crate) fn check_name(&self) -> Result<(), String> {
        let mut names = known_models().map(|known| known.name);
        match names.find(|name| name.eq_ignore_ascii_case(&self.profile.name)) {
            Some(name) if self.known.is_none() => Err(format!(
                "its SHA-256 is not that of {name}, so it is damaged or needs another name"
            )),
            _ => Ok(()),
        }
    }

    /// The batch size, unless the graph takes any.
    pub(crate) fn fixed_batch(&self) -> Option<usize> {
        self.inputs.iter().find_map(|input| input.fixed_batch)
    }

    pub(crate) fn has_mate_head(&self) -> bool {
        self.graph.has_output(MATE_OUTPUT)
    }

    pub(crate) fn encode(&self, query: &Query) -> EncodedQuery {
        let labels = query.moves.iter().map(|&mv| self.kind.label(mv, query.board.turn()));
        EncodedQuery { planes: self.kind.planes(&query.board), labels: labels.collect() }
    }

    /// The answer to `query`, from the graph's own outputs. It refuses what a broken model
    /// produces, before that can poison a search.
    pub(crate) fn interpret(&self, query: &Query, raw: Evaluation) -> Result<Evaluation, Error> {
        let rate = self.kind.value.win_rate(raw.value);
        // Half precision can leave a probability a rounding outside its range.
        let is_probability = |p: f32| (-1e-3..=1.001).contains(&p);
        if !is_probability(rate)
            || !raw.mate.is_none_or(is_probability)
            || !raw.logits.iter().all(|logit| logit.is_finite())
        {
            return Err(Error::Model(
                "the model gave a logit that is not finite, or a probability outside 0 to 1".into(),
            ));
        }
        let value = self.profile.calibration.apply(&query.board, rate.clamp(0.0, 1.0));
        Ok(Evaluation {
            value,
            mate: raw.mate.map(|mate| mate.clamp(0.0, 1.0)),
            logits: raw.logits,
        })
    }
}

/// Checks that `graph` has the inputs and outputs of `kind`, and returns its inputs.
fn check_interface(kind: &Kind, graph: &onnx::Graph) -> Result<Vec<GraphInput>, String> {
    // Old exporters list the weights among the inputs.
    let weights: HashSet<_> = graph.initializers.iter().map(|tensor| &tensor.name).collect();
    let mut inputs = Vec::new();
    for port in graph.inputs.iter().filter(|port| !weights.contains(&port.name)) {
        inputs.push(check_input(kind, port)?);
    }
    let lacks = |name| format!("not a {} model: it has no `{name}`", kind.name);
    for wanted in kind.inputs {
        if wanted.is_required && inputs.iter().all(|input| input.definition.name != wanted.name) {
            return Err(lacks(wanted.name));
        }
    }
    for name in [kind.policy, kind.value.name] {
        if !graph.has_output(name) {
            return Err(lacks(name));
        }
    }
    Ok(inputs)
}

fn check_input(kind: &Kind, port: &onnx::Port) -> Result<GraphInput, String> {
    let input = kind.inputs.iter().find(|input| input.name == port.name);
    let input = input
        .ok_or_else(|| format!("not a {} model: it takes `{}`", kind.name, excerpt(&port.name)))?;
    let (element, dims) = port.layout().unwrap_or_default();
    match dims[..] {
        [batch @ ..=MAX_FIXED_BATCH, channels, 9, 9]
            if element == onnx::FLOAT && input.sizes.contains(&(channels as usize)) =>
        {
            Ok(GraphInput {
                definition: input,
                channels: channels as usize,
                fixed_batch: (batch > 0).then_some(batch as usize),
            })
        }
        _ => Err(format!(
            "`{}` must be float32 and N x P x 9 x 9, with P in {:?}",
            port.name, input.sizes
        )),
    }
}

#[test]
fn the_embedded_file_is_the_one_that_was_fitted() {
    assert_eq!(Model::embedded().profile.name, "embedded", "{}", sha256(&Model::embedded().bytes));
}
