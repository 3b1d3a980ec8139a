//! It needs ONNX Runtime's library, so `train/tests/test_backends.py` runs it.

use kansosen_nn::{Backend, Model, OnnxRuntime, Provider, Query, RuntimeSettings};

#[test]
#[ignore = "needs ORT_DYLIB_PATH"]
fn batches_of_fixed_sizes_give_the_same_answers() {
    let start = |largest_batch| {
        let settings =
            RuntimeSettings { provider: Provider::Cpu, device: None, largest_batch, library: None };
        OnnxRuntime::new(&Model::embedded(), &settings).unwrap()
    };
    let (free, fixed) = (start(None), start(Some(32)));
    for count in [1, 2, 3, 8, 9, 32, 33, 70] {
        let queries = Query::samples(count);
        let [free, fixed] = [&free, &fixed].map(|backend| backend.evaluate(&queries).unwrap());
        assert_eq!(fixed.len(), count);
        for (a, b) in free.iter().zip(&fixed) {
            assert!((a.value - b.value).abs() < 1e-4);
            assert!(a.logits.iter().zip(&b.logits).all(|(a, b)| (a - b).abs() < 1e-3));
        }
    }
}
