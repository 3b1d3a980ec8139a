//! The part of ONNX's protobuf schema that a feed-forward network uses.

use prost::Message;
use prost::bytes::Bytes;
use prost::encoding::{DecodeContext, WireType, decode_key, decode_varint, skip_field};

pub(crate) const FLOAT: i32 = 1;
const INT64: i32 = 7;
/// Operators, names, attributes and dimensions. A ResNet of 40 blocks has under 20,000.
pub(crate) const MAX_PARTS: usize = 500_000;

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
}

/// Whether a file has more than [`MAX_PARTS`]. Decoded, two of its bytes can take hundreds.
pub(crate) fn has_too_many_parts(file: &[u8]) -> bool {
    let mut parts = 0;
    count_parts(file, Kind::File, &mut parts);
    parts > MAX_PARTS
}

/// The messages above, as far as they hold lists.
#[derive(Clone, Copy)]
enum Kind {
    File,
    Graph,
    Node,
    Attribute,
    Tensor,
    Port,
    Type,
    TensorType,
    Shape,
}

/// Counts fields and packed integers. It gives up where the file is broken, as decoding will.
fn count_parts(mut bytes: &[u8], kind: Kind, parts: &mut usize) -> Option<()> {
    while !bytes.is_empty() && *parts <= MAX_PARTS {
        let (tag, wire_type) = decode_key(&mut bytes).ok()?;
        *parts += 1;
        if wire_type != WireType::LengthDelimited {
            skip_field(wire_type, tag, &mut bytes, DecodeContext::default()).ok()?;
            continue;
        }
        let length = decode_varint(&mut bytes).ok()?.try_into().ok()?;
        let field = bytes.split_off(..length)?;
        let inner = match (kind, tag) {
            (Kind::File, 7) => Kind::Graph,
            (Kind::Graph, 1) => Kind::Node,
            (Kind::Graph | Kind::Attribute, 5) => Kind::Tensor,
            (Kind::Graph, 11 | 12) => Kind::Port,
            (Kind::Node, 5) => Kind::Attribute,
            (Kind::Port, 2) => Kind::Type,
            (Kind::Type, 1) => Kind::TensorType,
            (Kind::TensorType, 2) => Kind::Shape,
            (Kind::Attribute, 8) | (Kind::Tensor, 1 | 7) => {
                *parts += field.len();
                continue;
            }
            _ => continue,
        };
        count_parts(field, inner, parts)?;
    }
    Some(())
}

/// The value of `key` among `properties`.
pub(crate) fn property<'a>(properties: &'a [Property], key: &str) -> Option<&'a str> {
    properties.iter().find(|property| property.key == key).map(|property| property.value.as_str())
}

impl File {
    pub(crate) fn metadata(&self, key: &str) -> Option<&str> {
        property(&self.metadata, key)
    }

    pub(crate) fn has_input(&self, name: &str) -> bool {
        self.graph.iter().flat_map(|graph| &graph.inputs).any(|port| port.name == name)
    }

    pub(crate) fn has_output(&self, name: &str) -> bool {
        self.graph.iter().flat_map(|graph| &graph.outputs).any(|port| port.name == name)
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

    pub(crate) fn to_ints(&self) -> Option<Vec<i64>> {
        let raw = self.raw.as_chunks().0.iter().map(|&bytes| i64::from_le_bytes(bytes));
        (self.element == INT64).then(|| raw.chain(self.ints.iter().copied()).collect())
    }
}

impl Port {
    /// The element type and the dimensions, with 0 for a dynamic one.
    pub(crate) fn layout(&self) -> Option<(i32, Vec<i64>)> {
        let tensor = self.kind.as_ref()?.tensor.as_ref()?;
        Some((tensor.element, tensor.shape.as_ref()?.dims.iter().map(|dim| dim.size).collect()))
    }
}
