//! The part of ONNX's protobuf schema that a feed-forward network uses.

use prost::Message;
use prost::bytes::Bytes;

use crate::bounded_buffer::BoundedBuffer;

pub(crate) const FLOAT: i32 = 1;
const INT64: i32 = 7;
/// The most tags, lengths, integers and names that a file may hold. Weights do not count. A ResNet
/// of 40 blocks has under 60,000.
const MAX_PARTS: usize = 500_000;

#[derive(Message)]
pub(crate) struct File {
    #[prost(message, optional, tag = "7")]
    pub graph: Option<Graph>,
    #[prost(message, repeated, tag = "14")]
    pub metadata: Vec<Property>,
}

#[derive(Message)]
pub(crate) struct Property {
    #[prost(string, tag = "1")]
    pub key: String,
    #[prost(string, tag = "2")]
    pub value: String,
}

#[derive(Message)]
pub(crate) struct Graph {
    #[prost(message, repeated, tag = "1")]
    pub nodes: Vec<Node>,
    #[prost(message, repeated, tag = "5")]
    pub initializers: Vec<Tensor>,
    #[prost(message, repeated, tag = "11")]
    pub inputs: Vec<Port>,
    #[prost(message, repeated, tag = "12")]
    pub outputs: Vec<Port>,
}

#[derive(Message)]
pub(crate) struct Node {
    #[prost(string, repeated, tag = "1")]
    pub inputs: Vec<String>,
    #[prost(string, repeated, tag = "2")]
    pub outputs: Vec<String>,
    #[prost(string, tag = "4")]
    pub operator: String,
    #[prost(message, repeated, tag = "5")]
    pub attributes: Vec<Attribute>,
}

#[derive(Message)]
pub(crate) struct Attribute {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(float, tag = "2")]
    pub float: f32,
    #[prost(int64, tag = "3")]
    pub int: i64,
    #[prost(string, tag = "4")]
    pub text: String,
    #[prost(message, optional, tag = "5")]
    pub tensor: Option<Tensor>,
    #[prost(int64, repeated, tag = "8")]
    pub ints: Vec<i64>,
}

#[derive(Message)]
pub(crate) struct Tensor {
    #[prost(int64, repeated, tag = "1")]
    pub dims: Vec<i64>,
    #[prost(int32, tag = "2")]
    element: i32,
    #[prost(float, repeated, tag = "4")]
    floats: Vec<f32>,
    #[prost(int64, repeated, tag = "7")]
    ints: Vec<i64>,
    #[prost(string, tag = "8")]
    pub name: String,
    #[prost(bytes = "bytes", tag = "9")]
    pub raw: Bytes,
    /// Where in which other file the elements are.
    #[prost(message, repeated, tag = "13")]
    pub external: Vec<Property>,
    /// Whether the elements are in another file.
    #[prost(bool, tag = "14")]
    pub is_external: bool,
}

/// A graph's input or output (`ValueInfoProto`).
#[derive(Message)]
pub(crate) struct Port {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(message, optional, tag = "2")]
    kind: Option<Type>,
}

#[derive(Message)]
struct Type {
    #[prost(message, optional, tag = "1")]
    tensor: Option<TensorType>,
}

#[derive(Message)]
struct TensorType {
    #[prost(int32, tag = "1")]
    element: i32,
    #[prost(message, optional, tag = "2")]
    shape: Option<Shape>,
}

#[derive(Message)]
struct Shape {
    #[prost(message, repeated, tag = "1")]
    dims: Vec<Dimension>,
}

#[derive(Message)]
struct Dimension {
    #[prost(int64, tag = "1")]
    size: i64,
    /// What a dynamic one is called.
    #[prost(string, tag = "2")]
    name: String,
}

/// The value of `key` among `properties`.
pub(crate) fn property<'a>(properties: &'a [Property], key: &str) -> Option<&'a str> {
    properties.iter().find(|property| property.key == key).map(|property| property.value.as_str())
}

impl File {
    /// Decodes a file. Its tensors' raw weights share the memory of `bytes`.
    pub(crate) fn parse(bytes: Bytes) -> Result<Self, String> {
        let mut buffer = BoundedBuffer::new(bytes, MAX_PARTS);
        let file = Self::decode(&mut buffer);
        if buffer.limit_was_exceeded() {
            return Err(format!("its graph has more than {MAX_PARTS} parts"));
        }
        file.map_err(|_| "not an ONNX file, or cut short".into())
    }

    pub(crate) fn metadata(&self, key: &str) -> Option<&str> {
        property(&self.metadata, key)
    }

    pub(crate) fn has_input(&self, name: &str) -> bool {
        self.graph.as_ref().is_some_and(|graph| graph.inputs.iter().any(|port| port.name == name))
    }

    pub(crate) fn has_output(&self, name: &str) -> bool {
        self.graph.as_ref().is_some_and(|graph| graph.has_output(name))
    }
}

impl Graph {
    pub(crate) fn has_output(&self, name: &str) -> bool {
        self.outputs.iter().any(|port| port.name == name)
    }
}

impl Node {
    pub(crate) fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    pub(crate) fn int(&self, name: &str, default: i64) -> i64 {
        self.attribute(name).map_or(default, |attribute| attribute.int)
    }

    pub(crate) fn float(&self, name: &str, default: f32) -> f32 {
        self.attribute(name).map_or(default, |attribute| attribute.float)
    }

    pub(crate) fn ints(&self, name: &str) -> &[i64] {
        self.attribute(name).map_or(&[], |attribute| &attribute.ints)
    }
}

impl Tensor {
    /// How many elements the dimensions claim.
    pub(crate) fn size(&self) -> Option<usize> {
        self.dims
            .iter()
            .try_fold(1_usize, |size, &dim| size.checked_mul(usize::try_from(dim).ok()?))
    }

    /// The elements, if they are floats, and as many as claimed.
    pub(crate) fn to_floats(&self) -> Option<Vec<f32>> {
        let raw = self.raw.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
        let values: Vec<f32> = raw.chain(self.floats.iter().copied()).collect();
        (self.element == FLOAT && Some(values.len()) == self.size()).then_some(values)
    }

    /// The elements, if they are 64-bit integers.
    pub(crate) fn to_ints(&self) -> Option<Vec<i64>> {
        let raw = self.raw.as_chunks().0.iter().map(|&bytes| i64::from_le_bytes(bytes));
        (self.element == INT64).then(|| raw.chain(self.ints.iter().copied()).collect())
    }
}

impl Port {
    /// The name of the first dimension, if it has one in place of a size.
    pub(crate) fn batch_name(&self) -> Option<&str> {
        let first = self.kind.as_ref()?.tensor.as_ref()?.shape.as_ref()?.dims.first()?;
        Some(first.name.as_str()).filter(|name| !name.is_empty())
    }

    /// The element type and the dimensions, with 0 for a dynamic one.
    pub(crate) fn layout(&self) -> Option<(i32, Vec<i64>)> {
        let tensor = self.kind.as_ref()?.tensor.as_ref()?;
        Some((tensor.element, tensor.shape.as_ref()?.dims.iter().map(|dim| dim.size).collect()))
    }
}
