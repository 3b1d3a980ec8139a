//! A batch's planes as the tensors that the graph takes.

use crate::kind::Channels;
use crate::model::{EncodedQuery, GraphInput};
use crate::{Model, SQUARES};

/// How the planes add up to one of the graph's inputs.
struct InputLayout {
    channels: usize,
    channels_by_plane: Vec<Channels>,
}

/// Writes the tensors for each of a model's inputs, in the model's order.
pub(crate) struct InputWriter(Vec<InputLayout>);

impl InputWriter {
    pub(crate) fn new(model: &Model) -> Self {
        let layout = |input: &GraphInput| InputLayout {
            channels: input.channels,
            channels_by_plane: model.kind.encoder.channels_in(input.definition, input.channels),
        };
        Self(model.inputs.iter().map(layout).collect())
    }

    /// One `[row][channel][square]` tensor for each input. Rows past the queries stay zero.
    pub(crate) fn tensors(&self, queries: &[EncodedQuery], rows: usize) -> Vec<Vec<f32>> {
        let mut tensors: Vec<_> =
            self.0.iter().map(|input| vec![0.0; rows * input.channels * SQUARES]).collect();
        for (row, query) in queries.iter().enumerate() {
            query.planes.for_each(|plane, square, value| {
                for (tensor, input) in tensors.iter_mut().zip(&self.0) {
                    for &(channel, weight) in &input.channels_by_plane[plane] {
                        tensor[(row * input.channels + channel) * SQUARES + square] +=
                            weight * value;
                    }
                }
            });
        }
        tensors
    }
}
