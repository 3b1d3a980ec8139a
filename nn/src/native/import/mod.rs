//! Imports an ONNX graph made of the operators that ResNets use.

mod attributes;
mod operators;
mod value;
mod weights;

use shogi::text::excerpt;

use super::builder::Outputs;
use super::graph::Graph;
use crate::kind::MATE_OUTPUT;
use crate::{Error, Model, onnx};
use operators::{Importer, fuse_swish};
use value::Value;

const MAX_NODES: usize = 5000;
/// Weights are padded and may be used twice, and results take memory too. Together they may have
/// twice as many numbers as the file has, and this many more.
const SPARE_CELLS: usize = 1 << 24;

/// The model's graph as fused steps.
pub(super) fn import(model: &Model) -> Result<Graph, Error> {
    if model.graph.nodes.len() > MAX_NODES {
        return Err(Error::Unsupported(format!("a graph of more than {MAX_NODES} operators")));
    }
    let file_bytes = model.weight_files.values().chain([&model.bytes]).map(|file| file.len());
    let max_cells = SPARE_CELLS + 2 * file_bytes.sum::<usize>() / size_of::<f32>();

    let operators = fuse_swish(&model.graph.nodes);
    let mut importer = Importer::new(model, &operators);
    for operator in &operators {
        importer.read(operator).ok_or_else(|| unsupported(operator.node))?;
        if importer.builder.cells > max_cells {
            return Err(Error::Unsupported(
                "a graph that takes far more memory than its file".into(),
            ));
        }
    }

    let output = |name| match importer.values.get(name) {
        Some(&Value::Tensor(tensor)) => Ok(tensor),
        _ => Err(Error::Unsupported(format!("a graph that does not compute `{name}`"))),
    };
    let added_head = model.known.and_then(|known| known.mate_head);
    let outputs = Outputs {
        policy: output(model.kind.policy)?,
        value: output(model.kind.value.name)?,
        mate: if model.has_mate_head() { Some(output(MATE_OUTPUT)?) } else { None },
        trunk: added_head.map(|head| output(head.trunk_output)).transpose()?,
    };
    check_weights_are_finite(&model.graph)?;
    importer.builder.build(outputs).map_err(|what| Error::Unsupported(what.into()))
}

fn unsupported(node: &onnx::Node) -> Error {
    let output = node.outputs.first().map_or("", String::as_str);
    Error::Unsupported(format!(
        "the operator {} that makes `{}`",
        excerpt(&node.operator),
        excerpt(output)
    ))
}

/// Rounding to integers would turn a NaN or an infinity into a number that looks sound.
fn check_weights_are_finite(graph: &onnx::Graph) -> Result<(), Error> {
    for tensor in &graph.initializers {
        if let Some(values) = tensor.to_floats()
            && !values.iter().all(|value| value.is_finite())
        {
            return Err(Error::Model(format!(
                "the model's weight `{}` is not a finite number",
                excerpt(&tensor.name)
            )));
        }
    }
    Ok(())
}
