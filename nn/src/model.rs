//! An ONNX file that has been checked to have dlshogi's interface.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use once_cell::sync::Lazy;
use prost::Message;
use prost::bytes::Bytes;
use shogi::text::excerpt;

use crate::planes::{BASIC_FLAGS, BOARD_PLANES, EXTRA_PLANES, FLAGS};
use crate::{Error, Input, onnx};

/// dlshogi's largest published network is a third of this.
const MAX_BYTES: u64 = 1 << 30;
const MAX_FIXED_BATCH: i64 = 4096;
/// The newest `kansosen_format` that this release reads. A model without one is dlshogi's.
const FORMAT: u32 = 1;

pub(crate) const POLICY: &str = "output_policy";
pub(crate) const VALUE: &str = "output_value";
pub(crate) const MATE: &str = "output_mate";

static EMBEDDED: Lazy<Model> = Lazy::new(|| {
    let bytes = Bytes::from_static(include_bytes!("../../weights/kansosen.onnx"));
    Model::decode(bytes, None).expect("the embedded network is tested")
});

/// A network, ready to be given to a backend. Clones share the weights.
#[derive(Clone)]
pub struct Model {
    pub(crate) bytes: Bytes,
    pub(crate) path: Option<PathBuf>,
    pub(crate) graph: Arc<onnx::Graph>,
    /// The inputs that it takes, with their numbers of planes.
    pub(crate) inputs: Vec<(Input, usize)>,
    pub(crate) fixed_batch: Option<usize>,
    metadata: Vec<(String, String)>,
}

impl Model {
    /// The network that ships inside the program.
    pub fn embedded() -> Self {
        EMBEDDED.clone()
    }

    /// Reads an ONNX file of at most 1 GiB.
    ///
    /// # Errors
    /// Names the file, and why it cannot be read or lacks dlshogi's interface.
    pub fn load(path: &Path) -> Result<Self, Error> {
        let model = read(path).and_then(|bytes| Self::decode(bytes.into(), Some(path)));
        model.map_err(|cause| Error::Model(format!("{}: {cause}", path.display())))
    }

    fn decode(bytes: Bytes, path: Option<&Path>) -> Result<Self, String> {
        if onnx::has_too_many_parts(&bytes) {
            return Err(format!("its graph has more than {} parts", onnx::MAX_PARTS));
        }
        let file =
            onnx::File::decode(bytes.clone()).map_err(|_| "not an ONNX file, or cut short")?;
        let graph = file.graph.ok_or("not an ONNX file: it holds no graph")?;
        let metadata =
            file.metadata.into_iter().map(|property| (property.key, property.value)).collect();
        let (mut inputs, mut fixed_batch) = (Vec::new(), None);
        // Old exporters list the weights among the inputs.
        let weights: std::collections::HashSet<_> =
            graph.initializers.iter().map(|tensor| &tensor.name).collect();
        for port in graph.inputs.iter().filter(|port| !weights.contains(&port.name)) {
            let (input, planes, batch) = check_input(port)?;
            inputs.push((input, planes));
            fixed_batch = fixed_batch.or(batch);
        }
        let model = Self {
            bytes,
            path: path.map(Path::to_owned),
            graph: Arc::new(graph),
            inputs,
            fixed_batch,
            metadata,
        };
        if let Some(format) = model.metadata("kansosen_format")
            && !format.parse().is_ok_and(|format: u32| format <= FORMAT)
        {
            return Err(format!("its format, {}, needs a newer Kansosen", excerpt(format)));
        }
        let no_input =
            [Input::Board, Input::Flags].into_iter().find(|&input| model.planes(input).is_none());
        match no_input
            .map(Input::name)
            .or([POLICY, VALUE].into_iter().find(|name| !model.has_output(name)))
        {
            Some(name) => Err(format!("not a dlshogi model: it has no `{name}`")),
            None => Ok(model),
        }
    }

    pub(crate) fn planes(&self, input: Input) -> Option<usize> {
        self.inputs.iter().find(|&&(known, _)| known == input).map(|&(_, planes)| planes)
    }

    fn has_output(&self, name: &str) -> bool {
        self.graph.outputs.iter().any(|port| port.name == name)
    }

    /// Whether it has `output_mate`.
    pub(crate) fn has_mate_head(&self) -> bool {
        self.has_output(MATE)
    }

    /// How many weights it has.
    pub fn parameters(&self) -> usize {
        self.graph.initializers.iter().filter_map(onnx::Tensor::size).fold(0, usize::saturating_add)
    }

    /// A property from the file's metadata.
    pub fn metadata(&self, key: &str) -> Option<&str> {
        self.metadata.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    let metadata = path.metadata().map_err(|error| error.to_string())?;
    if !metadata.is_file() {
        return Err("not a file".into());
    } else if metadata.len() > MAX_BYTES {
        return Err("larger than the limit of 1 GiB".into());
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    let read =
        std::fs::File::open(path).and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|error| error.to_string())
}

/// Which input a port is, its planes, and its batch size if that is fixed.
fn check_input(port: &onnx::Port) -> Result<(Input, usize, Option<usize>), String> {
    let input = Input::ALL.into_iter().find(|input| input.name() == port.name);
    let input =
        input.ok_or_else(|| format!("not a dlshogi model: it takes `{}`", excerpt(&port.name)))?;
    let allowed: &[usize] = match input {
        Input::Board => &[BOARD_PLANES],
        Input::Flags => &[BASIC_FLAGS, FLAGS],
        Input::Extra => &[EXTRA_PLANES],
    };
    let (element, dims) = port.layout().unwrap_or_default();
    match dims[..] {
        [batch @ ..=MAX_FIXED_BATCH, planes, 9, 9]
            if element == onnx::FLOAT && allowed.contains(&(planes as usize)) =>
        {
            Ok((input, planes as usize, (batch > 0).then_some(batch as usize)))
        }
        _ => {
            Err(format!("`{}` must be float32 and N x P x 9 x 9, with P in {allowed:?}", port.name))
        }
    }
}
