//! The operators that have weights, which are laid out again for our kernels. Each function
//! returns `None` for a form of its operator that the native backend cannot run.

use super::attributes::pads_itself;
use super::value::Value;
use crate::SQUARES;
use crate::model::GraphInput;
use crate::native::builder::{Builder, Tensor};
use crate::native::graph::{Layer, Operation, Shape};
use crate::onnx::{self, Node};

pub(super) const MAX_CHANNELS: i64 = 2048;

/// The elements of `value`, if it is a constant of `len` floats.
fn floats(value: Option<&Value>, len: usize) -> Option<Vec<f32>> {
    match value? {
        Value::Constant(tensor) if tensor.size() == Some(len) => tensor.to_floats(),
        _ => None,
    }
}

/// A layer's weights as `[row][padded output]`. `place` gives the row and the output of the weight
/// at each index of `source`.
fn laid_out(
    source: &onnx::Tensor,
    rows: usize,
    shape: Shape,
    place: impl Fn(usize) -> (usize, usize),
) -> Option<Vec<f32>> {
    let source = source.to_floats()?;
    let mut weights = vec![0.0; rows * shape.width()];
    for (index, weight) in source.into_iter().enumerate() {
        let (row, output) = place(index);
        weights[row * shape.width() + output] = weight;
    }
    Some(weights)
}

/// Adds a layer whose result has `shape`. Only the stem has no `input`.
fn push_linear(
    builder: &mut Builder,
    layer: Layer,
    input: Option<Tensor>,
    shape: Shape,
    weights: Vec<f32>,
    bias: Option<&Value>,
) -> Option<Tensor> {
    builder.cells += weights.len();
    let mut bias = if bias.is_some() { floats(bias, shape.channels)? } else { Vec::new() };
    bias.resize(shape.width(), 0.0);
    Some(builder.push(Operation::Linear { layer, weights, bias }, input.as_slice(), shape))
}

pub(super) fn convolution(
    builder: &mut Builder,
    node: &Node,
    input: Value,
    weights: &onnx::Tensor,
    bias: Option<&Value>,
) -> Option<Tensor> {
    let &[outputs @ 1..=MAX_CHANNELS, inputs @ 1..=MAX_CHANNELS, height, width] = &weights.dims[..]
    else {
        return None;
    };
    let all = |name, expected| node.ints(name).iter().all(|&value| value == expected);
    let has_usual_padding = match (height, width) {
        (1, 1) => all("pads", 0),
        (3, 3) => pads_itself(node) || node.ints("pads") == [1; 4],
        (9, 1) => all("pads", 0) && !pads_itself(node),
        _ => false,
    };
    if !has_usual_padding || !all("strides", 1) || !all("dilations", 1) || node.int("group", 1) != 1
    {
        return None;
    }
    let outputs = outputs as usize;
    let inputs = inputs as usize;
    let taps = (height * width) as usize;
    let x = match input {
        Value::Input(input) if input.channels == inputs && height == width => {
            return stem(builder, input, outputs, taps, weights, bias);
        }
        Value::Tensor(x) if !x.flat && builder.shape(x).channels == inputs => x,
        _ => return None,
    };
    let source = builder.shape(x);
    let (layer, input, shape) = match (source.squares, height) {
        (1, 1) => (Layer::Dense, x, Shape::vector(outputs)),
        (SQUARES, 9) => {
            let stacked = Shape { squares: 9, channels: 9 * source.width() };
            let row = builder.push(Operation::StackColumns, &[x], stacked);
            (Layer::Convolution { taps: 1 }, row, Shape { squares: 9, channels: outputs })
        }
        (SQUARES, _) => (Layer::Convolution { taps }, x, Shape::map(outputs)),
        _ => return None,
    };
    let rows_per_tap = if source.is_vector() { inputs } else { source.width() };
    let place =
        |index| (index % taps * rows_per_tap + index / taps % inputs, index / taps / inputs);
    let weights = laid_out(weights, taps * rows_per_tap, shape, place)?;
    let result = push_linear(builder, layer, Some(input), shape, weights, bias)?;
    Some(if source.is_map() && taps == 1 { builder.split_off_vector(result) } else { result })
}

/// A convolution of one of the graph's inputs, rewritten as a convolution of the encoder's planes.
fn stem(
    builder: &mut Builder,
    input: GraphInput,
    outputs: usize,
    taps: usize,
    source: &onnx::Tensor,
    bias: Option<&Value>,
) -> Option<Tensor> {
    let shape = Shape::map(outputs);
    let source = source.to_floats()?;
    let mut weights = vec![0.0; builder.kind.encoder.plane_count() * 9 * shape.width()];
    let first_tap = if taps == 1 { 4 } else { 0 };
    let planes = weights.chunks_mut(9 * shape.width());
    for (rows, targets) in
        planes.zip(builder.kind.encoder.channels_in(input.definition, input.channels))
    {
        for (channel, factor) in targets {
            for (output, tap) in (0..outputs * taps).map(|index| (index / taps, index % taps)) {
                rows[(first_tap + tap) * shape.width() + output] +=
                    factor * source[(output * input.channels + channel) * taps + tap];
            }
        }
    }
    push_linear(builder, Layer::Stem, None, shape, weights, bias)
}

pub(super) fn dense(
    builder: &mut Builder,
    node: &Node,
    x: Tensor,
    weights: &onnx::Tensor,
    bias: Option<&Value>,
) -> Option<Tensor> {
    let Shape { squares, channels } = builder.shape(x);
    let transposed = node.int("transB", 0) == 1;
    let (inputs, outputs) = match (transposed, &weights.dims[..]) {
        (true, &[outputs @ 1..=MAX_CHANNELS, inputs])
        | (false, &[inputs, outputs @ 1..=MAX_CHANNELS]) => (inputs as usize, outputs as usize),
        _ => return None,
    };
    let plain = node.int("transA", 0) == 0
        && node.float("alpha", 1.0) == 1.0
        && node.float("beta", 1.0) == 1.0;
    if !plain || inputs != squares * channels {
        return None;
    }
    let place = |index| {
        let (input, output) = if transposed {
            (index % inputs, index / inputs)
        } else {
            (index / outputs, index % outputs)
        };
        (input % squares * channels + input / squares, output)
    };
    let shape = Shape::vector(outputs);
    let weights = laid_out(weights, inputs, shape, place)?;
    push_linear(builder, Layer::Dense, Some(x), shape, weights, bias)
}

pub(super) fn batch_norm(
    builder: &mut Builder,
    node: &Node,
    x: Tensor,
    parameters: &[Value],
) -> Option<Tensor> {
    let channels = builder.shape(x).channels;
    let parameter = |index| floats(parameters.get(index), channels);
    let mut scale = parameter(0)?;
    let mut shift = parameter(1)?;
    let mean = parameter(2)?;
    let variance = parameter(3)?;
    for channel in 0..channels {
        scale[channel] /= (variance[channel] + node.float("epsilon", 1e-5)).sqrt();
        shift[channel] -= scale[channel] * mean[channel];
    }
    Some(builder.affine(x, &scale, &shift))
}

pub(super) fn add_constant(
    builder: &mut Builder,
    x: Tensor,
    constant: &onnx::Tensor,
) -> Option<Tensor> {
    let shape = builder.shape(x);
    let values = constant.to_floats()?;
    if shape.is_map() && values.len() == SQUARES * shape.channels {
        return Some(builder.offset(x, &values));
    }
    let by_channel =
        values.len() == shape.channels && (shape.is_vector() || constant.dims.ends_with(&[1, 1]));
    by_channel.then(|| builder.affine(x, &[], &values))
}
