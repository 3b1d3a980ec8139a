//! The native backend on the embedded network. train/tests compares it with outside oracles.

use kansosen_nn::{
    Backend, Evaluation, InstructionSet, Model, Native, NativeSettings, Precision, Provider, Query,
};
use shogi::Position;
use strum::VariantArray;

fn likeliest_move(evaluation: &Evaluation) -> usize {
    (0..evaluation.logits.len())
        .max_by(|&a, &b| evaluation.logits[a].total_cmp(&evaluation.logits[b]))
        .unwrap()
}

#[test]
fn every_set_of_kernels_agrees_with_plain_floats() {
    let queries: Vec<Query> = shogi::random_positions(1)
        .step_by(3)
        .take(203)
        .map(|p| Query::new(&p, &p.legal_moves()))
        .collect();
    let run = |set, precision| {
        let backend =
            Native::new(&Model::embedded(), NativeSettings { kernels: Some(set), precision })
                .unwrap();
        backend.evaluate(&queries).unwrap()
    };
    let expected = run(InstructionSet::Portable, Precision::Float32);
    for &set in InstructionSet::VARIANTS.iter().filter(|set| set.is_available()) {
        for (precision, tolerance) in [(Precision::Float32, 1e-4), (Precision::Int8, 0.03)] {
            let actual = run(set, precision);
            for (a, b) in actual.iter().zip(&expected) {
                assert!(
                    (a.value - b.value).abs() < tolerance
                        && (a.mate.unwrap() - b.mate.unwrap()).abs() < tolerance,
                    "{set:?}"
                );
            }
            assert!(
                actual
                    .iter()
                    .zip(&expected)
                    .filter(|(a, b)| likeliest_move(a) == likeliest_move(b))
                    .count()
                    * 100
                    >= 97 * queries.len()
            );
        }
    }
}

#[test]
fn a_weight_that_is_no_number_is_named() {
    let mut bytes = include_bytes!("../../weights/kansosen.onnx").to_vec();
    let file = tempfile::NamedTempFile::new().unwrap();
    bytes[500_000..][..8].fill(0xff);
    std::fs::write(file.path(), bytes).unwrap();
    let error =
        Native::new(&Model::load(file.path()).unwrap(), NativeSettings::default()).err().unwrap();
    assert!(error.to_string().contains("weight `trunk."), "{error}");
}

#[test]
fn a_damaged_model_is_refused_or_runs() {
    let original = include_bytes!("../../weights/kansosen.onnx");
    let mut rng = fastrand::Rng::with_seed(1);
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut refused = 0;
    for _ in 0..150 {
        // The operators are at the start of the file, and the interface at its end.
        let mut bytes = original.to_vec();
        let at =
            if rng.u8(..4) == 0 { bytes.len() - 1 - rng.usize(..300) } else { rng.usize(..3000) };
        bytes[at] = bytes[at].wrapping_add(rng.u8(1..4));
        std::fs::write(file.path(), bytes).unwrap();
        let backend = Model::load(file.path())
            .and_then(|model| Native::new(&model, NativeSettings::default()));
        refused += usize::from(
            backend
                .and_then(|backend| backend.evaluate(&[Query::new(&Position::start(), &[])]))
                .is_err(),
        );
    }
    assert!(refused > 50, "{refused}");
}

#[test]
fn choices_are_spelt_as_in_the_options_and_read_in_any_case() {
    fn spellings<T: VariantArray + ToString>() -> String {
        Vec::from_iter(T::VARIANTS.iter().map(T::to_string)).join(" ")
    }
    assert_eq!(spellings::<InstructionSet>(), "avx512-vnni avx512 avx-vnni avx2 neon portable");
    assert_eq!(spellings::<Provider>(), "ort-cpu cuda tensorrt directml coreml");
    assert_eq!(spellings::<Precision>(), "int8 int16 float32");
    assert_eq!("AVX512-Vnni".parse(), Ok(InstructionSet::Avx512Vnni));
    assert_eq!("ORT-CPU".parse(), Ok(Provider::Cpu));
    assert_eq!("Float32".parse(), Ok(Precision::Float32));
}
