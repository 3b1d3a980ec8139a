//! `kansosen doctor`.

use anyhow::Result;
use extensions::Language;
use nn::{InstructionSet, ModelFolders, OnnxRuntime, Provider};
use serde_json::{Map, json};
use usi::Loader;

use crate::console::print;
use crate::flags::{OptionArgs, OutputArgs, cores};
use crate::model;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    options: OptionArgs,
}

/// Each provider, whether this system can have it, the wheel that holds it, and what else it needs.
const PROVIDERS: [(Provider, bool, &str, &str); 5] = [
    (Provider::Cpu, true, "onnxruntime", ""),
    (Provider::Cuda, !cfg!(target_os = "macos"), "onnxruntime-gpu", "NVIDIA GPU, CUDA, cuDNN"),
    (
        Provider::TensorRt,
        !cfg!(target_os = "macos"),
        "onnxruntime-gpu",
        "NVIDIA GPU, CUDA, cuDNN, TensorRT",
    ),
    (Provider::DirectMl, cfg!(windows), "onnxruntime-directml", "DirectX 12 GPU"),
    (Provider::CoreMl, cfg!(target_os = "macos"), "onnxruntime", ""),
];

fn remedy(wheel: &str, needs: &str, language: Language) -> String {
    let needs = if needs.is_empty() {
        String::new()
    } else {
        language.pick(format!("It needs: {needs}. "), format!("{needs} が必要です。"))
    };
    needs + &language.pick(
format!("If the library is missing or lacks it, run `pip download --no-deps {wheel}`, unzip the wheel, and set OrtLibrary to its onnxruntime/capi."),
format!("ライブラリがないか未対応の場合は、`pip download --no-deps {wheel}` で得た wheel を展開し、その onnxruntime/capi を OrtLibrary に指定すると使えます。"),
)
}

pub fn run(args: &Args) -> Result<()> {
    let (language, mut options) = (args.output.language(), args.options.over(&[])?);
    let kernels: Vec<&str> =
        InstructionSet::ALL.iter().filter(|set| set.is_available()).map(|set| set.name()).collect();
    let loader = Loader::new(&options)?;
    let (in_use, name) = (loader.description(), &loader.network().model().profile().name);
    let (mut providers, mut findings) = (Map::new(), Vec::new());
    for (provider, is_possible, wheel, needs) in PROVIDERS {
        options.set("Backend", provider.name())?;
        let error = Loader::new(&options)
            .err()
            .map(|error| error.to_string().replace(char::is_control, " "));
        findings.extend(is_possible.then(|| match &error {
            None => format!("  {}: {}", provider.name(), language.pick("works", "使えます")),
            Some(error) => format!("  {error}\n    {}", remedy(wheel, needs, language)),
        }));
        providers
            .insert(provider.name().into(), json!({ "works": error.is_none(), "error": error }));
    }
    let (version, library) =
        (env!("CARGO_PKG_VERSION"), OnnxRuntime::library().map(|path| path.display().to_string()));
    if args.output.json {
        return print(json!({
            "version": version, "cores": cores(), "kernels": kernels, "in_use": in_use,
            "model": name, "onnx_runtime": library, "providers": providers,
        }));
    }
    let in_use = model::advice(&ModelFolders::standard(), language)
        .map_or_else(|| in_use.to_owned(), |advice| format!("{in_use}\n  {advice}"));
    let lines = [
        format!("Kansosen {version}, {}-{}", std::env::consts::ARCH, std::env::consts::OS),
        format!("{}: {}", language.pick("Cores", "コア数"), cores()),
        format!("{}: {}", language.pick("Kernels", "使える命令セット"), kernels.join(", ")),
        format!("{}: {in_use}", language.pick("In use", "使用中")),
        format!("ONNX Runtime: {}", library.as_deref().unwrap_or(language.pick("none", "なし"))),
        language
            .pick(
                "Neither the embedded network nor miniosl needs any of these:",
                "内蔵のネットワークと miniosl には、以下はどれも必要ありません。",
            )
            .into(),
    ];
    print([&lines[..], &findings].concat().join("\n"))
}
