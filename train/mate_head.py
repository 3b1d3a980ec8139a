"""Trains a mate head on the trunk of a model that has none, and writes it as a piece of ONNX."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from . import bridge
from .export import Graph, port
from .files import replacing

CHANNELS, HIDDEN, BATCH = 64, 64, 256
# Positions sent to the backend at a time.
CHUNK = 512


class MateHead(nn.Module):
    """A mate looks the same wherever the king stands, so the head pools over the board."""

    def __init__(self, trunk_channels: int) -> None:
        super().__init__()
        self.map = nn.Linear(trunk_channels, CHANNELS)
        self.hidden = nn.Linear(2 * CHANNELS, HIDDEN)
        self.output = nn.Linear(HIDDEN, 1)

    def forward(self, trunk: Tensor) -> Tensor:
        """Logits, from [position, square, channel]."""
        cells = self.map(trunk).relu()
        pooled = torch.cat([cells.mean(1), cells.max(1).values], 1)
        logits: Tensor = self.output(self.hidden(pooled).relu())[:, 0]
        return logits


def read_trunks(model: Path, games: Sequence[str]) -> Tensor:
    """In half precision: 41 KB a position."""
    trunks = torch.empty(len(games), *bridge.trunks(model, games[:1]).shape[1:], dtype=torch.half)
    for start in range(0, len(games), CHUNK):
        trunks[start : start + CHUNK] = bridge.trunks(model, games[start : start + CHUNK])
    return trunks


def fit(trunks: Tensor, mates: Tensor, epochs: int) -> MateHead:
    torch.manual_seed(0)
    spread, mean = torch.std_mean(trunks[:: 1 + len(trunks) // 2000].float(), (0, 1))
    head, spread = MateHead(trunks.shape[2]), spread + 0.05
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.05)
    orders = (torch.randperm(len(mates)) for _ in range(epochs))
    batches = [batch for order in orders for batch in torch.split(order, BATCH)]
    for batch, rate in zip(batches, np.linspace(0.004, 0, len(batches)), strict=True):
        # Standardising the weights costs far less than standardising the maps.
        weight = head.map.weight / spread
        standard = {"map.weight": weight, "map.bias": head.map.bias - weight @ mean}
        logits = torch.func.functional_call(head, standard, trunks[batch].float())
        optimiser.zero_grad()
        torch.autograd.backward(
            nn.functional.binary_cross_entropy_with_logits(logits, mates[batch].float())
        )
        optimiser.param_groups[0]["lr"] = rate
        optimiser.step()
    with torch.no_grad():
        head.map.weight /= spread
        head.map.bias.sub_(head.map.weight @ mean)
    return head


def export(head: MateHead, trunk: str, path: Path) -> None:
    """The file holds only what the head adds. Appended to the model's, it reads as one graph."""
    graph = Graph()

    def dense(x: str, name: str, layer: nn.Linear) -> str:
        return graph.layer("Gemm", x, f"mate.{name}", layer.weight, layer.bias)

    cells = graph.layer("Conv", trunk, "mate.map", head.map.weight[..., None, None], head.map.bias)
    pooled = graph.pool(graph.node("Relu", cells))
    hidden = graph.node("Relu", dense(pooled, "hidden", head.hidden))
    graph.node("Sigmoid", dense(hidden, "output", head.output), name="output_mate")
    added = onnx.GraphProto(
        node=graph.nodes, initializer=graph.weights, output=[port("output_mate", 1)]
    )
    with replacing(path) as partial:
        partial.write_bytes(onnx.ModelProto(graph=added).SerializeToString())


def trunk_name(model: Path) -> str:
    """The trunk's last map: the latest one that several convolutions read."""
    read = [node.input[0] for node in onnx.load(model).graph.node if node.op_type == "Conv"]
    return str([name for name in read if read.count(name) > 1][-1])


def train(model: Path, games: Sequence[str], epochs: int, target: Path) -> str:
    mates = torch.from_numpy(bridge.read_positions(games)["mate_plies"] > 0)
    export(fit(read_trunks(model, games), mates, epochs), trunk_name(model), target)
    return f"{len(games)} positions, {int(mates.sum())} mates; wrote {target}"
