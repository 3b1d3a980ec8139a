//! The encoders and the kernels as `train/` uses them. Not a stable interface.
//!
//! Maps are `[position][square][channel]`, weights `[tap][input][output]`, and channel counts
//! are multiples of 32.

use shogi::{Color, Move, Position};

use crate::board::Board;
pub use crate::calibration::FEATURES as FORMATIONS;
use crate::calibration::{self, Calibration};
use crate::kernels::{Epilogue, Kernels, Workspace};
pub use crate::kind::LABELS;
use crate::kinds::dlshogi::{BOARD_PLANES, FLAGS};
use crate::kinds::kansosen::{self, EXTRA_PLANES};
use crate::runtime::InputWriter;
use crate::{Backend, Error, Evaluation, Model, Native, Precision, Query, SQUARES};

/// The floats of one position's `input1`, whose channels are padded to 64.
pub const BOARD_CELLS: usize = SQUARES * 64;
/// The floats of one position's `input2`: one for each flag.
pub const FLAG_CELLS: usize = FLAGS;
/// The floats of one position's `input3`.
pub const EXTRA_CELLS: usize = SQUARES * EXTRA_PLANES;

/// Writes one position's inputs for a model of our own, with the channels last.
pub fn write_planes(position: &Position, board: &mut [f32], flags: &mut [f32], extra: &mut [f32]) {
    let planes = kansosen::KIND.planes(&Board::new(position));
    flags.copy_from_slice(&planes.uniform);
    for (tensor, first, count) in [(board, 0, BOARD_PLANES), (extra, BOARD_PLANES, EXTRA_PLANES)] {
        let channels = tensor.len() / SQUARES;
        tensor.fill(0.0);
        for plane in 0..count {
            for square in planes.squares(first + plane) {
                tensor[square * channels + plane] = 1.0;
            }
        }
    }
}

/// A 3×3 convolution with its bias, an optional residual and an optional ReLU.
pub fn convolve(
    weights: &[f32],
    bias: &[f32],
    input: &[f32],
    residual: Option<&[f32]>,
    relu: bool,
    output: &mut [f32],
) {
    let kernels = Kernels::fastest();
    let filter = kernels.filter(weights, 9, bias.len(), Precision::Int16);
    let input_cells = SQUARES * (weights.len() / 9 / bias.len());
    let output_cells = SQUARES * bias.len();
    let floor = if relu { 0.0 } else { f32::NEG_INFINITY };
    let mut work = Workspace::default();
    for (index, (input, output)) in
        input.chunks(input_cells).zip(output.chunks_mut(output_cells)).enumerate()
    {
        let residual = residual.map(|residual| &residual[index * output_cells..][..output_cells]);
        kernels.convolve(
            &filter,
            input,
            Epilogue { bias, residual, floor, prefetch: true },
            output,
            &mut work,
        );
    }
}

/// The gradient of a 3×3 convolution's weights, from the gradient of its output before the ReLU.
pub fn weight_gradient(outputs: usize, input: &[f32], gradient: &[f32], weights: &mut [f32]) {
    Kernels::fastest().weight_gradient(outputs, input, gradient, weights);
}

/// The index of `mv`, played by `turn`, in the policy output of a model of our own.
pub fn move_label(mv: Move, turn: Color) -> usize {
    kansosen::KIND.label(mv, turn)
}

/// What the graph of any model is given for `query`, input after input, and its moves' labels.
pub fn graph_inputs(model: &Model, query: &Query) -> (Vec<f32>, Vec<usize>) {
    let encoded = model.encode(query);
    let tensors = InputWriter::new(model).tensors(std::slice::from_ref(&encoded), 1);
    (tensors.concat(), encoded.labels)
}

/// What calibration measures of a position, in the order of [`FORMATIONS`].
pub fn formations(position: &Position) -> [f32; FORMATIONS.len()] {
    calibration::features(&Board::new(position))
}

/// `model` without its calibration, so that it gives the values of its graph.
pub fn uncalibrated(mut model: Model) -> Model {
    model.profile.calibration = Calibration::NONE;
    model
}

/// The last map of the trunk, for a model that takes a mate head of ours.
pub fn trunk(backend: &Native, position: &Position) -> Option<Vec<f32>> {
    backend.trunk(&Query::new(position, &[]))
}

/// How a model's planes add up to the channels of its inputs, as `[plane][channel]`.
pub fn plane_weights(model: &Model) -> Vec<Vec<f32>> {
    let encoder = &model.kind.encoder;
    let mut planes = vec![Vec::new(); encoder.spatial_planes + encoder.uniform_planes];
    for input in &model.inputs {
        let channels_by_plane = encoder.channels_in(input.definition, input.channels);
        for (weights, channels) in planes.iter_mut().zip(channels_by_plane) {
            let first = weights.len();
            weights.resize(first + input.channels, 0.0);
            for (channel, weight) in channels {
                weights[first + channel] += weight;
            }
        }
    }
    planes
}

/// A model whose graph someone else runs. `run` is given `[position][plane][square]`, and fills in
/// each position's policy followed by its value. It returns whether it could.
pub struct Outsourced<F> {
    /// The model.
    pub model: Model,
    /// What runs its graph.
    pub run: F,
}

impl<F: Fn(&[f32], &mut [f32]) -> bool + Send + Sync> Backend for Outsourced<F> {
    fn evaluate(&self, queries: &[Query]) -> Result<Vec<Evaluation>, Error> {
        let encoder = &self.model.kind.encoder;
        let cells = (encoder.spatial_planes + encoder.uniform_planes) * SQUARES;
        let encoded = Vec::from_iter(queries.iter().map(|query| self.model.encode(query)));
        let mut planes = vec![0.0; queries.len() * cells];
        for (query, row) in encoded.iter().zip(planes.chunks_mut(cells)) {
            query.planes.for_each(|plane, square, value| row[plane * SQUARES + square] = value);
        }
        let mut outputs = vec![0.0; queries.len() * (LABELS + 1)];
        if !(self.run)(&planes, &mut outputs) {
            return Err(Error::Runtime("the teacher could not be run".into()));
        }
        let rows = queries.iter().zip(&encoded).zip(outputs.chunks(LABELS + 1));
        rows.map(|((query, encoded), row)| {
            let logits = encoded.labels.iter().map(|&label| row[label]).collect();
            self.model.interpret(query, Evaluation { value: row[LABELS], mate: None, logits })
        })
        .collect()
    }

    fn name(&self) -> String {
        "outsourced".into()
    }

    fn batch_size(&self) -> usize {
        1024
    }
}
