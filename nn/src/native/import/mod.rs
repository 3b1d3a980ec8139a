//! Reads the ONNX operators that ResNets are made of.

mod weights;

use std::collections::HashMap;

use shogi::text::excerpt;

use super::builder::{Builder, Tensor};
use super::graph::{Activation, Graph, Operation, Shape};
use crate::kinds::{Encoder, Input, MATE};
use crate::onnx::{self, Node};
use crate::{Error, Model};

const MAX_NODES: usize = 5000;
const MAX_CHANNELS: i64 = 2048;
/// Weights are padded and may be used twice, and results take memory too. Together they may have
/// twice as many numbers as the file has, and this many more.
const SPARE_CELLS: usize = 1 << 24;

#[derive(Clone, Copy)]
enum Value<'a> {
    Input(&'a Input, usize),
    Constant(&'a onnx::Tensor),
    Tensor(Tensor),
    /// Arithmetic on shapes, which exporters leave in to keep the batch size dynamic. Only the
    /// number of parts that were joined is kept.
    Dimensions(usize),
}

struct Importer<'a> {
    builder: Builder,
    encoder: &'a Encoder,
    values: HashMap<&'a str, Value<'a>>,
    readers: HashMap<&'a str, usize>,
    /// The weights and results laid out so far.
    cells: usize,
}

/// The model's graph as fused steps.
pub(super) fn import(model: &Model) -> Result<Graph, Error> {
    let graph = &*model.graph;
    if graph.nodes.len() > MAX_NODES {
        return Err(Error::Unsupported(format!("a graph of more than {MAX_NODES} operators")));
    }
    let constants =
        graph.initializers.iter().map(|tensor| (tensor.name.as_str(), Value::Constant(tensor)));
    let inputs =
        model.inputs.iter().map(|&(input, planes)| (input.name, Value::Input(input, planes)));
    let values = constants.chain(inputs).collect();
    let (builder, encoder) = (Builder::default(), &model.kind.encoder);
    let mut importer = Importer { builder, encoder, values, readers: HashMap::new(), cells: 0 };
    let file_bytes = model.weight_files.values().chain([&model.bytes]).map(|file| file.len());
    let most_cells = SPARE_CELLS + 2 * file_bytes.sum::<usize>() / size_of::<f32>();

    let nodes = with_swish(&graph.nodes);
    let read = nodes
        .iter()
        .filter(|(operator, ..)| *operator != "Shape")
        .flat_map(|(_, _, inputs)| *inputs);
    for name in read.chain(graph.outputs.iter().map(|port| &port.name)) {
        *importer.readers.entry(name).or_default() += 1;
    }
    for (operator, node, inputs) in nodes {
        importer.read(operator, node, inputs).ok_or_else(|| {
            let output = node.outputs.first().map_or("", String::as_str);
            Error::Unsupported(format!(
                "the operator {} that makes `{}`",
                excerpt(&node.operator),
                excerpt(output)
            ))
        })?;
        if importer.cells > most_cells {
            return Err(Error::Unsupported(
                "a graph that takes far more memory than its file".into(),
            ));
        }
    }
    let output = |name| match importer.values.get(name) {
        Some(&Value::Tensor(tensor)) => Ok(tensor),
        _ => Err(Error::Unsupported(format!("a graph that does not compute `{name}`"))),
    };
    let heads = [output(model.kind.policy)?, output(model.kind.value.name)?];
    let mate = model.has_mate_head().then(|| output(MATE)).transpose()?;
    let trunk = model.known.and_then(|known| known.mate_head).map(|(name, _)| output(name));
    let trunk = trunk.transpose()?;
    // Rounding to integers would turn these into numbers that look sound.
    let is_broken = |tensor: &&onnx::Tensor| {
        tensor.to_floats().is_some_and(|values| !values.iter().all(|value| value.is_finite()))
    };
    if let Some(tensor) = graph.initializers.iter().find(is_broken) {
        return Err(Error::Model(format!(
            "the model's weight `{}` is not a finite number",
            excerpt(&tensor.name)
        )));
    }
    let sizes = (model.kind.value.width, encoder.spatial_planes);
    let graph = importer.builder.finish(heads, [mate, trunk], sizes);
    graph.map_err(|what| Error::Unsupported(what.into()))
}

/// Each node's operator and inputs, with `x * sigmoid(x)` as the one operator `Swish`.
fn with_swish(nodes: &[Node]) -> Vec<(&str, &Node, &[String])> {
    let readers = |name: &String| nodes.iter().filter(|node| node.inputs.contains(name)).count();
    let mut fused: Vec<(&str, &Node, &[String])> = Vec::new();
    for node in nodes {
        match fused.last() {
            Some(&("Sigmoid", sigmoid, [x]))
                if node.operator == "Mul"
                    && matches!(&sigmoid.outputs[..], [gate] if readers(gate) == 1 && node.inputs.contains(gate))
                    && node.inputs.contains(x) =>
            {
                fused.pop();
                fused.push(("Swish", node, &sigmoid.inputs));
            }
            _ => fused.push((&node.operator, node, &node.inputs)),
        }
    }
    fused
}

impl<'a> Importer<'a> {
    /// Adds one node, or returns `None` if it is beyond this backend.
    fn read(&mut self, operator: &str, node: &'a Node, names: &[String]) -> Option<()> {
        use Value::{Constant, Dimensions};
        let given = names.iter().filter(|name| !name.is_empty());
        let inputs: Vec<Value> =
            given.map(|name| self.values.get(name.as_str()).copied()).collect::<Option<_>>()?;
        let only_shapes = inputs.iter().all(|input| matches!(input, Constant(_) | Dimensions(_)));
        let mut value = match (operator, &inputs[..]) {
            ("Constant", []) => Constant(node.attribute("value")?.tensor.as_ref()?),
            ("Identity" | "Dropout", &[value, ..]) => value,
            ("Shape", _) => Dimensions(0),
            ("Concat", _) if only_shapes => Dimensions(inputs.len()),
            ("Gather" | "Unsqueeze" | "Squeeze" | "Slice" | "Cast", _) if only_shapes => {
                Dimensions(0)
            }
            ("Conv", &[input, Constant(weights), ..]) => {
                Value::Tensor(self.convolution(node, input, weights, inputs.get(2))?)
            }
            (
                "Add",
                &[Constant(constant), Value::Tensor(x)] | &[Value::Tensor(x), Constant(constant)],
            ) => Value::Tensor(self.add_constant(x, constant)?),
            (_, &[Value::Tensor(x), ref rest @ ..]) => {
                Value::Tensor(self.apply(operator, node, x, rest)?)
            }
            _ => return None,
        };
        let name = node.outputs.first()?.as_str();
        if let Value::Tensor(tensor) = &mut value {
            self.cells += self.builder.shape(*tensor).cells();
            tensor.shared |= self.readers.get(name) != Some(&1);
        }
        self.values.insert(name, value).is_none().then_some(())
    }

    fn apply(&mut self, operator: &str, node: &Node, x: Tensor, rest: &[Value]) -> Option<Tensor> {
        let shape = self.builder.shape(x);
        let is_board = shape.is_map() && !x.flat;
        let pooled = Shape::vector(shape.channels);
        Some(match (operator, rest) {
            ("Relu", []) => self.builder.activate(x, Activation::Relu),
            ("Swish", []) if node.float("alpha", 1.0) == 1.0 => {
                self.builder.activate(x, Activation::Swish)
            }
            ("Sigmoid", []) => self.builder.activate(x, Activation::Sigmoid),
            ("Tanh", []) => self.builder.activate(x, Activation::Tanh),
            ("BatchNormalization", _) if !x.flat => self.batch_norm(node, x, rest)?,
            ("Add" | "Mul", &[Value::Tensor(y)]) => {
                let is_larger = shape.squares >= self.builder.shape(y).squares;
                let (x, y) = if is_larger { (x, y) } else { (y, x) };
                let (large, small) = (self.builder.shape(x), self.builder.shape(y));
                if large.channels != small.channels || x.flat != y.flat {
                    return None;
                }
                if operator == "Add" {
                    self.builder.add(x, y)
                } else {
                    self.builder.push(Operation::Multiply, &[x, y], large)
                }
            }
            ("GlobalAveragePool" | "AveragePool", []) if is_board && pools_the_board(node) => {
                self.builder.push(Operation::Mean, &[x], pooled)
            }
            ("GlobalMaxPool" | "MaxPool", []) if is_board && pools_the_board(node) => {
                self.builder.push(Operation::Maximum, &[x], pooled)
            }
            ("ReduceMean", _) if is_board && reduces_the_board(node, rest) => {
                self.builder.push(Operation::Mean, &[x], pooled)
            }
            _ if !shape.is_map() && !shape.is_vector() => return None,
            ("Flatten", []) if node.int("axis", 1) == 1 => Tensor { flat: shape.is_map(), ..x },
            ("Reshape" | "Squeeze" | "Unsqueeze" | "Expand", _) if !shape.is_map() => x,
            ("Reshape", [Value::Dimensions(2)]) => Tensor { flat: true, ..x },
            ("Reshape", [Value::Constant(dims)]) if dims.size() == Some(2) => {
                Tensor { flat: true, ..x }
            }
            ("Gemm" | "MatMul", &[Value::Constant(weights), ..]) if !is_board => {
                self.dense(node, x, weights, rest.get(1))?
            }
            ("Concat", &[Value::Tensor(y)]) if node.int("axis", 0) == 1 => {
                let other = self.builder.shape(y);
                let joined = Shape::vector(shape.channels + other.channels);
                let fits = shape.is_vector()
                    && other.is_vector()
                    && joined.channels <= 2 * MAX_CHANNELS as usize;
                fits.then(|| self.builder.push(Operation::Concatenate, &[x, y], joined))?
            }
            _ => return None,
        })
    }
}

fn pools_the_board(node: &Node) -> bool {
    node.operator.starts_with("Global")
        || node.ints("kernel_shape") == [9, 9]
            && node.ints("pads").iter().all(|&pad| pad == 0)
            && !pads_itself(node)
}

fn pads_itself(node: &Node) -> bool {
    node.attribute("auto_pad").is_some_and(|mode| mode.text.starts_with("SAME"))
}

/// The axes are an attribute before opset 18, and an input from then on.
fn reduces_the_board(node: &Node, rest: &[Value]) -> bool {
    let axes = match rest {
        [Value::Constant(axes)] => axes.to_ints().unwrap_or_default(),
        _ => node.ints("axes").to_vec(),
    };
    let mut axes: Vec<i64> = axes.iter().map(|axis| axis.rem_euclid(4)).collect();
    axes.sort_unstable();
    axes == [2, 3]
}
