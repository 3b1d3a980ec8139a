//! Reading the attributes that several operators share.

use super::value::Value;
use crate::onnx::Node;

/// Whether a pooling operator takes the whole board at once.
pub(super) fn pools_the_board(node: &Node) -> bool {
    node.operator.starts_with("Global")
        || node.ints("kernel_shape") == [9, 9]
            && node.ints("pads").iter().all(|&pad| pad == 0)
            && !pads_itself(node)
}

/// Whether the padding is automatic, and keeps the size of the board.
pub(super) fn pads_itself(node: &Node) -> bool {
    node.attribute("auto_pad").is_some_and(|mode| mode.text.starts_with("SAME"))
}

/// Whether a reduction is over files and ranks. Its axes are an attribute before opset 18, and an
/// input from then on.
pub(super) fn reduces_the_board(node: &Node, rest: &[Value]) -> bool {
    let axes = match rest {
        [Value::Constant(axes)] => axes.to_ints().unwrap_or_default(),
        _ => node.ints("axes").to_vec(),
    };
    let mut axes: Vec<i64> = axes.iter().map(|axis| axis.rem_euclid(4)).collect();
    axes.sort_unstable();
    axes == [2, 3]
}
