//! `kansosen model`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::{Command as Process, Stdio};

use anyhow::{Context, Result, bail};
use extensions::Language;
use nn::{EMBEDDED, Installed, ModelFolders, Package};
use schemars::JsonSchema;
use serde::Serialize;

use crate::console::{print, print_json};
use crate::flags::OutputArgs;

/// The ways of starting pip. The first that works is used.
const PIP_COMMANDS: [&[&str]; 5] = [
    &["pip3"],
    &["pip"],
    &["python3", "-m", "pip"],
    &["py", "-m", "pip"],
    &["python", "-m", "pip"],
];
/// Every wheel holds the same model, and nothing in it is run. So one wheel serves all systems,
/// including Windows, for which the package has none.
const PIP_DOWNLOAD_ARGS: &str = "download --no-deps --only-binary=:all: --platform=manylinux_2_28_x86_64 \
    --python-version=3.11 --implementation=cp --no-input --quiet --disable-pip-version-check";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show the installed models, and which one is used
    List(OutputArgs),
    /// Download the strong model through pip, check it and install it
    Get(OutputArgs),
    /// Install a wheel of miniosl, or an ONNX file
    Add {
        /// The .whl or .onnx file
        path: PathBuf,
        #[command(flatten)]
        output: OutputArgs,
    },
}

/// A model that can be used.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "model")]
struct ModelJson {
    name: String,
    /// `null` for the embedded one.
    path: Option<String>,
    default: bool,
}

/// The models, and the folders in which they are looked for.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "model_list")]
pub struct ListJson {
    models: Vec<ModelJson>,
    folders: Vec<String>,
}

pub fn run(command: &Command) -> Result<()> {
    let folders = ModelFolders::standard();
    match command {
        Command::List(output) => list(&folders, output),
        Command::Get(output) => {
            print_installed(&folders, &get(&folders, output.language())?, output)
        }
        Command::Add { path, output } => {
            print_installed(&folders, &install(&folders, path, output.language())?, output)
        }
    }
}

/// What to do for stronger play, unless the recommended model is installed.
pub fn advice(folders: &ModelFolders, language: Language) -> Option<String> {
    let (name, _) = Package::recommended();
    folders.installed().iter().all(|model| model.name != name).then(|| {
        language.pick(
            format!("`kansosen model get` installs {name}, which is far stronger than the embedded network."),
            format!("`kansosen model get` で、内蔵のネットワークよりずっと強い {name} を導入できます。"),
        )
    })
}

fn install(folders: &ModelFolders, file: &Path, language: Language) -> Result<Installed> {
    let failed = language.pick(
        "the model was not installed",
        "モデルを導入できませんでした（ファイルが壊れている場合は、入手し直してください）",
    );
    folders.install(file).context(failed)
}

fn list(folders: &ModelFolders, output: &OutputArgs) -> Result<()> {
    let installed = folders.installed().into_iter().map(|model| ModelJson {
        path: Some(model.path.display().to_string()),
        name: model.name,
        default: false,
    });
    let embedded = ModelJson { name: EMBEDDED.into(), path: None, default: false };
    let mut list = ListJson {
        models: installed.chain([embedded]).collect(),
        folders: folders.paths().iter().map(|path| path.display().to_string()).collect(),
    };
    list.models[0].default = true;
    if output.json {
        return print_json(&list);
    }
    let language = output.language();
    for ModelJson { name, path, default } in list.models {
        let place =
            path.as_deref().unwrap_or(language.pick("inside the program", "プログラムに内蔵"));
        let mark = if default { language.pick("  (used by default)", "（既定）") } else { "" };
        print(format!("{name:<10} {place}{mark}").replace(char::is_control, " "))?;
    }
    for folder in list.folders {
        print(format!("{}: {folder}", language.pick("Folder", "モデルのフォルダー")))?;
    }
    advice(folders, language).map_or(Ok(()), print)
}

fn print_installed(folders: &ModelFolders, model: &Installed, output: &OutputArgs) -> Result<()> {
    let name = &model.name;
    let path = model.path.display();
    let language = output.language();
    let is_default = folders.installed().first().is_some_and(|best| best.name == *name);
    if output.json {
        return print_json(&ModelJson {
            name: name.clone(),
            path: Some(path.to_string()),
            default: is_default,
        });
    }
    let (recommended, package) = Package::recommended();
    let credit = if name == recommended { format!(" ({})", package.credit) } else { String::new() };
    print(language.pick(
        format!("{name}{credit} is installed as {path}."),
        format!("{name}{credit} は導入済みです: {path}"),
    ))?;
    print(if is_default {
        language.pick("It is used from now on.", "今後はこのモデルを使います。").into()
    } else {
        language.pick(
            format!("To use it, set the option Model to {name}."),
            format!("使うには、オプション Model に {name} を指定してください。"),
        )
    })
}

/// Downloads and installs the recommended model, unless it is installed already.
fn get(folders: &ModelFolders, language: Language) -> Result<Installed> {
    let (name, package) = Package::recommended();
    if let Some(present) = folders.installed().into_iter().find(|model| model.name == name) {
        present.load()?;
        return Ok(present);
    }
    let by_hand = language.pick(
        format!("Download any .whl file from {} and run `kansosen model add FILE`", package.page),
        format!("{} から .whl ファイルをどれか一つ入手し、`kansosen model add ファイル名` を実行してください", package.page),
    );
    let pip = |words: &[&str]| {
        let mut process = Process::new(words[0]);
        process.args(&words[1..]).stdin(Stdio::null());
        process
    };
    let works =
        |words: &&[&str]| pip(words).arg("--version").output().is_ok_and(|it| it.status.success());
    let Some(words) = PIP_COMMANDS.into_iter().find(works) else {
        bail!("{} {by_hand}", language.pick("pip was not found.", "pip が見つかりません。"));
    };
    let folder = tempfile::tempdir().context("a temporary folder cannot be made")?;
    let mut download = pip(words);
    download
        .args(PIP_DOWNLOAD_ARGS.split(' '))
        .arg("--dest")
        .arg(folder.path())
        .arg(package.requirement);
    if std::io::stderr().is_terminal() {
        eprintln!(
            "{} {}",
            package.requirement,
            language.pick("is being downloaded…", "をダウンロードしています…")
        );
    }
    let done = download.output().context("pip cannot be run")?;
    match first_file(folder.path()) {
        Some(wheel) if done.status.success() => install(folders, &wheel, language),
        _ => {
            let said = String::from_utf8_lossy(&done.stderr);
            let cause = said.lines().find(|line| !line.trim().is_empty()).unwrap_or("").trim();
            let failed =
                language.pick("pip's download failed", "pip でのダウンロードに失敗しました");
            bail!("{failed} ({cause}). {by_hand}")
        }
    }
}

fn first_file(folder: &Path) -> Option<PathBuf> {
    Some(folder.read_dir().ok()?.next()?.ok()?.path())
}
