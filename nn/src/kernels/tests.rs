//! Every kernel that this processor can run, against a plain convolution.

use super::*;

fn available() -> impl Iterator<Item = Kernels> {
    InstructionSet::ALL.iter().filter_map(|&set| Kernels::new(set).ok())
}

fn noise(rng: &mut fastrand::Rng, len: usize) -> Vec<f32> {
    (0..len).map(|_| rng.f32() * 2.0 - 1.0).collect()
}

/// Calls `visit(weight, input cell, output cell)` for each product of a convolution.
fn products(
    taps: usize,
    inputs: usize,
    outputs: usize,
    mut visit: impl FnMut(usize, usize, usize),
) {
    for (square, tap) in (0..SQUARES).flat_map(|square| (0..taps).map(move |tap| (square, tap))) {
        let offset = if taps == 1 { 4 } else { tap };
        let (file, rank) =
            ((square / 9 + offset / 3).wrapping_sub(1), (square % 9 + offset % 3).wrapping_sub(1));
        for cell in (0..inputs * outputs).filter(|_| file < 9 && rank < 9) {
            let input = (file * 9 + rank) * inputs + cell / outputs;
            visit(tap * inputs * outputs + cell, input, square * outputs + cell % outputs);
        }
    }
}

fn assert_close(actual: &[f32], expected: &[f32], tolerance: f32, what: &str) {
    let size = expected.iter().fold(1e-9_f32, |size, value| size.max(value.abs()));
    for (a, b) in actual.iter().zip(expected) {
        assert!((a - b).abs() <= tolerance * size, "{what}: {a} is not {b}");
    }
}

fn check(taps: usize, weights: &[f32], input: &[f32], finish: Finish) {
    let (inputs, outputs) = (input.len() / SQUARES, finish.bias.len());
    let mut expected = finish.bias.repeat(SQUARES);
    products(taps, inputs, outputs, |weight, from, to| {
        expected[to] += weights[weight] * input[from]
    });
    for (cell, value) in expected.iter_mut().enumerate() {
        *value =
            (*value + finish.residual.map_or(0.0, |residual| residual[cell])).max(finish.floor);
    }
    for kernels in available() {
        for (precision, tolerance) in [(Precision::Float32, 1e-4), (Precision::Int16, 1e-2)] {
            let mut output = vec![f32::NAN; expected.len()];
            let filter = kernels.filter(weights, taps, outputs, precision);
            kernels.convolve(&filter, input, finish, &mut output, &mut Aligned::default());
            assert_close(
                &output,
                &expected,
                tolerance,
                &format!("{:?} {precision:?} {taps}x{inputs}x{outputs}", kernels.0),
            );
        }
    }
}

#[test]
fn convolutions_match() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for (taps, inputs, outputs) in
        [(9, 32, 32), (9, 64, 64), (9, 160, 96), (1, 64, 32), (1, 32, 96)]
    {
        let (weights, input) = (noise(rng, taps * inputs * outputs), noise(rng, SQUARES * inputs));
        let (bias, residual) = (noise(rng, outputs), noise(rng, SQUARES * outputs));
        check(
            taps,
            &weights,
            &input,
            Finish { bias: &bias, residual: None, floor: f32::NEG_INFINITY, streaming: false },
        );
        check(
            taps,
            &weights,
            &input,
            Finish { bias: &bias, residual: Some(&residual), floor: 0.0, streaming: true },
        );
    }
}

#[test]
fn the_worst_inputs_overflow_no_integer() {
    let signs = [1.0, -1.0, -1.0, 1.0, 0.0];
    let worst = |square: usize| match (square / 9, square % 9) {
        (file @ 2..7, rank @ 2..7) => f32::max(signs[file - 2] * signs[rank - 2], 0.0) * 1e4,
        _ => 0.0,
    };
    let input: Vec<f32> = (0..SQUARES * 128).map(|cell| worst(cell / 128)).collect();
    let finish =
        Finish { bias: &[0.0; 32], residual: None, floor: f32::NEG_INFINITY, streaming: false };
    check(9, &vec![3.0; 9 * 128 * 32], &input, finish);
    check(9, &vec![0.0; 9 * 128 * 32], &input, finish);
    check(9, &vec![3.0; 9 * 128 * 32], &vec![0.0; input.len()], finish);
}

#[test]
fn weight_gradients_match() {
    let rng = &mut fastrand::Rng::with_seed(2);
    let (positions, inputs, outputs) = (6, 32, 64);
    let (input, gradient) =
        (noise(rng, positions * SQUARES * inputs), noise(rng, positions * SQUARES * outputs));
    let mut expected = vec![0.0; 9 * inputs * outputs];
    for (input, gradient) in input.chunks(SQUARES * inputs).zip(gradient.chunks(SQUARES * outputs))
    {
        products(9, inputs, outputs, |weight, from, to| {
            expected[weight] += input[from] * gradient[to]
        });
    }
    for kernels in available() {
        let mut actual = vec![f32::NAN; expected.len()];
        kernels.weight_gradient(outputs, &input, &gradient, &mut actual);
        assert_close(&actual, &expected, 1e-4, kernels.0.name());
    }
}
