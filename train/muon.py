"""Muon (Jordan et al., 2024), taken in the coordinates where each layer's input is white.

Muon makes its momentum matrix orthogonal before each step. The network has no batch norm, so a
layer's inputs have a large mean and are strongly correlated, across channels and across
neighbouring squares. Stepping as if they were centred and decorrelated gives what the batch norm
would have given, and more, at no cost in the forward pass.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from . import ranks
from .convolution import Convolution

MOMENTUM = 0.95
DAMPING = 0.1
# The inputs are measured on this many positions, once in so many steps.
SAMPLE, REFRESH_STEPS = 64, 25


def _orthogonal(x: Tensor) -> Tensor:
    """Newton-Schulz iteration on a stack of tall matrices; singular values end near 1."""
    x = x / (x.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(5):
        gram = x.mT @ x
        x = torch.baddbmm(
            x, x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), beta=3.4445
        )
    return x


def _whitener(samples: Tensor) -> Tensor:
    """A damped inverse square root of the rows' covariance, which keeps their total variance."""
    variances, axes = torch.linalg.eigh(samples.T @ samples)
    variances = variances.clamp(min=0) / variances.mean().clamp(min=1e-12)
    scales = (variances + DAMPING).rsqrt()
    whitener: Tensor = (
        axes * (scales / (variances * scales**2).mean().clamp(min=1e-2).sqrt()) @ axes.T
    )
    return whitener


class Muon:
    """Steps the weights of convolutions of one shape, and keeps their mean outputs in place."""

    def __init__(self, layers: Sequence[Convolution]) -> None:
        self._layers = layers
        self.momentum = torch.stack([torch.zeros_like(layer.weight) for layer in layers])
        self._steps = 0
        self._inputs: dict[nn.Module, Tensor] = {}
        for layer in layers:
            layer.register_forward_pre_hook(self._observe)

    def _observe(self, layer: nn.Module, arguments: tuple[Tensor, ...]) -> None:
        if self._steps % REFRESH_STEPS == 0:
            self._inputs[layer] = arguments[0][:SAMPLE].detach().float().clone()

    def _measure(self) -> None:
        means, channels, taps = [], [], []
        for x in (self._inputs.pop(layer) for layer in self._layers):
            padded = nn.functional.pad(x.mean(0), (0, 0, 1, 1, 1, 1))
            means.append(padded.unfold(0, 9, 1).unfold(1, 9, 1).mean((3, 4)).flatten())
            x = x - x.mean((0, 1, 2))
            channels.append(_whitener(x.flatten(0, 2)))
            taps.append(_whitener(x[:8].unfold(1, 3, 1).unfold(2, 3, 1).reshape(-1, 9)))
        self._means, self._channels, self._taps = map(torch.stack, (means, channels, taps))
        # Every process must take the same step.
        ranks.average([self._means, self._channels, self._taps])

    def _whiten(self, x: Tensor) -> Tensor:
        mixed = (self._taps @ x.view(len(x), 9, -1)).view(len(x), 9, -1, x.shape[2])
        return (self._channels[:, None] @ mixed).view_as(x)

    @torch.no_grad()
    def step(self, rate: float, decay: float) -> None:
        """`rate` is the root mean square of a step, in the white coordinates."""
        if self._steps % REFRESH_STEPS == 0:
            self._measure()
        self._steps += 1
        weights, biases = zip(*((layer.weight, layer.bias) for layer in self._layers), strict=True)
        gradients, to_biases = (torch.stack([p.grad for p in ps]) for ps in (weights, biases))
        gradients -= self._means[:, :, None] * to_biases[:, None]
        self.momentum.lerp_(gradients, 1 - MOMENTUM)
        steps = self._whiten(_orthogonal(self._whiten(gradients.lerp_(self.momentum, MOMENTUM))))
        for weight, bias, mean, step in zip(weights, biases, self._means, steps, strict=True):
            change = rate * len(step) ** 0.5 * step + decay * weight
            weight -= change
            bias += mean @ change
