"""cshogi, ONNX Runtime and PyTorch as oracles. A missing one fails the run; nothing is skipped."""

import functools
import importlib.util
import json
import os
import random
import subprocess
from pathlib import Path

import cshogi
import pytest

from train import bridge

ENTERED = [
    "RB2K2GG/PPPPPP3/9/9/9/9/9/3pppppp/gg2k2ss b RB 1",
    "RB2K2GG/PPPPPPPPP/9/9/9/9/9/3pppppp/gg2k2ss w RB3P 1",
    "4K4/9/9/9/9/9/9/3pppppp/gg2k2br b 10Pr2p 1",
]


@functools.cache
def built():
    """The program and the bridge, built as for `cargo test`, which saves a release build."""
    return bridge.cargo_build("--lib", "--bins", "--tests")


def pytest_sessionstart():
    os.environ["KANSOSEN_BRIDGE"] = str(built()["kansosen_bridge"])


@pytest.fixture(scope="session")
def program():
    return str(built()["kansosen"])


@pytest.fixture(scope="session")
def positions():
    """Both colours, checks, full hands and entered kings."""
    rng, board, found = random.Random(1), cshogi.Board(), list(ENTERED)
    while len(found) < 400:
        moves = list(board.legal_moves)
        if not moves or board.move_number > 160:
            board.reset()
            continue
        found += [board.sfen()] if rng.random() < 0.4 else []
        captures = [move for move in moves if cshogi.move_cap(move)]
        board.push(rng.choice(captures if captures and rng.random() < 0.4 else moves))
    return found


@pytest.fixture(scope="session")
def kansosen(program, tmp_path_factory):
    """Runs the program, with ONNX Runtime's library from the Python package and no model."""
    package = Path(importlib.util.find_spec("onnxruntime").origin).parent
    library = next((package / "capi").glob("libonnxruntime.*"))
    usual = {"ORT_DYLIB_PATH": library, "KANSOSEN_MODELS": tmp_path_factory.mktemp("models")}

    def run(*arguments, text="", **variables):
        environment = os.environ | {name: str(it) for name, it in (usual | variables).items()}
        command = [program, *map(str, arguments)]
        return subprocess.run(command, input=text, capture_output=True, text=True, env=environment)

    return run


@pytest.fixture(scope="session")
def analyse(kansosen):
    def run(queries, **options):
        text = "\n".join(json.dumps(query | {"id": index}) for index, query in enumerate(queries))
        done = kansosen("analysis", *(f"--option={k}={v}" for k, v in options.items()), text=text)
        assert done.returncode == 0, done.stderr
        return sorted(map(json.loads, done.stdout.splitlines()), key=lambda answer: answer["id"])

    return run


@pytest.fixture(scope="session")
def evaluate(analyse):
    def run(positions, **options):
        queries = [{"position": sfen, "nodes": 0} for sfen in positions]
        return [answer["network"] for answer in analyse(queries, **options)]

    return run
