"""The 3x3 convolution of the trunk. On a CPU it runs on the engine's Winograd kernels."""

from typing import Any

import torch
from torch import Tensor, nn

from . import bridge


class _Winograd(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor, skip: Tensor | None) -> Tensor:
        x, skip = x.contiguous(), None if skip is None else skip.contiguous()
        y = bridge.convolve(x, weight, bias, skip, relu=True)
        ctx.save_for_backward(x, weight, y)
        return y

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        x, weight, y = ctx.saved_tensors
        gradient = torch.ops.aten.threshold_backward(gradients[0], y, 0).contiguous()
        to_x = None
        if ctx.needs_input_grad[0]:
            turned = weight.view(9, x.shape[3], -1).flip(0).transpose(1, 2).contiguous()
            to_x = bridge.convolve(gradient, turned, torch.zeros(x.shape[3]), None, relu=False)
        to_bias = gradient.view(len(gradient), -1).sum(0).view(81, -1).sum(0)
        to_skip = gradient if ctx.needs_input_grad[3] else None
        return to_x, bridge.weight_gradient(x, gradient), to_bias, to_skip


class Convolution(nn.Module):
    """`relu(conv(x) + bias + skip)` on [batch, file, rank, channel] maps."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        # [tap * input, output], which is both the kernels' layout and a matrix for Muon.
        self.weight = nn.Parameter(torch.randn(9 * inputs, outputs) * (1 / (9 * inputs)) ** 0.5)
        self.bias = nn.Parameter(torch.zeros(outputs))

    def standard_weight(self) -> Tensor:
        """A view of the weights as [output, input, 3, 3]."""
        return self.weight.view(3, 3, -1, len(self.bias)).permute(3, 2, 0, 1)

    def plain(self, x: Tensor, skip: Tensor | None = None) -> Tensor:
        y = nn.functional.conv2d(
            x.permute(0, 3, 1, 2), self.standard_weight(), self.bias, padding=1
        )
        y = y.permute(0, 2, 3, 1)
        return torch.relu(y if skip is None else y + skip)

    def forward(self, x: Tensor, skip: Tensor | None = None) -> Tensor:
        if not x.is_cpu or len(self.bias) % 32:
            return self.plain(x, skip)
        y: Tensor = _Winograd.apply(x, self.weight, self.bias, skip)  # type: ignore[no-untyped-call]
        return y
