"""The training loop. It runs for a given time, and resumes from its checkpoint."""

import copy
import ctypes
import math
import sys
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from . import loss, ranks
from .data import Dataset
from .export import export
from .files import replacing
from .muon import Muon
from .network import Network

WARM_UP_STEPS = 100
CHECKPOINT_SECONDS = 60
# Per step, at the full rate and a batch of 512.
MUON_RATE, ADAM_RATE, WEIGHT_DECAY = 2e-4, 7e-4, 7e-5
AVERAGED_STEPS = 300
# Below this, a thread spends more on preparing the weights than it saves.
LEAST_SHARE_OF_A_BATCH = 128


@dataclass
class Plan:
    seconds: float
    # The share of the time over which the learning rate falls to zero.
    cooldown: float
    rate: float
    batch_size: int
    # How much of the value's target is the game's result rather than the label's score.
    result_share: float
    threads: int
    # When to save and stop, on the clock of `time.monotonic`, if the time is not yet spent.
    deadline: float = math.inf


def _batches(data: Dataset, plan: Plan, pool: Executor) -> Iterator[list[loss.Batch]]:
    """Each step's positions, encoded, in a part for each thread that is to take the gradient."""
    if not torch.cuda.is_available():
        parts = min(plan.threads, max(1, plan.batch_size // LEAST_SHARE_OF_A_BATCH))
        while True:
            yield list(pool.map(loss.prepare, np.array_split(data.take(plan.batch_size), parts)))
    # A GPU takes a batch whole, while the threads encode the following ones.
    coming: deque[Future[loss.Batch]] = deque()
    while True:
        while len(coming) <= plan.threads:
            coming.append(pool.submit(loss.prepare, data.take(plan.batch_size)))
        yield [coming.popleft().result()]


def _keep_freed_memory() -> None:
    """glibc otherwise returns each large tensor to the system, and faults it in again."""
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "mallopt"):
        trim_threshold, mmap_threshold, arena_max = -1, -3, -8
        libc.mallopt(arena_max, 1)
        libc.mallopt(trim_threshold, 1 << 30)
        libc.mallopt(mmap_threshold, 32 << 20)


class Trainer:
    """Writes `checkpoint.pt`, and the running average of the weights as `network.onnx`."""

    def __init__(self, network: Network, metadata: dict[str, str], work: Path) -> None:
        self._network = network.to("cuda" if torch.cuda.is_available() else "cpu")
        self._average = copy.deepcopy(network).requires_grad_(False)
        self._work = work
        self._muon = Muon(network.convolutions()[1:])
        matrices = [layer.weight for layer in network.convolutions()[1:]]
        others = [p for p in network.parameters() if all(p is not m for m in matrices)]
        self._adam = torch.optim.AdamW(others, betas=(0.9, 0.99), weight_decay=0.02, fused=True)
        self._samples = int(metadata.get("samples", 0))
        self._elapsed = 0.0

    def resume(self) -> None:
        saved = ranks.of_first(ranks.is_first() and torch.load(self._work / "checkpoint.pt", "cpu"))
        self._network.load_state_dict(saved["network"])
        self._adam.load_state_dict(saved["adam"])
        self._muon.momentum.copy_(saved["momentum"])
        self._elapsed = saved["elapsed"]

    def _save(self) -> None:
        state = {"network": self._network.state_dict(), "adam": self._adam.state_dict()}
        with replacing(self._work / "checkpoint.pt") as partial:
            torch.save(state | {"momentum": self._muon.momentum, "elapsed": self._elapsed}, partial)
        export(self._average, self._work / "network.onnx", {"samples": str(self._samples)})

    def _step(self, parts: list[loss.Batch], plan: Plan, rate: float, pool: Executor) -> Tensor:
        parameters = list(self._network.parameters())

        def backward(part: loss.Batch) -> tuple[Tensor, ...]:
            losses = loss.losses(self._network, part, plan.result_share) / len(parts)
            total = losses @ losses.new_tensor(loss.WEIGHTS)
            return losses.detach(), *torch.autograd.grad(total, parameters)

        # The kernels release the interpreter's lock, so threads share out the batch.
        found = pool.map(backward, parts) if len(parts) > 1 else [backward(parts[0])]
        losses, *gradients = (reduce(torch.add, it) for it in zip(*found, strict=True))
        ranks.average([losses, *gradients])
        if not losses.isfinite().all():
            raise FloatingPointError("training diverged; the last checkpoint is intact")
        for parameter, gradient in zip(parameters, gradients, strict=True):
            parameter.grad = gradient
        self._muon.step(MUON_RATE * rate, WEIGHT_DECAY * rate)
        self._adam.param_groups[0]["lr"] = ADAM_RATE * rate
        self._adam.step()
        for mean, now in zip(self._average.parameters(), self._network.parameters(), strict=True):
            mean.lerp_(now.detach(), max(1 / AVERAGED_STEPS, 1 - rate / plan.rate * 20))
        self._samples += plan.batch_size * ranks.count()
        return torch.as_tensor(losses).cpu()

    def _report(self, losses: list[Tensor], speed: float, positions: int) -> None:
        means = zip(loss.NAMES, torch.stack(losses).mean(0).tolist(), strict=True)
        print(
            f"{self._elapsed / 60:.1f} min, {self._samples} samples of "
            f"{positions} positions, {speed:.0f}/s:",
            *(f"{name} {mean:.4f}" for name, mean in means),
            flush=True,
        )

    def run(self, data: Dataset, plan: Plan) -> bool:
        """False if it stopped at the deadline, with time still to spend."""
        _keep_freed_memory()
        torch.set_num_threads(1)
        pool = ThreadPoolExecutor(plan.threads)
        batches = _batches(data, plan, pool)
        steps, recent, saved_at = 0, [], self._elapsed
        while self._elapsed < plan.seconds:
            started, steps = time.monotonic(), steps + 1
            cooled = (1 - self._elapsed / plan.seconds) / max(plan.cooldown, 1e-9)
            rate = plan.rate * min(1, cooled, steps / WARM_UP_STEPS)
            recent.append(self._step(next(batches), plan, rate, pool))
            # A suspension does not count.
            self._elapsed += ranks.of_first(min(time.monotonic() - started, 5))
            is_late = ranks.of_first(time.monotonic() >= plan.deadline)
            if is_late or self._elapsed >= min(saved_at + CHECKPOINT_SECONDS, plan.seconds):
                if ranks.is_first():
                    samples = len(recent) * plan.batch_size * ranks.count()
                    self._report(recent, samples / (self._elapsed - saved_at), len(data.records))
                    self._save()
                if is_late and self._elapsed < plan.seconds:
                    return False
                data.refresh()
                recent, saved_at = [], self._elapsed
        # A finished run leaves only its network, from which the next one starts afresh.
        if ranks.is_first():
            (self._work / "checkpoint.pt").unlink(missing_ok=True)
        return True
