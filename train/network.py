"""The three-headed network. It has no batch norm, so its ONNX file is all that training needs."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from .bridge import EXTRA_PLANES, FLAGS, PADDED_BOARD_PLANES, POLICY_CHANNELS, Inputs
from .convolution import Convolution

VALUE_CHANNELS, POOLED_CHANNELS, HIDDEN = 8, 32, 64


class Logits(NamedTuple):
    policy: Tensor  # [batch, square * channel]
    value: Tensor
    mate: Tensor


def _zeroed(layer: nn.Linear) -> nn.Linear:
    """A layer that changes nothing until it is trained, so it can join a trained network."""
    nn.init.zeros_(layer.weight)
    return layer


def _pointwise(x: Tensor, weight: Tensor) -> Tensor:
    """`x @ weight.T` on a map. As a convolution it is several times faster on AMD processors."""
    return nn.functional.conv2d(x.permute(0, 3, 1, 2), weight[..., None, None]).permute(0, 2, 3, 1)


def _pool(x: Tensor) -> Tensor:
    """Each channel's mean over the board, then each one's maximum."""
    peaks = nn.functional.max_pool2d(x.permute(0, 3, 1, 2), 9)
    return torch.cat([x.mean((1, 2)), peaks.flatten(1)], 1)


class Bottleneck(nn.Module):
    """Two residual blocks on a few channels, inside a residual block on them all."""

    def __init__(self, channels: int, narrow: int) -> None:
        super().__init__()
        self.down = nn.Linear(channels, narrow)
        self.inner = nn.ModuleList(Convolution(narrow, narrow) for _ in range(4))
        self.up = _zeroed(nn.Linear(narrow, channels, bias=False))

    def forward(self, x: Tensor) -> Tensor:
        y = torch.relu(_pointwise(x, self.down.weight) + self.down.bias)
        for first, second in zip(self.inner[::2], self.inner[1::2], strict=True):
            y = second(first(y), y)
        return torch.relu(x + _pointwise(y, self.up.weight))


class Pooling(nn.Module):
    """Tells each square what is going on over the whole board."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.local = nn.Linear(channels, channels)
        self.overall = nn.Linear(channels, channels)
        self.spread = nn.Linear(2 * channels, channels)
        self.up = _zeroed(nn.Linear(channels, channels, bias=False))

    def forward(self, x: Tensor) -> Tensor:
        overall = _pool(torch.relu(_pointwise(x, self.overall.weight) + self.overall.bias))
        local = _pointwise(x, self.local.weight) + self.local.bias
        y = torch.relu(local + self.spread(overall)[:, None, None])
        return torch.relu(x + _pointwise(y, self.up.weight))


class Network(nn.Module):
    """A ResNet; or with `narrow`, bottlenecks that wide and a pooling block after every second."""

    def __init__(self, blocks: int, channels: int, narrow: int = 0) -> None:
        super().__init__()
        self.stem = Convolution(PADDED_BOARD_PLANES, channels)
        self.flags = _zeroed(nn.Linear(FLAGS, channels, bias=False))
        self.extra = _zeroed(nn.Linear(EXTRA_PLANES, channels, bias=False))
        plain, nested = (0, blocks) if narrow else (blocks, 0)
        self.trunk = nn.ModuleList(Convolution(channels, channels) for _ in range(2 * plain))
        for second in self.convolutions()[2::2]:
            nn.init.zeros_(second.weight)
        self.nested = nn.ModuleList()
        for index in range(nested):
            self.nested.append(Bottleneck(channels, narrow))
            if index % 2:
                self.nested.append(Pooling(channels))
        self.policy = nn.Linear(channels, POLICY_CHANNELS, bias=False)
        self.policy_bias = nn.Parameter(torch.zeros(81, POLICY_CHANNELS))
        self.value_map = nn.Linear(channels, VALUE_CHANNELS)
        self.value_hidden = nn.Linear(VALUE_CHANNELS * 81, HIDDEN)
        self.value = nn.Linear(HIDDEN, 1)
        # A mate looks the same wherever the king stands, so its head pools over the board.
        self.pooled_map = nn.Linear(channels, POOLED_CHANNELS)
        self.value_pooled = _zeroed(nn.Linear(2 * POOLED_CHANNELS, HIDDEN, bias=False))
        self.mate_hidden = nn.Linear(2 * POOLED_CHANNELS, HIDDEN)
        self.mate = _zeroed(nn.Linear(HIDDEN, 1))
        nn.init.constant_(self.mate.bias, -3.0)

    def convolutions(self) -> list[Convolution]:
        """The stem, then the 3x3 convolutions of the blocks, which all have one shape."""
        return [module for module in self.modules() if isinstance(module, Convolution)]

    def forward(self, inputs: Inputs) -> Logits:
        extra = _pointwise(inputs.extra, self.extra.weight)
        x = self.stem(inputs.board, extra + self.flags(inputs.flags)[:, None, None])
        for first, second in zip(self.trunk[::2], self.trunk[1::2], strict=True):
            x = second(first(x), x)
        for block in self.nested:
            x = block(x)

        # One product for the three heads reads the trunk's output once.
        heads = torch.cat([self.policy.weight, self.value_map.weight, self.pooled_map.weight])
        maps = _pointwise(x, heads).flatten(1, 2)
        policy, value, pooled = torch.split(
            maps, [POLICY_CHANNELS, VALUE_CHANNELS, POOLED_CHANNELS], 2
        )
        value = torch.relu(value + self.value_map.bias).transpose(1, 2).flatten(1)
        pooled = _pool(torch.relu(pooled + self.pooled_map.bias).view(-1, 9, 9, POOLED_CHANNELS))
        value = self.value(torch.relu(self.value_hidden(value) + self.value_pooled(pooled)))
        mate = self.mate(torch.relu(self.mate_hidden(pooled)))
        return Logits((policy + self.policy_bias).flatten(1), value[:, 0], mate[:, 0])
