"""The three-headed ResNet. It has no batch norm, so its ONNX file is all that training needs."""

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


class Network(nn.Module):
    def __init__(self, blocks: int, channels: int) -> None:
        super().__init__()
        self.stem = Convolution(PADDED_BOARD_PLANES, channels)
        self.flags = _zeroed(nn.Linear(FLAGS, channels, bias=False))
        self.extra = _zeroed(nn.Linear(EXTRA_PLANES, channels, bias=False))
        self.trunk = nn.ModuleList(Convolution(channels, channels) for _ in range(2 * blocks))
        for second in self.convolutions()[2::2]:
            nn.init.zeros_(second.weight)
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
        """The stem, then two for each block."""
        return [module for module in self.modules() if isinstance(module, Convolution)]

    def forward(self, inputs: Inputs) -> Logits:
        extra = _pointwise(inputs.extra, self.extra.weight)
        x = self.stem(inputs.board, extra + self.flags(inputs.flags)[:, None, None])
        for first, second in zip(self.trunk[::2], self.trunk[1::2], strict=True):
            x = second(first(x), x)

        # One product for the three heads reads the trunk's output once.
        heads = torch.cat([self.policy.weight, self.value_map.weight, self.pooled_map.weight])
        maps = _pointwise(x, heads).flatten(1, 2)
        policy, value, pooled = torch.split(
            maps, [POLICY_CHANNELS, VALUE_CHANNELS, POOLED_CHANNELS], 2
        )
        value = torch.relu(value + self.value_map.bias).transpose(1, 2).flatten(1)
        pooled = torch.relu(pooled + self.pooled_map.bias)
        peaks = nn.functional.max_pool2d(
            pooled.view(-1, 9, 9, POOLED_CHANNELS).permute(0, 3, 1, 2), 9
        )
        pooled = torch.cat([pooled.mean(1), peaks.flatten(1)], 1)
        value = self.value(torch.relu(self.value_hidden(value) + self.value_pooled(pooled)))
        mate = self.mate(torch.relu(self.mate_hidden(pooled)))
        return Logits((policy + self.policy_bias).flatten(1), value[:, 0], mate[:, 0])
