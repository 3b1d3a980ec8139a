"""The teacher on a GPU: its ONNX graph, run by PyTorch. On a CPU the native backend runs it."""

import importlib.util
from collections.abc import Callable
from pathlib import Path
from typing import Any

import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor
from torch.nn import functional

from . import bridge
from .files import InputError

OUTPUTS = ("move", "value")

# Each takes the node's attributes and then its inputs. They cover miniosl's networks, whose pools
# span the board and whose padding is the same on opposite sides.
OPERATORS: dict[str, Callable[..., Any]] = {
    "Add": lambda _, x, y: x + y,
    "AveragePool": lambda _, x: x.mean((2, 3), keepdim=True),
    "Concat": lambda given, *parts: torch.cat(parts, given["axis"]),
    "Constant": lambda given: numpy_helper.to_array(given["value"]).item(),
    "Conv": lambda given, x, weight, bias=None: functional.conv2d(
        x, weight, bias, padding=given["pads"][:2]
    ),
    "Flatten": lambda _, x: x.flatten(1),
    "Gemm": lambda _, *inputs: functional.linear(*inputs),
    "MaxPool": lambda _, x: x.amax((2, 3), keepdim=True),
    "Mul": lambda _, x, y: x * y,
    "Relu": lambda _, x: x.relu(),
    "Sigmoid": lambda _, x: x.sigmoid(),
    "Squeeze": lambda _, x, axis: x.squeeze(axis),
    "Tanh": lambda _, x: x.tanh(),
    "Unsqueeze": lambda _, x, axis: x.unsqueeze(axis),
}


def original() -> Path:
    """The network in PyPI's `miniosl`, by Team GPS."""
    # Importing the package itself would pull in its plotting dependencies.
    spec = importlib.util.find_spec("miniosl")
    if spec is None or spec.origin is None:
        raise InputError("there is no teacher: give --teacher, or pip install miniosl==0.1.6")
    return Path(spec.origin).parent / "pretrained" / "eval.onnx"


class TorchTeacher:
    """A `bridge.Evaluate`. Several threads may call it at once."""

    def __init__(self, path: Path, device: torch.device) -> None:
        weights = bridge.plane_weights(path)
        graph = onnx.load(path).graph
        outputs = {port.name for port in graph.output}
        if not outputs >= set(OUTPUTS) or any(n.op_type not in OPERATORS for n in graph.node):
            raise InputError(f"{path}: on a GPU, the teacher must be one of miniosl's networks")
        self._device = device
        self._input = graph.input[0].name
        channels = graph.input[0].type.tensor_type.shape.dim[1].dim_value
        self._mixing = self._moved(weights.view(-1, channels).T[..., None, None])
        self._weights = {
            it.name: self._moved(torch.tensor(numpy_helper.to_array(it)))
            for it in graph.initializer
        }
        # Each node that the outputs need, with the inputs that no later node reads.
        self._steps: list[tuple[onnx.NodeProto, dict[str, Any], set[str]]] = []
        needed = set(OUTPUTS)
        for node in reversed(graph.node):
            if node.output[0] in needed:
                given = {it.name: helper.get_attribute_value(it) for it in node.attribute}
                self._steps.insert(0, (node, given, set(node.input) - needed))
                needed.update(node.input)

    def _moved(self, x: Tensor) -> Tensor:
        x = x.to(self._device).to(torch.half if self._device.type == "cuda" else torch.float)
        return x.contiguous(memory_format=torch.channels_last) if x.dim() == 4 else x

    @torch.no_grad()
    def __call__(self, planes: Tensor, outputs: Tensor) -> None:
        planes = self._moved(planes.view(len(outputs), -1, 9, 9))
        values = self._weights | {self._input: functional.conv2d(planes, self._mixing)}
        for node, given, spent in self._steps:
            inputs = (values[name] for name in node.input)
            values[node.output[0]] = OPERATORS[node.op_type](given, *inputs)
            for name in spent:
                del values[name]
        policy, value = (values[name] for name in OUTPUTS)
        outputs.copy_(torch.cat([policy, value[:, :1]], 1).float())
