"""Reads an ONNX file back into a `Network`: one of ours, or a small dlshogi-style ResNet."""

from pathlib import Path

import onnx
import torch
from google.protobuf.message import DecodeError
from onnx import numpy_helper
from torch import Tensor

from .bridge import POLICY_CHANNELS
from .export import FORMAT
from .files import InputError, read_bytes
from .network import Network


def _name_foreign(graph: onnx.GraphProto, weights: dict[str, Tensor]) -> dict[str, Tensor]:
    """Our names for a ReLU ResNet whose only unfolded batch norm follows the stem."""

    def layers(operator: str) -> list[tuple[str, list[Tensor]]]:
        nodes = (node for node in graph.node if node.op_type == operator)
        return [(n.input[0], [weights[i] for i in n.input if i in weights]) for n in nodes]

    def convolutions(source: str | None, size: int) -> list[list[Tensor]]:
        found = ((x if x.startswith("input") else None, w) for x, w in layers("Conv"))
        return [w for x, w in found if x == source and w[0].shape[3] == size]

    ((_, (scale, shift, mean, variance)),) = layers("BatchNormalization")
    scale = scale / (variance + 1e-5).sqrt()
    ((wide,),), ((point,),) = convolutions("input1", 3), convolutions("input1", 1)
    ((flags,),) = convolutions("input2", 1)
    wide[:, :, 1:2, 1:2] += point
    value_map, policy = sorted(convolutions(None, 1), key=lambda w: len(w[0]) == POLICY_CHANNELS)
    (_, value_hidden), (_, value) = layers("Gemm")
    ((policy_bias,),) = [w for _, w in layers("Add") if w]
    named = {f"trunk.{index}": w for index, w in enumerate(convolutions(None, 3))} | {
        "stem": [wide * scale[:, None, None, None], shift - mean * scale],
        "flags": [flags * scale[:, None, None, None]],
        "policy": policy,
        "value_map": value_map,
        "value_hidden": value_hidden,
        "value": value,
    }
    return {"policy_bias": policy_bias} | {
        f"{name}.{part}": tensor
        for name, tensors in named.items()
        for part, tensor in zip(("weight", "bias"), tensors, strict=False)
    }


@torch.no_grad()
def _build(weights: dict[str, Tensor], blocks: int) -> Network:
    stored = sum(name.startswith("trunk") and name.endswith("bias") for name in weights) // 2
    stored += sum(name.endswith("down.bias") for name in weights)
    narrow = len(weights.get("nested.0.down.bias", ()))
    network = Network(max(stored, blocks), len(weights["stem.bias"]), narrow)
    for name, tensor in weights.items():
        target: Tensor = network.get_parameter(name)
        if name == "policy_bias":
            tensor = tensor.view(POLICY_CHANNELS, 81).T
        elif tensor.shape[2:] == (3, 3):
            target = target.view(3, 3, -1, len(tensor)).permute(3, 2, 0, 1)
        elif tensor.dim() == 4:
            tensor = tensor.flatten(1)
        if name in ("stem.weight", "flags.weight"):  # Planes that the file lacks get no weight.
            target = target.zero_()[:, : tensor.shape[1]]
        target.copy_(tensor)
    return network


def restore(path: Path, blocks: int = 0) -> tuple[Network, dict[str, str]]:
    """The network and its metadata. Blocks added to reach `blocks` start as the identity."""
    try:
        model = onnx.load_from_string(read_bytes(path))
        metadata = {entry.key: entry.value for entry in model.metadata_props}
        weights = {t.name: torch.tensor(numpy_helper.to_array(t)) for t in model.graph.initializer}
        if "kansosen_format" not in metadata:
            weights = _name_foreign(model.graph, weights)
        elif int(metadata["kansosen_format"]) > FORMAT:
            raise InputError(f"{path}: its format needs a newer Kansosen")
        return _build(weights, blocks), metadata
    except (DecodeError, KeyError, ValueError, RuntimeError, AttributeError) as error:
        raise InputError(f"{path}: not a network that training can continue ({error})") from error
