//! Installing models, and choosing among them. train/tests does the same with miniosl's wheel.

use std::io::Write;
use std::path::{Path, PathBuf};

use kansosen_nn::ModelFolders;
use tempfile::TempDir;

const EMBEDDED: &[u8] = include_bytes!("../../weights/kansosen.onnx");

/// Another file with the embedded network's graph: protobuf takes `extra` as a further field.
fn variant(folder: &TempDir, name: &str, extra: &str) -> PathBuf {
    let path = folder.path().join(name);
    std::fs::write(&path, [EMBEDDED, &[0x32, extra.len() as u8], extra.as_bytes()].concat())
        .unwrap();
    path
}

fn empty_models_folder() -> (TempDir, ModelFolders) {
    let folder = TempDir::new().unwrap();
    let models = ModelFolders::only(folder.path().join("models"));
    (folder, models)
}

#[test]
fn a_choice_is_the_best_a_name_or_a_path() {
    let (folder, models) = empty_models_folder();
    let name =
        |choice| models.open(choice, folder.path()).map(|model| model.profile().name.clone());
    assert_eq!(name("").unwrap(), "embedded");
    models.install(&variant(&folder, "小さい.onnx", "a")).unwrap();
    models.install(&variant(&folder, "Large.ONNX", "longer")).unwrap();
    variant(&folder, "loose.onnx", "");
    let choices = ["", "小さい", "large", "Embedded", "loose.onnx"];
    assert_eq!(
        choices.map(|it| name(it).unwrap()),
        ["Large", "小さい", "Large", "embedded", "loose"]
    );
    assert!(name("other").unwrap_err().to_string().contains("there is Large, 小さい, embedded"));
}

#[test]
fn a_damaged_installed_model_is_named_with_advice() {
    let (folder, models) = empty_models_folder();
    let error = || models.open("", folder.path()).err().unwrap().to_string();
    let path = models.install(&variant(&folder, "mine.onnx", "")).unwrap().path;
    assert_eq!(models.open("mine.onnx", Path::new("")).unwrap().path(), Some(&*path));
    let misnamed = path.with_file_name("miniosl.onnx");
    std::fs::rename(path, &misnamed).unwrap();
    assert!(error().contains("SHA-256") && error().contains("Delete it"), "{}", error());
    std::fs::write(misnamed, &EMBEDDED[..1000]).unwrap();
    assert!(
        error().contains("miniosl.onnx: not an ONNX file, or cut short. Delete"),
        "{}",
        error()
    );
}

#[test]
fn a_models_settings_come_with_it_and_no_other_file_is_replaced() {
    let (folder, models) = empty_models_folder();
    std::fs::write(folder.path().join("mine.onnx.ini"), "C_init=50").unwrap();
    let source = variant(&folder, "mine.onnx", "first");
    let installed = models.install(&source).unwrap();
    assert_eq!(models.install(&source).unwrap(), installed);
    assert_eq!(std::fs::read(installed.path.with_added_extension("ini")).unwrap(), b"C_init=50");
    let error = models.install(&variant(&folder, "mine.onnx", "second")).unwrap_err();
    assert!(error.to_string().contains("a different file has this name"), "{error}");
    assert!(std::fs::read(&installed.path).unwrap().ends_with(b"first"));
}

#[test]
fn a_wrong_file_installs_nothing_and_says_why() {
    let (folder, models) = empty_models_folder();
    let file = |name: &str, bytes: &[u8]| {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        folder.path().join(name)
    };
    let wheel = |inner: &str| {
        let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        archive.start_file(inner, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(b"not the model").unwrap();
        archive.finish().unwrap().into_inner()
    };
    let forged = wheel("miniosl/pretrained/eval.onnx");
    for (path, cause) in [
        (file("cut.onnx", &EMBEDDED[..100_000]), "cut short"),
        (file("empty.onnx", b""), "no graph"),
        (file("same.onnx", EMBEDDED), "always there"),
        (variant(&folder, "MiniOSL.onnx", ""), "SHA-256"),
        (file("forged.whl", &forged), "SHA-256"),
        (file("cut.whl", &forged[..60]), "cut short, or not a wheel"),
        (file("other.whl", &wheel("other/eval.onnx")), "no model that we know"),
        (Path::new("missing.onnx").into(), "missing.onnx"),
    ] {
        let error = models.install(&path).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(!models.paths()[0].exists());
}
