"""Builds the program and packs it with ONNX Runtime, the manual and the licences.

python scripts/release.py [TARGET ...]
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
TEXTS = ["README.md", "README.ja.md", "LICENSE-MIT", "LICENSE-APACHE", "weights/README.md"]


class Runtime(NamedTuple):
    """The PyPI wheel that holds a system's ONNX Runtime."""

    package: str
    platforms: list[str]
    # Patterns of files in the wheel, and what each is called beside the program.
    files: dict[str, str]


def runtime(target: str) -> Runtime:
    arch = target.split("-")[0]
    if "windows" in target:
        # The DirectML build works with any GPU, with nothing more to install.
        names = ["onnxruntime.dll", "DirectML.dll", "onnxruntime_providers_shared.dll"]
        return Runtime("onnxruntime-directml", ["win_amd64"], {name: name for name in names})
    if "apple" in target:
        platform = f"macosx_14_0_{'arm64' if arch == 'aarch64' else arch}"
        return Runtime(
            "onnxruntime", [platform], {r"libonnxruntime\..*dylib": "libonnxruntime.dylib"}
        )
    platforms = [f"manylinux_2_{minor}_{arch}" for minor in (27, 28)]
    return Runtime("onnxruntime", platforms, {r"libonnxruntime\.so.*": "libonnxruntime.so"})


def build(target: str | None) -> Path:
    command = ["cargo", "build", "--release", "--locked", "-p", "kansosen"]
    command += [
        "--message-format=json-render-diagnostics",
        *(["--target", target] if target else []),
    ]
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True)
    programs = (json.loads(line).get("executable") for line in done.stdout.splitlines())
    return Path(next(program for program in programs if program))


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


def pack(target: str | None, out: Path) -> str:
    system = target or subprocess.check_output(["rustc", "--print=host-tuple"], text=True).strip()
    version = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]["version"]
    name = f"kansosen-{version}-{system}"
    with tempfile.TemporaryDirectory() as staging:
        folder = Path(staging) / name
        (folder / "weights").mkdir(parents=True)
        shutil.copy(build(target), folder)
        shutil.copytree(ROOT / "docs", folder / "docs")
        for text in TEXTS:
            shutil.copy(ROOT / text, folder / text)
        add_runtime(runtime(system), folder)
        kind = "zip" if "windows" in system else "gztar"
        return shutil.make_archive(str(out / name), kind, staging, name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help="Rust targets [default: this machine's]")
    parser.add_argument("--out", type=Path, default=ROOT / "dist")
    args = parser.parse_args()
    for target in args.targets or [None]:
        print(pack(target, args.out.resolve()))


if __name__ == "__main__":
    main()
