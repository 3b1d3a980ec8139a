//! What a name in the ONNX graph can stand for.

use crate::model::GraphInput;
use crate::native::builder::Tensor;
use crate::onnx;

#[derive(Clone, Copy)]
pub(super) enum Value<'a> {
    Input(GraphInput),
    Constant(&'a onnx::Tensor),
    Tensor(Tensor),
    /// Arithmetic on shapes, which exporters leave in to keep the batch size dynamic. Only the
    /// number of parts that were joined is kept.
    Dimensions(usize),
}
