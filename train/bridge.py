"""The Rust encoder, solver and kernels. The library is built on first use."""

import ctypes
import functools
import json
import os
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from .files import InputError

ROOT = Path(__file__).resolve().parent.parent
BOARD_PLANES, FLAGS, EXTRA_PLANES, POLICY_CHANNELS, MATE_FEATURES = 62, 119, 20, 27, 32
PADDED_BOARD_PLANES = 64
# The budget of the search whose success the mate head predicts.
MATE_NODES = 5000

# Mirrors `Record` in bridge/src/record.rs. Moves index a policy laid out as [square][channel].
RECORD = np.dtype(
    [
        ("position", "u1", 32),
        ("winrate", "<f4"),
        ("result", "i1"),
        ("mate_plies", "u1"),
        ("mate_move", "<i2"),
        ("moves", "<i2", 20),
        ("visits", "<u2", 20),
    ]
)
Records = NDArray[np.void]


class Inputs(NamedTuple):
    """A batch's planes, with the channels last."""

    board: Tensor
    flags: Tensor
    extra: Tensor


class _Span(ctypes.Structure):
    _fields_ = (("address", ctypes.c_void_p), ("length", ctypes.c_size_t))


class Labelling(ctypes.Structure):
    """Mirrors `Labelling` in bridge/src/label/mod.rs."""

    _fields_ = (
        ("playouts", ctypes.c_uint64),
        ("seconds", ctypes.c_double),
        ("seed", ctypes.c_uint64),
    )


# Given a batch's planes, it fills in a row for each position: the policy, and then the value.
Evaluate = Callable[[Tensor, Tensor], None]
_Evaluate = ctypes.CFUNCTYPE(ctypes.c_bool, _Span, _Span)
_Reply = ctypes.CFUNCTYPE(None, ctypes.c_bool, ctypes.c_void_p, ctypes.c_size_t)


def cargo_build(*arguments: str) -> dict[str, Path]:
    """Run `cargo build`, and return the programs and libraries that it made, by their names."""
    command = ["cargo", "build", "--quiet", "--message-format=json", *arguments]
    output = subprocess.check_output(command, cwd=ROOT, text=True)
    return {
        made["target"]["name"]: Path(made["filenames"][0])
        for made in map(json.loads, output.splitlines())
        if "filenames" in made and not made["profile"]["test"]
    }


def build_release(package: str) -> Path:
    return cargo_build("--release", "-p", package)[package.replace("-", "_")]


@functools.cache
def _library() -> ctypes.CDLL:
    built = os.environ.get("KANSOSEN_BRIDGE") or build_release("kansosen-bridge")
    return ctypes.CDLL(str(built))


def _span(array: Tensor | NDArray[Any] | None) -> _Span:
    if array is None:
        return _Span(None, 0)
    if isinstance(array, Tensor):
        assert array.is_contiguous() and array.dtype == torch.float32 and array.is_cpu
        return _Span(array.data_ptr(), array.numel())
    assert array.flags.c_contiguous
    return _Span(array.ctypes.data, array.size)


def _ask(function: str, data: bytes, *arguments: object) -> bytes:
    replies: list[tuple[bool, bytes]] = []

    def receive(succeeded: bool, address: int, length: int) -> None:
        replies.append((succeeded, bytes((ctypes.c_char * length).from_address(address))))

    getattr(_library(), function)(_span(np.frombuffer(data, np.uint8)), *arguments, _Reply(receive))
    succeeded, reply = replies[0]
    if not succeeded:
        raise InputError(reply.decode())
    return reply


def pack(game: str) -> bytes:
    """The packed position that a USI `position` argument ends in."""
    return _ask("pack", game.encode())


def read_records(hcpe3: bytes, mate_nodes: int = MATE_NODES) -> Records:
    """The labelled positions of an hcpe3 file, each with the mate solver's verdict."""
    return np.frombuffer(_ask("read_records", hcpe3, ctypes.c_uint64(mate_nodes)), RECORD)


def read_positions(games: Sequence[str]) -> Records:
    """The positions that USI `position` arguments end in, with the solver's verdict alone."""
    text = "\n".join(games).encode()
    return np.frombuffer(_ask("read_positions", text, ctypes.c_uint64(MATE_NODES)), RECORD)


def label(
    teacher: Path, starts: Sequence[str], labelling: Labelling, evaluate: Evaluate | None
) -> bytes:
    """Labelled hcpe3 games. Without `evaluate`, the native backend runs the teacher."""
    failures: list[Exception] = []

    def tensor(span: _Span) -> Tensor:
        cells = (ctypes.c_float * span.length).from_address(span.address)
        return torch.frombuffer(cells, dtype=torch.float32)

    def run(planes: _Span, outputs: _Span) -> bool:
        assert evaluate
        try:
            evaluate(tensor(planes), tensor(outputs).view(-1, 81 * POLICY_CHANNELS + 1))
        except Exception as error:  # It cannot pass through Rust.
            failures.append(error)
        return not failures

    text = "\n".join([str(teacher), *starts]).encode()
    try:
        return _ask("label", text, labelling, _Evaluate(run) if evaluate else None)
    except InputError:
        if failures:
            raise failures[0] from None
        raise


def plane_weights(model: Path) -> Tensor:
    """How the planes that `Evaluate` is given add up to the graph's input, as [plane * channel]."""
    return torch.tensor(np.frombuffer(_ask("plane_weights", str(model).encode()), np.float32))


def _measure(function: str, model: Path, games: Sequence[str]) -> NDArray[np.float32]:
    """A row for each position that the USI `position` arguments end in."""
    reply = _ask(function, "\n".join([str(model), *games]).encode())
    if not games:
        raise InputError("there is no position")
    return np.frombuffer(reply, np.float32).reshape(len(games), -1)


def graph_inputs(model: Path, games: Sequence[str]) -> tuple[Tensor, Tensor]:
    """What any model's graph is given, as [position, channel, 9, 9]; and its legal moves."""
    rows = torch.tensor(_measure("graph_inputs", model, games))
    labels = 81 * POLICY_CHANNELS
    return rows[:, :-labels].view(len(games), -1, 9, 9), rows[:, -labels:] > 0


def trunks(model: Path, games: Sequence[str]) -> Tensor:
    """The map that our mate head reads, as [position, square, channel]."""
    return torch.tensor(_measure("trunks", model, games)).view(len(games), 81, -1)


class Judgements(NamedTuple):
    """What any model's graph says of each position, and the formations that calibration sees."""

    values: Tensor
    mates: Tensor
    formations: Tensor


def judge(model: Path, games: Sequence[str]) -> Judgements:
    rows = torch.tensor(_measure("judge", model, games))
    return Judgements(rows[:, 0], rows[:, 1], rows[:, 2:])


def formation_names() -> list[str]:
    return _ask("formation_names", b"").decode().split()


def encode(records: Records, pinned: bool = False) -> tuple[Inputs, Tensor]:
    """The inputs, and a mask to add to the policy's logits. Pinned memory reaches a GPU faster."""

    def empty(*shape: int) -> Tensor:
        return torch.empty(len(records), *shape, pin_memory=pinned)

    inputs = Inputs(empty(9, 9, PADDED_BOARD_PLANES), empty(FLAGS), empty(9, 9, EXTRA_PLANES))
    mask = empty(81 * POLICY_CHANNELS)
    _library().encode(_span(records), *map(_span, inputs), _span(mask))
    return inputs, mask


def mate_features(records: Records) -> Tensor:
    features = torch.empty(len(records), MATE_FEATURES)
    _library().mate_features(_span(records), _span(features))
    return features


def convolve(x: Tensor, weight: Tensor, bias: Tensor, skip: Tensor | None, relu: bool) -> Tensor:
    output = torch.empty(*x.shape[:3], len(bias))
    spans = map(_span, (weight, bias, x, skip))
    _library().convolve(*spans, ctypes.c_bool(relu), _span(output))
    return output


def weight_gradient(x: Tensor, gradient: Tensor) -> Tensor:
    output = torch.empty(9 * x.shape[3], gradient.shape[3])
    outputs = ctypes.c_size_t(gradient.shape[3])
    _library().weight_gradient(outputs, _span(x), _span(gradient), _span(output))
    return output
