//! Turning each ONNX operator into steps.

use std::collections::HashMap;

use super::attributes::{pools_the_board, reduces_the_board};
use super::value::Value;
use super::weights::{self, MAX_CHANNELS};
use crate::Model;
use crate::native::builder::{Builder, Tensor};
use crate::native::graph::{Activation, Operation, Shape};
use crate::onnx::Node;

/// A node as the importer sees it. The name and the inputs are the node's own, unless it has been
/// fused with the node before it.
pub(super) struct Operator<'a> {
    name: &'a str,
    inputs: &'a [String],
    pub node: &'a Node,
}

/// The nodes as operators, with `x * sigmoid(x)` as the one operator `Swish`.
pub(super) fn fuse_swish(nodes: &[Node]) -> Vec<Operator<'_>> {
    let readers = |name: &String| nodes.iter().filter(|node| node.inputs.contains(name)).count();
    let mut operators = Vec::<Operator>::new();
    for node in nodes {
        if node.operator == "Mul"
            && let Some(previous) = operators.last_mut()
            && previous.name == "Sigmoid"
            && let [x] = previous.inputs
            && let [gate] = &previous.node.outputs[..]
            && readers(gate) == 1
            && node.inputs.contains(gate)
            && node.inputs.contains(x)
        {
            previous.name = "Swish";
            previous.node = node;
        } else {
            operators.push(Operator { name: &node.operator, inputs: &node.inputs, node });
        }
    }
    operators
}

pub(super) struct Importer<'a> {
    pub builder: Builder,
    /// What each name that has been defined so far stands for.
    pub values: HashMap<&'a str, Value<'a>>,
    /// How often each name is read, by operators or as an output of the graph.
    readers: HashMap<&'a str, usize>,
}

impl<'a> Importer<'a> {
    /// Starts with the model's weights and inputs defined, and no steps.
    pub(super) fn new(model: &'a Model, operators: &[Operator<'a>]) -> Self {
        let mut values = HashMap::new();
        for tensor in &model.graph.initializers {
            values.insert(tensor.name.as_str(), Value::Constant(tensor));
        }
        for &input in &model.inputs {
            values.insert(input.definition.name, Value::Input(input));
        }
        // `Shape` does not look at its input's cells, so it does not count as a reader.
        let reading = operators.iter().filter(|operator| operator.name != "Shape");
        let outputs = model.graph.outputs.iter().map(|port| &port.name);
        let mut readers = HashMap::new();
        for name in reading.flat_map(|operator| operator.inputs).chain(outputs) {
            *readers.entry(name.as_str()).or_default() += 1;
        }
        Self { builder: Builder::new(model.kind), values, readers }
    }

    /// Adds one operator, or returns `None` if the native backend cannot run it.
    pub(super) fn read(&mut self, operator: &Operator<'a>) -> Option<()> {
        use Value::{Constant, Dimensions};
        let node = operator.node;
        let given = operator.inputs.iter().filter(|name| !name.is_empty());
        let inputs: Vec<Value> =
            given.map(|name| self.values.get(name.as_str()).copied()).collect::<Option<_>>()?;
        let only_shapes = inputs.iter().all(|input| matches!(input, Constant(_) | Dimensions(_)));
        let mut value = match (operator.name, &inputs[..]) {
            ("Constant", []) => Constant(node.attribute("value")?.tensor.as_ref()?),
            ("Identity" | "Dropout", &[value, ..]) => value,
            ("Shape", _) => Dimensions(0),
            ("Concat", _) if only_shapes => Dimensions(inputs.len()),
            ("Gather" | "Unsqueeze" | "Squeeze" | "Slice" | "Cast", _) if only_shapes => {
                Dimensions(0)
            }
            ("Conv", &[input, Constant(source), ..]) => Value::Tensor(weights::convolution(
                &mut self.builder,
                node,
                input,
                source,
                inputs.get(2),
            )?),
            (
                "Add",
                &[Constant(constant), Value::Tensor(x)] | &[Value::Tensor(x), Constant(constant)],
            ) => Value::Tensor(weights::add_constant(&mut self.builder, x, constant)?),
            (_, &[Value::Tensor(x), ref rest @ ..]) => {
                Value::Tensor(self.apply(operator.name, node, x, rest)?)
            }
            _ => return None,
        };
        let name = node.outputs.first()?.as_str();
        if let Value::Tensor(tensor) = &mut value {
            self.builder.cells += self.builder.shape(*tensor).cells();
            tensor.shared |= self.readers.get(name) != Some(&1);
        }
        self.values.insert(name, value).is_none().then_some(())
    }

    /// Applies an operator whose first input is the tensor `x`, and whose others are `rest`.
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
            ("BatchNormalization", _) if !x.flat => {
                weights::batch_norm(&mut self.builder, node, x, rest)?
            }
            ("Add" | "Mul", &[Value::Tensor(y)]) => {
                let is_larger = shape.squares >= self.builder.shape(y).squares;
                let (x, y) = if is_larger { (x, y) } else { (y, x) };
                let large = self.builder.shape(x);
                let small = self.builder.shape(y);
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
            ("Gemm" | "MatMul", &[Value::Constant(source), ..]) if !is_board => {
                weights::dense(&mut self.builder, node, x, source, rest.get(1))?
            }
            ("Concat", &[Value::Tensor(y)]) if node.int("axis", 0) == 1 => {
                let other = self.builder.shape(y);
                let joined = Shape::vector(shape.channels + other.channels);
                let fits = shape.is_vector()
                    && other.is_vector()
                    && joined.channels <= 2 * MAX_CHANNELS as usize;
                if !fits {
                    return None;
                }
                self.builder.push(Operation::Concatenate, &[x, y], joined)
            }
            _ => return None,
        })
    }
}
