//! The operators that have weights, which are laid out again for our kernels.

use super::{Importer, MAX_CHANNELS, Value, pads_itself};
use crate::SQUARES;
use crate::kinds::Input;
use crate::native::builder::Tensor;
use crate::native::graph::{Layer, Operation, Shape};
use crate::onnx::{self, Node};

fn floats(value: Option<&Value>, len: usize) -> Option<Vec<f32>> {
    match value? {
        Value::Constant(tensor) if tensor.size() == Some(len) => tensor.to_floats(),
        _ => None,
    }
}

impl Importer<'_> {
    /// Adds a layer with `rows` rows of weights. `place` gives the row and the output of each
    /// of the file's weights.
    fn linear(
        &mut self,
        (layer, input, shape): (Layer, Option<Tensor>, Shape),
        (rows, place): (usize, impl Fn(usize) -> (usize, usize)),
        source: &onnx::Tensor,
        bias: Option<&Value>,
    ) -> Option<Tensor> {
        let source = source.to_floats()?;
        let mut weights = vec![0.0; rows * shape.width()];
        for (index, weight) in source.into_iter().enumerate() {
            let (row, output) = place(index);
            weights[row * shape.width() + output] = weight;
        }
        self.push_linear((layer, input, shape), weights, bias)
    }

    fn push_linear(
        &mut self,
        (layer, input, shape): (Layer, Option<Tensor>, Shape),
        weights: Vec<f32>,
        bias: Option<&Value>,
    ) -> Option<Tensor> {
        self.cells += weights.len();
        let mut bias = if bias.is_some() { floats(bias, shape.channels)? } else { Vec::new() };
        bias.resize(shape.width(), 0.0);
        Some(self.builder.push(Operation::Linear { layer, weights, bias }, input.as_slice(), shape))
    }

    pub(super) fn convolution(
        &mut self,
        node: &Node,
        input: Value,
        weights: &onnx::Tensor,
        bias: Option<&Value>,
    ) -> Option<Tensor> {
        let &[outputs @ 1..=MAX_CHANNELS, inputs @ 1..=MAX_CHANNELS, height, width] =
            &weights.dims[..]
        else {
            return None;
        };
        let all = |name, expected| node.ints(name).iter().all(|&value| value == expected);
        let is_padded_right = match (height, width) {
            (1, 1) => all("pads", 0),
            (3, 3) => pads_itself(node) || node.ints("pads") == [1; 4],
            (9, 1) => all("pads", 0) && !pads_itself(node),
            _ => false,
        };
        if !is_padded_right
            || !all("strides", 1)
            || !all("dilations", 1)
            || node.int("group", 1) != 1
        {
            return None;
        }
        let (outputs, inputs, taps) =
            (outputs as usize, inputs as usize, (height * width) as usize);
        let x = match input {
            Value::Input(input, channels) if channels == inputs && height == width => {
                return self.stem(input, [outputs, inputs, taps], weights, bias);
            }
            Value::Tensor(x) if !x.flat && self.builder.shape(x).channels == inputs => x,
            _ => return None,
        };
        let source = self.builder.shape(x);
        let layer = match (source.squares, height) {
            (1, 1) => (Layer::Dense, Some(x), Shape::vector(outputs)),
            (SQUARES, 9) => {
                let stacked = Shape { squares: 9, channels: 9 * source.width() };
                let row = self.builder.push(Operation::StackColumns, &[x], stacked);
                (Layer::Convolution { taps: 1 }, Some(row), Shape { squares: 9, channels: outputs })
            }
            (SQUARES, _) => (Layer::Convolution { taps }, Some(x), Shape::map(outputs)),
            _ => return None,
        };
        let rows_a_tap = if source.is_vector() { inputs } else { source.width() };
        let place =
            |index| (index % taps * rows_a_tap + index / taps % inputs, index / taps / inputs);
        let result = self.linear(layer, (taps * rows_a_tap, place), weights, bias)?;
        Some(if source.is_map() && taps == 1 {
            self.builder.split_off_vector(result)
        } else {
            result
        })
    }

    /// A convolution of one of the graph's inputs, as one of the encoder's planes.
    fn stem(
        &mut self,
        input: &Input,
        [outputs, channels, taps]: [usize; 3],
        source: &onnx::Tensor,
        bias: Option<&Value>,
    ) -> Option<Tensor> {
        let (shape, source) = (Shape::map(outputs), source.to_floats()?);
        let mut weights = vec![0.0; self.encoder.plane_count() * 9 * shape.width()];
        let first_tap = if taps == 1 { 4 } else { 0 };
        let planes = weights.chunks_mut(9 * shape.width());
        for (rows, targets) in planes.zip(self.encoder.channels_in(input, channels)) {
            for (channel, factor) in targets {
                for (output, tap) in (0..outputs * taps).map(|index| (index / taps, index % taps)) {
                    rows[(first_tap + tap) * shape.width() + output] +=
                        factor * source[(output * channels + channel) * taps + tap];
                }
            }
        }
        self.push_linear((Layer::Stem, None, shape), weights, bias)
    }

    pub(super) fn dense(
        &mut self,
        node: &Node,
        x: Tensor,
        weights: &onnx::Tensor,
        bias: Option<&Value>,
    ) -> Option<Tensor> {
        let Shape { squares, channels } = self.builder.shape(x);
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
        self.linear((Layer::Dense, Some(x), Shape::vector(outputs)), (inputs, place), weights, bias)
    }

    pub(super) fn batch_norm(
        &mut self,
        node: &Node,
        x: Tensor,
        parameters: &[Value],
    ) -> Option<Tensor> {
        let channels = self.builder.shape(x).channels;
        let [scale, shift, mean, variance] =
            [0, 1, 2, 3].map(|index| floats(parameters.get(index), channels));
        let (mut scale, mut shift, mean, variance) = (scale?, shift?, mean?, variance?);
        for channel in 0..channels {
            scale[channel] /= (variance[channel] + node.float("epsilon", 1e-5)).sqrt();
            shift[channel] -= scale[channel] * mean[channel];
        }
        Some(self.builder.affine(x, &scale, &shift))
    }

    pub(super) fn add_constant(&mut self, x: Tensor, constant: &onnx::Tensor) -> Option<Tensor> {
        let (shape, values) = (self.builder.shape(x), constant.to_floats()?);
        if shape.is_map() && values.len() == SQUARES * shape.channels {
            return Some(self.builder.offset(x, &values));
        }
        let by_channel = values.len() == shape.channels
            && (shape.is_vector() || constant.dims.ends_with(&[1, 1]));
        by_channel.then(|| self.builder.affine(x, &[], &values))
    }
}
