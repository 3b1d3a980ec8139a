//! Every kernel that this processor can run, against a plain convolution.

use super::*;

fn available() -> impl Iterator<Item = Kernels> {
    InstructionSet::VARIANTS.iter().filter_map(|&set| Kernels::new(set).ok())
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
        let file = (square / 9 + offset / 3).wrapping_sub(1);
        let rank = (square % 9 + offset % 3).wrapping_sub(1);
        if file >= 9 || rank >= 9 {
            continue;
        }
        for cell in 0..inputs * outputs {
            let input = (file * 9 + rank) * inputs + cell / outputs;
            visit(tap * inputs * outputs + cell, input, square * outputs + cell % outputs);
        }
    }
}

fn assert_close(actual: &[f32], expected: &[f32], tolerance: f32, what: &str) {
    assert_eq!(actual.len(), expected.len(), "{what}");
    let size = expected.iter().fold(1e-9_f32, |size, value| size.max(value.abs()));
    for (a, b) in actual.iter().zip(expected) {
        assert!((a - b).abs() <= tolerance * size, "{what}: {a} is not {b}");
    }
}

fn check(taps: usize, weights: &[f32], input: &[f32], epilogue: Epilogue) {
    let inputs = input.len() / SQUARES;
    let outputs = epilogue.bias.len();
    let mut expected = epilogue.bias.repeat(SQUARES);
    products(taps, inputs, outputs, |weight, from, to| {
        expected[to] += weights[weight] * input[from]
    });
    for (cell, value) in expected.iter_mut().enumerate() {
        *value =
            (*value + epilogue.residual.map_or(0.0, |residual| residual[cell])).max(epilogue.floor);
    }
    for kernels in available() {
        for (precision, tolerance) in [(Precision::Float32, 1e-4), (Precision::Int16, 1e-2)] {
            let mut output = vec![f32::NAN; expected.len()];
            let filter = kernels.filter(weights, taps, outputs, precision);
            kernels.convolve(&filter, input, epilogue, &mut output, &mut Workspace::default());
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
        let weights = noise(rng, taps * inputs * outputs);
        let input = noise(rng, SQUARES * inputs);
        let bias = noise(rng, outputs);
        let residual = noise(rng, SQUARES * outputs);
        check(
            taps,
            &weights,
            &input,
            Epilogue { bias: &bias, residual: None, floor: f32::NEG_INFINITY, prefetch: false },
        );
        check(
            taps,
            &weights,
            &input,
            Epilogue { bias: &bias, residual: Some(&residual), floor: 0.0, prefetch: true },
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
    let epilogue =
        Epilogue { bias: &[0.0; 32], residual: None, floor: f32::NEG_INFINITY, prefetch: false };
    check(9, &vec![3.0; 9 * 128 * 32], &input, epilogue);
    check(9, &vec![0.0; 9 * 128 * 32], &input, epilogue);
    check(9, &vec![3.0; 9 * 128 * 32], &vec![0.0; input.len()], epilogue);
}

/// Every set gives the same result, which is within `tolerance` of the plain one.
#[cfg(target_arch = "x86_64")]
fn check_bytes(weights: &[f32], input: &[f32], floor: f32, tolerance: f32) {
    let inputs = input.len() / SQUARES;
    let outputs = weights.len() / inputs;
    let rng = &mut fastrand::Rng::with_seed(3);
    let bias = noise(rng, outputs);
    let residual = noise(rng, SQUARES * outputs);
    let mut expected: Vec<f32> =
        residual.iter().zip(bias.iter().cycle()).map(|(a, b)| a + b).collect();
    products(1, inputs, outputs, |weight, from, to| expected[to] += weights[weight] * input[from]);
    let epilogue = Epilogue {
        bias: &bias,
        residual: Some(&residual),
        floor: f32::NEG_INFINITY,
        prefetch: false,
    };
    let filter = ByteFilter::new(weights, outputs, floor, &vec![0.2; inputs]);
    let mut results = Vec::new();
    for kernels in available().filter(|kernels| kernels.0.has_integers()) {
        let mut rounded = vec![f32::NAN; SQUARES * (rounded_cells(inputs) + 5)];
        kernels.round(input, inputs, floor, &mut rounded);
        let mut output = vec![f32::NAN; expected.len()];
        kernels.convolve_bytes(&filter, &rounded, &[80, 7, 7], epilogue, &mut output);
        assert_eq!(output.iter().filter(|cell| !cell.is_nan()).count(), 2 * outputs);
        kernels.convolve_bytes(&filter, &rounded, &Vec::from_iter(0..81), epilogue, &mut output);
        assert_close(&output, &expected, tolerance, kernels.0.into());
        results.push(output);
    }
    assert!(!results.is_empty(), "this test needs AVX2");
    assert!(results.windows(2).all(|pair| pair[0] == pair[1]));
}

#[test]
#[cfg(target_arch = "x86_64")]
fn convolutions_in_bytes_match() {
    let rng = &mut fastrand::Rng::with_seed(4);
    for (inputs, outputs) in [(32, 32), (64, 256), (256, 64), (160, 96), (576, 64)] {
        let input: Vec<f32> = noise(rng, SQUARES * inputs).iter().map(|x| x.max(-0.25)).collect();
        check_bytes(&noise(rng, inputs * outputs), &input, -0.25, 0.04);
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn the_worst_inputs_overflow_no_sum_of_bytes() {
    // Inputs that are parallel to the weights give the greatest sum, however many are not zero.
    for (used, sign) in (1..=256).step_by(5).zip([1.0, -1.0].into_iter().cycle()) {
        let square: Vec<f32> = (0..256).map(|input| if input < used { 1e3 } else { 0.0 }).collect();
        let weights: Vec<f32> = square.iter().flat_map(|input| [sign * input; 32]).collect();
        check_bytes(&weights, &square.repeat(SQUARES), 0.0, 0.05);
    }
    check_bytes(&[0.0; 32 * 32], &[0.0; SQUARES * 32], 0.0, 1e-6);
}

#[test]
fn activations_match_the_library() {
    let inputs: Vec<f32> = (-2048..2048).map(|step| step as f32 / 13.0).collect();
    let sigmoid = |x: f32| 1.0 / (1.0 + (-x).exp());
    let functions: [(Logistic, &dyn Fn(f32) -> f32); 3] = [
        (Logistic::Sigmoid, &sigmoid),
        (Logistic::Swish, &|x| x * sigmoid(x)),
        (Logistic::Tanh, &f32::tanh),
    ];
    for (kernels, (function, plain)) in available().flat_map(|it| functions.map(|f| (it, f))) {
        let mut cells = inputs.clone();
        kernels.activate(function, &mut cells);
        for (&x, y) in inputs.iter().zip(cells) {
            assert!((y - plain(x)).abs() < 3e-6 * y.abs().max(1.0), "{:?} {x}", kernels.0);
        }
    }
}

#[test]
fn weight_gradients_match() {
    let rng = &mut fastrand::Rng::with_seed(2);
    let positions = 6;
    let inputs = 32;
    let outputs = 64;
    let input = noise(rng, positions * SQUARES * inputs);
    let gradient = noise(rng, positions * SQUARES * outputs);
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
        assert_close(&actual, &expected, 1e-4, kernels.0.into());
    }
}
