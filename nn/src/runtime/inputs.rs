//! A batch's planes as the tensors that the graph takes.

use crate::kinds::Channels;
use crate::model::Encoded;
use crate::{Model, SQUARES};

/// For each of a model's inputs: its number of channels, and by plane the channels that it adds to.
pub(crate) struct InputWriter(Vec<(usize, Vec<Channels>)>);

impl InputWriter {
    pub(crate) fn new(model: &Model) -> Self {
        let encoder = &model.kind.encoder;
        Self(model.inputs.iter().map(|&(it, size)| (size, encoder.channels_in(it, size))).collect())
    }

    /// One `[row][channel][square]` tensor for each input. Rows past the queries stay zero.
    pub(crate) fn tensors(&self, queries: &[Encoded], rows: usize) -> Vec<Vec<f32>> {
        let mut tensors: Vec<_> =
            self.0.iter().map(|(size, _)| vec![0.0; rows * size * SQUARES]).collect();
        for (row, query) in queries.iter().enumerate() {
            query.planes.for_each(|plane, square, value| {
                for (tensor, (size, channels)) in tensors.iter_mut().zip(&self.0) {
                    for &(channel, weight) in &channels[plane] {
                        tensor[(row * size + channel) * SQUARES + square] += weight * value;
                    }
                }
            });
        }
        tensors
    }
}
