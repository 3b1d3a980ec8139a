"""The teacher: the network in PyPI's `miniosl`, by Team GPS, run through ONNX Runtime."""

import importlib.util
import random
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import minioslcc as osl
import numpy as np
import onnx
import onnxruntime as ort
from numpy.typing import NDArray
from onnxruntime import quantization

from .files import InputError, replacing

Floats = NDArray[np.float32]


class Line:
    """A game in progress. The teacher's input includes the recent moves."""

    def __init__(self, game: str) -> None:
        try:
            record = osl.usi_record(game)
        except (ValueError, RuntimeError) as error:
            raise InputError(f"the teacher cannot replay `{game}`: {error}") from error
        self._start = osl.State(record.initial_state)
        self._moves = osl.MoveVector(record.moves)
        self.state = osl.State(self._start)
        for move in self._moves:
            self.state.make_move(move)

    def play(self, move: Any) -> None:
        self.state.make_move(move)
        self._moves.append(move)

    def planes(self) -> Floats:
        planes: Floats = self._start.export_features(self._moves)
        return planes


@dataclass
class Opinion:
    """What the teacher makes of a position, for the side to move."""

    moves: list[Any]
    logits: Floats
    winrate: float


class _Calibration(quantization.CalibrationDataReader):  # type: ignore[misc]
    """Positions of games that the float teacher plays against itself."""

    def __init__(self, teacher: "Teacher") -> None:
        rng = random.Random(0)
        lines = [Line("startpos") for _ in range(8)]
        self._batches: list[Floats] = []
        for ply in range(120):
            if ply % 4 == 0:
                self._batches.append(np.stack([line.planes() for line in lines]))
            for line, opinion in zip(lines, teacher.judge(lines), strict=True):
                if opinion.moves:
                    weights = np.exp(opinion.logits - opinion.logits.max()).tolist()
                    line.play(rng.choices(opinion.moves, weights)[0])

    def get_next(self) -> dict[str, Floats] | None:
        return {"input": self._batches.pop()} if self._batches else None


def original() -> Path:
    # Importing the package itself would pull in its plotting dependencies.
    spec = importlib.util.find_spec("miniosl")
    if spec is None or spec.origin is None:
        raise InputError("the teacher is missing: pip install miniosl==0.1.6")
    return Path(spec.origin).parent / "pretrained" / "eval.onnx"


def _quantise(target: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, replacing(target) as partial:
        trimmed = Path(folder) / "trimmed.onnx"
        onnx.utils.extract_model(str(original()), str(trimmed), ["input"], ["move", "value"])
        cpu = Path("/proc/cpuinfo")
        quantization.quantize_static(
            trimmed,
            partial,
            _Calibration(Teacher(trimmed)),
            quant_format=quantization.QuantFormat.QDQ,
            op_types_to_quantize=["Conv", "Relu"],
            per_channel=True,
            activation_type=quantization.QuantType.QUInt8,
            # Without VNNI, full-range products saturate.
            reduce_range=not (cpu.exists() and "vnni" in cpu.read_text()),
        )


class Teacher:
    def __init__(self, model: Path, provider: str = "CPUExecutionProvider") -> None:
        options = ort.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = ort.InferenceSession(str(model), options, providers=[provider])
        self.on_gpu = provider != "CPUExecutionProvider"
        self.batch_size = 512 if self.on_gpu else 8

    @staticmethod
    def fastest(work: Path) -> "Teacher":
        """On a GPU if ONNX Runtime has one; else in int8, cached in `work`."""
        if "CUDAExecutionProvider" in ort.get_available_providers():
            return Teacher(original(), "CUDAExecutionProvider")
        model = work / "teacher-int8.onnx"
        if not model.exists():
            _quantise(model)
        return Teacher(model)

    def judge(self, lines: Sequence[Line]) -> list[Opinion]:
        planes = np.stack([line.planes() for line in lines])
        logits, values = self._session.run(["move", "value"], {"input": planes})
        opinions = []
        for line, row, value in zip(lines, logits, values, strict=True):
            moves = list(line.state.genmove())
            legal = row[[move.policy_move_label for move in moves]]
            opinions.append(Opinion(moves, legal, (float(value[0]) + 1) / 2))
        return opinions
