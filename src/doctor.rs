//! `kansosen doctor`.

use anyhow::Result;
use engine::{BackendChoice, LoadSettings, LoadedModel};
use extensions::Language;
use indexmap::IndexMap;
use nn::{InstructionSet, ModelFolders, OnnxRuntime, Provider, Requirement};
use schemars::JsonSchema;
use serde::Serialize;
use strum::VariantArray;
use usi::Options;

use crate::analysts::Setup;
use crate::console::{print, print_json};
use crate::flags::{OptionArgs, OutputArgs, cores};
use crate::model;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    options: OptionArgs,
}

/// What works on this machine.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "doctor")]
pub struct DoctorJson {
    version: &'static str,
    cores: usize,
    kernels: Vec<String>,
    in_use: String,
    model: String,
    /// The library's path.
    onnx_runtime: Option<String>,
    providers: IndexMap<String, ProviderJson>,
    /// What that library needs from NVIDIA, if it is a build for their GPUs.
    nvidia: Vec<RequirementJson>,
}

/// Versions are major ones.
#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
struct RequirementJson {
    product: &'static str,
    file: String,
    needed: u32,
    found: Vec<u32>,
}

impl RequirementJson {
    fn to_text(&self, language: Language) -> String {
        let Self { product, file, needed, found } = self;
        let found = match &found[..] {
            [] => language.pick("none", "なし").into(),
            found => Vec::from_iter(found.iter().map(u32::to_string)).join(", "),
        };
        let paths = if cfg!(windows) { "PATH" } else { "LD_LIBRARY_PATH" };
        let advice = language.pick(
            format!(". Install it, and put the folder of {file} on {paths}"),
            format!("。インストールして、{file} のフォルダーを {paths} に加えてください"),
        );
        let state = language.pick(
            format!("  It needs {product} {needed}; found: {found}"),
            format!("  {product} {needed} が必要です。見つかった版: {found}"),
        );
        if self.found.contains(needed) { state } else { state + &advice }
    }
}

#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
struct ProviderJson {
    works: bool,
    error: Option<String>,
}

/// How to get one of ONNX Runtime's providers.
struct ProviderSource {
    provider: Provider,
    /// Whether this operating system can have it.
    is_possible: bool,
    /// The Python package that has the library with this provider.
    wheel: &'static str,
    /// The hardware and the other software that it needs.
    needs: Option<&'static str>,
}

const IS_MACOS: bool = cfg!(target_os = "macos");
const PROVIDER_SOURCES: [ProviderSource; 5] = [
    ProviderSource {
        provider: Provider::Cpu,
        is_possible: true,
        wheel: "onnxruntime",
        needs: None,
    },
    ProviderSource {
        provider: Provider::Cuda,
        is_possible: !IS_MACOS,
        wheel: "onnxruntime-gpu",
        needs: Some("NVIDIA GPU, CUDA, cuDNN"),
    },
    ProviderSource {
        provider: Provider::TensorRt,
        is_possible: !IS_MACOS,
        wheel: "onnxruntime-gpu",
        needs: Some("NVIDIA GPU, CUDA, cuDNN, TensorRT"),
    },
    ProviderSource {
        provider: Provider::DirectMl,
        is_possible: cfg!(windows),
        wheel: "onnxruntime-directml",
        needs: Some("DirectX 12 GPU"),
    },
    ProviderSource {
        provider: Provider::CoreMl,
        is_possible: IS_MACOS,
        wheel: "onnxruntime",
        needs: None,
    },
];

impl ProviderSource {
    fn how_to_install(&self, language: Language) -> String {
        let needs = self.needs.map(|needs| {
            language.pick(format!("It needs: {needs}. "), format!("{needs} が必要です。"))
        });
        let command = format!("`pip download --no-deps {}`", self.wheel);
        let english = format!(
            "If the library is missing or lacks it, run {command}, unzip the wheel, and set OrtLibrary to its onnxruntime/capi."
        );
        let japanese = format!(
            "ライブラリがないか未対応の場合は、{command} で得た wheel を展開し、その onnxruntime/capi を OrtLibrary に指定すると使えます。"
        );
        needs.unwrap_or_default() + &language.pick(english, japanese)
    }
}

fn examine(options: &Options) -> Result<DoctorJson> {
    let in_use = Setup::load(options)?.model;
    let mut providers = IndexMap::new();
    for ProviderSource { provider, .. } in PROVIDER_SOURCES {
        let settings =
            LoadSettings { backend: BackendChoice::Runtime(provider), ..options.load_settings() };
        let error = LoadedModel::load(&settings)
            .err()
            .map(|error| error.to_string().replace(char::is_control, " "));
        providers.insert(provider.to_string(), ProviderJson { works: error.is_none(), error });
    }
    let kernels = InstructionSet::VARIANTS.iter().filter(|set| set.is_available());
    let requirement = |Requirement { product, file, needed, found, .. }| RequirementJson {
        product,
        file,
        needed,
        found,
    };
    Ok(DoctorJson {
        version: env!("CARGO_PKG_VERSION"),
        cores: cores(),
        kernels: kernels.map(ToString::to_string).collect(),
        in_use: in_use.description(),
        model: in_use.model().profile().name.clone(),
        onnx_runtime: OnnxRuntime::library().map(|path| path.display().to_string()),
        providers,
        nvidia: OnnxRuntime::requirements().into_iter().map(requirement).collect(),
    })
}

fn to_text(found: &DoctorJson, language: Language) -> String {
    let mut lines = vec![
        format!("Kansosen {}, {}-{}", found.version, std::env::consts::ARCH, std::env::consts::OS),
        format!("{}: {}", language.pick("Cores", "コア数"), found.cores),
        format!("{}: {}", language.pick("Kernels", "使える命令セット"), found.kernels.join(", ")),
        format!("{}: {}", language.pick("In use", "使用中"), found.in_use),
    ];
    lines.extend(
        model::advice(&ModelFolders::standard(), language).map(|advice| format!("  {advice}")),
    );
    let library = found.onnx_runtime.as_deref().unwrap_or(language.pick("none", "なし"));
    lines.push(format!("ONNX Runtime: {library}"));
    lines.extend(found.nvidia.iter().map(|requirement| requirement.to_text(language)));
    let reassurance = language.pick(
        "Neither the embedded network nor miniosl needs any of these:",
        "内蔵のネットワークと miniosl には、以下はどれも必要ありません。",
    );
    lines.push(reassurance.into());
    for source in PROVIDER_SOURCES.iter().filter(|source| source.is_possible) {
        lines.push(match &found.providers[&source.provider.to_string()].error {
            None => format!("  {}: {}", source.provider, language.pick("works", "使えます")),
            Some(error) => format!("  {error}\n    {}", source.how_to_install(language)),
        });
    }
    lines.join("\n")
}

pub fn run(args: &Args) -> Result<()> {
    let found = examine(&args.options.applied_to(Options::default())?)?;
    if args.output.json {
        print_json(&found)
    } else {
        print(to_text(&found, args.output.language()))
    }
}
