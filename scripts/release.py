"""Builds the program and packs it with the model, ONNX Runtime, the manual and the licences."""

import argparse
import io
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
import urllib.request
import zipfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
FILES = [
    "README.md",
    "README.ja.md",
    "CHANGELOG.md",
    "LICENSE-MIT",
    "LICENSE-APACHE",
    "weights/README.md",
]
# The version that the tests run. DirectML's wheels stopped earlier.
RUNTIME, DIRECTML = "onnxruntime==1.32.0", "onnxruntime-directml==1.24.4"

# That wheel has DirectML.dll but not its licence, which is in the same version on NuGet.
DIRECTML_PACKAGE = "https://www.nuget.org/api/v2/package/Microsoft.AI.DirectML/1.15.4"


class Runtime(NamedTuple):
    """The PyPI wheel that holds a system's ONNX Runtime."""

    package: str
    platforms: list[str]
    # Patterns of files in the wheel, and what each is called beside the program.
    files: dict[str, str]


def runtime(target: str) -> Runtime:
    arch = target.split("-")[0]
    if "windows" in target:
        # The DirectML build works with any GPU.
        names = ["onnxruntime.dll", "DirectML.dll", "onnxruntime_providers_shared.dll"]
        return Runtime(DIRECTML, ["win_amd64"], {name: name for name in names})
    if "apple" in target:
        platform = f"macosx_14_0_{'arm64' if arch == 'aarch64' else arch}"
        return Runtime(RUNTIME, [platform], {r"libonnxruntime\..*dylib": "libonnxruntime.dylib"})
    platforms = [f"manylinux_2_{minor}_{arch}" for minor in (27, 28)]
    return Runtime(RUNTIME, platforms, {r"libonnxruntime\.so.*": "libonnxruntime.so"})


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], cwd=ROOT, encoding="utf-8")


def build(target: str | None) -> Path:
    flags = ["--message-format=json-render-diagnostics", *(["--target", target] if target else [])]
    messages = cargo("build", "--release", "-p", "kansosen", *flags).splitlines()
    programs = (json.loads(message).get("executable") for message in messages)
    return Path(next(program for program in programs if program))


def crate_notices(target: str) -> str:
    """The licences of the crates that are linked in, which they ask to be passed on."""
    tree = ["tree", "-p", "kansosen", "--edges=normal,no-proc-macro", "--prefix=none"]
    linked = {tuple(line.split()[:2]) for line in cargo(*tree, "--target", target).splitlines()}
    metadata = json.loads(cargo("metadata", "--format-version=1", "--filter-platform", target))
    users: dict[str, list[str]] = {}
    for crate in metadata["packages"]:
        if crate["source"] and (crate["name"], f"v{crate['version']}") in linked:
            files = sorted(Path(crate["manifest_path"]).parent.iterdir())
            files = [f for f in files if re.match("licen[cs]e|copying|notice", f.name, re.I)]
            texts = [file.read_text("utf-8", "replace") for file in files if file.is_file()]
            for text in texts or [f"By {', '.join(crate['authors'])}: {crate['repository']}"]:
                users.setdefault(text, []).append(f"{crate['name']} ({crate['license']})")
    return "\n".join(f"==== {', '.join(names)}\n\n{text}\n" for text, names in users.items())


def add_runtime(wanted: Runtime, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as downloads:
        command = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps"]
        command += ["--only-binary=:all:", "--python-version=3.12", f"--dest={downloads}"]
        command += [f"--platform={platform}" for platform in wanted.platforms]
        subprocess.run([*command, wanted.package], check=True)
        with zipfile.ZipFile(next(Path(downloads).glob("*.whl"))) as wheel:
            notices = {name: f"onnxruntime-{name}" for name in ("LICENSE", "ThirdPartyNotices.txt")}
            for pattern, name in (wanted.files | notices).items():
                found = [f for f in wheel.namelist() if re.fullmatch(pattern, Path(f).name)]
                if not found:
                    sys.exit(f"error: {wanted.package} has no {pattern}")
                (folder / name).write_bytes(wheel.read(found[0]))


def add_directml_licence(folder: Path) -> None:
    with urllib.request.urlopen(DIRECTML_PACKAGE, timeout=600) as response:
        package = zipfile.ZipFile(io.BytesIO(response.read()))
    for name in ("LICENSE.txt", "ThirdPartyNotices.txt"):
        (folder / f"DirectML-{name}").write_bytes(package.read(name))


def add_model(folder: Path) -> None:
    """This machine's build of the program fetches and checks it, whatever the archive's target."""
    environment = os.environ | {"KANSOSEN_MODELS": str(folder / "models")}
    subprocess.run([build(None), "model", "get"], env=environment, check=True)


def pack(target: str | None, out: Path) -> str:
    system = target or subprocess.check_output(["rustc", "--print=host-tuple"], text=True).strip()
    manifest = tomllib.loads((ROOT / "Cargo.toml").read_text("utf-8"))
    name = f"kansosen-{manifest['workspace']['package']['version']}-{system}"
    with tempfile.TemporaryDirectory() as staging:
        folder = Path(staging) / name
        shutil.copytree(ROOT / "docs", folder / "docs")
        shutil.copy(build(target), folder)
        for file in FILES:
            (folder / file).parent.mkdir(exist_ok=True)
            shutil.copy(ROOT / file, folder / file)
        (folder / "crates-LICENSES.txt").write_text(crate_notices(system), "utf-8")
        add_runtime(runtime(system), folder)
        if (folder / "DirectML.dll").exists():
            add_directml_licence(folder)
        add_model(folder)
        kind = "zip" if "windows" in system else "gztar"
        return shutil.make_archive(str(out / name), kind, staging, name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help="Rust targets [default: this machine's]")
    parser.add_argument("--out", type=Path, default=ROOT / "dist")
    args = parser.parse_args()
    try:
        for target in args.targets or [None]:
            print(pack(target, args.out.resolve()))
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
