//! What a kind of model must define: how to recognise it, and what its inputs and outputs mean.

use std::ops::Range;

use shogi::{Bitboard, Color, Move};

use crate::board::Board;
use crate::planes::{Layout, Planes};
use crate::{SQUARES, SearchConstants, onnx};

pub(crate) const POLICY_CHANNELS: usize = 27;
/// The size of the policy output: a channel for each way of reaching a square.
pub const LABELS: usize = POLICY_CHANNELS * SQUARES;
/// The optional output of any kind: the chance that a short df-pn search proves a mate.
pub(crate) const MATE_OUTPUT: &str = "output_mate";

/// A family of models that share one interface.
pub(crate) struct Kind {
    /// The name in error messages.
    pub name: &'static str,
    /// Whether a file is of this kind.
    pub recognises: fn(&onnx::File) -> bool,
    pub inputs: &'static [Input],
    pub encoder: Encoder,
    /// The output that holds the logits of [`LABELS`] moves.
    pub policy: &'static str,
    /// The policy channel of a move by the given side.
    pub move_channel: fn(Move, Color) -> usize,
    pub value: ValueOutput,
    /// The constants for files that are not among `known`.
    pub search: SearchConstants,
    /// The files of this kind that we have tuned and calibrated.
    pub known: &'static [KnownModel],
}

/// One of the graph's input tensors.
pub(crate) struct Input {
    pub name: &'static str,
    /// The number of its first channel. The channels of all inputs are numbered together.
    pub first_channel: usize,
    /// The numbers of channels that it may have.
    pub sizes: &'static [usize],
    pub is_required: bool,
}

/// Input channels, each with the weight at which a plane is added to it.
pub(crate) type Channels = Vec<(usize, f32)>;

/// Turns a position into planes, of which the graph's input channels are weighted sums. Where a
/// kind has many channels that repeat each other, the native backend then adds up only the planes.
pub(crate) struct Encoder {
    pub layout: Layout,
    /// The number of planes that are 0 or 1 at each square.
    pub spatial_planes: usize,
    /// The number of planes that have one value all over the board.
    pub uniform_planes: usize,
    /// The spatial planes, and the values of the uniform ones.
    pub encode: fn(&Board) -> (Vec<Bitboard>, Vec<f32>),
    /// The input channels that a plane is added to.
    pub channels_of: fn(usize) -> Channels,
    /// Among the uniform planes, those that count one of `HAND_KINDS` for the mover (0) or the
    /// other side (1).
    pub hand_planes: fn(side: usize, kind: usize) -> Range<usize>,
}

/// The output whose first number is the side to move's value.
pub(crate) struct ValueOutput {
    pub name: &'static str,
    /// How many numbers it has for each position.
    pub width: usize,
    /// The value of a certain loss. A certain win is 1.
    pub loss: f32,
}

/// One particular file, and what we have fitted to it. `weights/README.md` describes the files.
pub(crate) struct KnownModel {
    pub name: &'static str,
    pub bytes: usize,
    pub sha256: &'static str,
    /// Where users get it, unless it is embedded.
    pub package: Option<Package>,
    pub search: SearchConstants,
    pub mate_head: Option<AddedMateHead>,
    /// The text of its `calibration.json`.
    pub calibration: &'static str,
    /// The text of its `gate.json`.
    pub gate: &'static str,
    /// The text of its `mentions.json`.
    pub mentions: &'static str,
}

/// A mate head that we have trained on top of someone else's network.
#[derive(Clone, Copy)]
pub(crate) struct AddedMateHead {
    /// The name, in the model's graph, of the last map of the trunk. The head reads it.
    pub trunk_output: &'static str,
    /// The head's operators and weights, which are appended to the model's file.
    pub onnx: &'static [u8],
}

/// A Python package that holds a model.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Package {
    /// What to ask `pip` for.
    pub requirement: &'static str,
    /// Where a browser finds its wheels.
    pub page: &'static str,
    /// Its makers and its licence.
    pub credit: &'static str,
    /// The model's path inside a wheel.
    pub(crate) model: &'static str,
    /// The licence's path inside a wheel.
    pub(crate) licence: &'static str,
}

impl Kind {
    pub(crate) fn planes(&self, board: &Board) -> Planes {
        let (spatial, uniform) = (self.encoder.encode)(board);
        debug_assert_eq!(spatial.len(), self.encoder.spatial_planes);
        debug_assert_eq!(uniform.len(), self.encoder.uniform_planes);
        Planes { spatial, uniform, layout: self.encoder.layout, turn: board.turn() }
    }

    /// The index of `mv`, played by `turn`, in the policy output.
    pub(crate) fn label(&self, mv: Move, turn: Color) -> usize {
        (self.move_channel)(mv, turn) * SQUARES + self.encoder.layout.index(mv.to_sq(), turn)
    }
}

impl Encoder {
    pub(crate) fn plane_count(&self) -> usize {
        self.spatial_planes + self.uniform_planes
    }

    /// For each plane, its channels among the first `size` of `input`, counted from that input's
    /// first.
    pub(crate) fn channels_in(&self, input: &Input, size: usize) -> Vec<Channels> {
        let within = |(channel, weight): (usize, f32)| {
            let channel = channel.checked_sub(input.first_channel)?;
            (channel < size).then_some((channel, weight))
        };
        let of_plane = |plane| (self.channels_of)(plane).into_iter().filter_map(within).collect();
        (0..self.plane_count()).map(of_plane).collect()
    }
}

impl ValueOutput {
    pub(crate) fn win_rate(&self, value: f32) -> f32 {
        (value - self.loss) / (1.0 - self.loss)
    }
}
