"""Writes a network as ONNX with dlshogi's interface, plus `input3` and `output_mate`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper
from torch import Tensor, nn

from .bridge import BOARD_PLANES, EXTRA_PLANES, FLAGS, POLICY_CHANNELS
from .convolution import Convolution
from .files import replacing
from .network import Bottleneck, Network

FORMAT = 1


class Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[onnx.TensorProto] = []

    def node(self, operator: str, *inputs: str, name: str = "", **attributes: Any) -> str:
        name = name or f"{operator.lower()}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def weight(self, name: str, tensor: Tensor) -> str:
        self.weights.append(numpy_helper.from_array(tensor.detach().cpu().numpy(), name))
        return name

    def layer(self, operator: str, x: str, name: str, weight: Tensor, bias: Tensor | None) -> str:
        """Weights are named as in `Network`, which is how `restore` finds them."""
        inputs = [x, self.weight(f"{name}.weight", weight)]
        inputs += [] if bias is None else [self.weight(f"{name}.bias", bias)]
        if operator == "Gemm":
            return self.node(operator, *inputs, transB=1)
        return self.node(operator, *inputs, pads=[weight.shape[3] // 2] * 4)

    def pool(self, x: str) -> str:
        """Each channel's mean over the board, then each one's maximum."""
        pools = ("GlobalAveragePool", "GlobalMaxPool")
        return self.node("Concat", *(self.node("Flatten", self.node(p, x)) for p in pools), axis=1)


def port(name: str, *shape: int) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["batch", *shape])


def export(network: Network, path: Path, metadata: Mapping[str, str]) -> None:
    graph = Graph()
    node = graph.node
    linear = {name: m for name, m in network.named_modules() if isinstance(m, nn.Linear)}

    def pointwise(x: str, name: str) -> str:
        return graph.layer("Conv", x, name, linear[name].weight[..., None, None], linear[name].bias)

    def dense(x: str, name: str) -> str:
        return graph.layer("Gemm", x, name, linear[name].weight, linear[name].bias)

    def residual_blocks(x: str, name: str, layers: nn.ModuleList) -> str:
        skip = x
        for index, layer in enumerate(layers):
            assert isinstance(layer, Convolution)
            x = graph.layer("Conv", x, f"{name}.{index}", layer.standard_weight(), layer.bias)
            if index % 2:
                x = skip = node("Relu", node("Add", x, skip))
            else:
                x = node("Relu", x)
        return x

    def pooling(x: str, name: str) -> str:
        overall = graph.pool(node("Relu", pointwise(x, f"{name}.overall")))
        axes = node("Constant", value=numpy_helper.from_array(np.array([2, 3], np.int64)))
        spread = node("Unsqueeze", dense(overall, f"{name}.spread"), axes)
        return node("Relu", node("Add", pointwise(x, f"{name}.local"), spread))

    stem = network.stem
    x = graph.layer("Conv", "input1", "stem", stem.standard_weight()[:, :BOARD_PLANES], stem.bias)
    x = node("Add", x, pointwise("input2", "flags"))
    x = node("Relu", node("Add", x, pointwise("input3", "extra")))
    x = residual_blocks(x, "trunk", network.trunk)
    for index, block in enumerate(network.nested):
        name = f"nested.{index}"
        if isinstance(block, Bottleneck):
            y = node("Relu", pointwise(x, f"{name}.down"))
            y = residual_blocks(y, f"{name}.inner", block.inner)
        else:
            y = pooling(x, name)
        x = node("Relu", node("Add", pointwise(y, f"{name}.up"), x))

    bias = graph.weight("policy_bias", network.policy_bias.T.flatten())
    node("Add", node("Flatten", pointwise(x, "policy")), bias, name="output_policy")
    pooled = graph.pool(node("Relu", pointwise(x, "pooled_map")))
    value = dense(node("Flatten", node("Relu", pointwise(x, "value_map"))), "value_hidden")
    value = node("Relu", node("Add", value, dense(pooled, "value_pooled")))
    node("Sigmoid", dense(value, "value"), name="output_value")
    node("Sigmoid", dense(node("Relu", dense(pooled, "mate_hidden")), "mate"), name="output_mate")

    planes = {"input1": BOARD_PLANES, "input2": FLAGS, "input3": EXTRA_PLANES}
    sizes = {"output_policy": 81 * POLICY_CHANNELS, "output_value": 1, "output_mate": 1}
    inputs = [port(name, count, 9, 9) for name, count in planes.items()]
    outputs = [port(name, size) for name, size in sizes.items()]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "kansosen", inputs, outputs, graph.weights),
        opset_imports=[helper.make_opsetid("", 17)],
        ir_version=8,
    )
    helper.set_model_props(model, {**metadata, "kansosen_format": str(FORMAT)})
    onnx.checker.check_model(model)
    with replacing(path) as partial:
        partial.write_bytes(model.SerializeToString())
