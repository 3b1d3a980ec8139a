//! `kansosen doctor`.

use anyhow::Result;
use extensions::Language;
use nn::{InstructionSet, Provider};
use serde_json::json;
use usi::Loader;

use crate::common::{OptionArgs, OutputArgs, cores, print};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    options: OptionArgs,
}

/// Each provider, and where a library with it comes from.
const PROVIDERS: [(Provider, &str, &str); 5] = [
    (Provider::Cpu, "onnxruntime", ""),
    (Provider::Cuda, "onnxruntime-gpu", "CUDA, cuDNN"),
    (Provider::TensorRt, "onnxruntime-gpu", "CUDA, cuDNN, TensorRT"),
    (Provider::DirectMl, "onnxruntime-directml", "Windows"),
    (Provider::CoreMl, "onnxruntime", "macOS"),
];

fn remedy(wheel: &str, needs: &str, language: Language) -> String {
    let needs = if needs.is_empty() {
        String::new()
    } else {
        language.pick(format!(" It also needs {needs}."), format!("{needs} も必要です。"))
    };
    language.pick(
        format!("Run `pip download --no-deps {wheel}`, unzip the wheel, and set OrtLibrary to the library in onnxruntime/capi.{needs}"),
        format!("`pip download --no-deps {wheel}` で得た wheel を展開し、onnxruntime/capi にあるライブラリを OrtLibrary に指定してください。{needs}"),
    )
}

pub fn run(args: &Args) -> Result<()> {
    let (language, mut options) = (args.output.language(), args.options.over(&[])?);
    let kernels: Vec<&str> =
        InstructionSet::ALL.iter().filter(|set| set.is_available()).map(|set| set.name()).collect();
    let in_use = Loader::new(&options)?.description().to_owned();
    let mut lines = vec![
        format!(
            "Kansosen {}, {}-{}",
            env!("CARGO_PKG_VERSION"),
            std::env::consts::ARCH,
            std::env::consts::OS
        ),
        format!("{}: {}", language.pick("Cores", "コア数"), cores()),
        format!("{}: {}", language.pick("Kernels", "使える命令セット"), kernels.join(", ")),
        format!("{}: {in_use}", language.pick("In use", "使用中")),
        language
            .pick(
                "The embedded network needs none of these:",
                "内蔵のネットワークには、以下はどれも必要ありません。",
            )
            .into(),
    ];
    let mut providers = serde_json::Map::new();
    for (provider, wheel, needs) in PROVIDERS {
        options.set("Backend", provider.name())?;
        let error = Loader::new(&options)
            .err()
            .map(|error| error.to_string().replace(char::is_control, " "));
        lines.push(match &error {
            None => format!("  {}: {}", provider.name(), language.pick("works", "使えます")),
            Some(error) => {
                format!("  {}: {error}\n    {}", provider.name(), remedy(wheel, needs, language))
            }
        });
        providers
            .insert(provider.name().into(), json!({ "works": error.is_none(), "error": error }));
    }
    if args.output.json {
        let version = env!("CARGO_PKG_VERSION");
        return print(
            json!({ "version": version, "cores": cores(), "kernels": kernels, "in_use": in_use, "providers": providers }),
        );
    }
    print(lines.join("\n"))
}
