"""Makes hcpe3 files of positions labelled by the teacher. The games are played in Rust."""

import itertools
import random
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import torch

from . import bridge
from .files import replacing, split_game
from .teacher import TorchTeacher

LONGEST_PLAYOUT = 110
HANDICAP_SHARE = 0.03
HANDICAPS = [
    f"sfen {back}/{second}/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1"
    for back, second in [
        ("lnsgkgsn1", "1r5b1"),
        ("lnsgkgsnl", "1r7"),
        ("lnsgkgsnl", "7b1"),
        ("lnsgkgsn1", "7b1"),
        ("lnsgkgsnl", "9"),
        ("1nsgkgsn1", "9"),
        ("2sgkgs2", "9"),
    ]
]
# A few times as many as the teacher's batch holds, so that the batch is mostly full.
STARTS_PER_FILE_ON_GPU, STARTS_PER_FILE_ON_CPU = 4096, 512

# The most labels to make, and the argument of USI's `position` at which they start.
Start = tuple[int, str]


@dataclass
class Plan:
    seconds: float
    threads: int
    # So many labels are the teacher's bare opinion. Any later ones are searched.
    bare_labels: int
    playouts: int


def continuations(seeds: Sequence[Sequence[str]], rng: random.Random) -> Iterator[Start]:
    """Endless starts at random plies of the seed games. Each file is used equally often."""
    while True:
        if rng.random() < HANDICAP_SHARE:
            yield LONGEST_PLAYOUT, rng.choice(HANDICAPS)
        elif seeds:
            start, moves = split_game(rng.choice(rng.choice(seeds)))
            prefix = moves[: rng.randint(min(8, len(moves)), len(moves))]
            yield rng.choice([16, 40, LONGEST_PLAYOUT]), " ".join([start, "moves", *prefix])
        else:
            yield 2 * LONGEST_PLAYOUT, "startpos"


class Labeller:
    def __init__(self, teacher: Path) -> None:
        self._teacher = teacher
        on_gpu = torch.cuda.is_available()
        self._evaluate = TorchTeacher(teacher, torch.device("cuda")) if on_gpu else None
        self._starts_per_file = STARTS_PER_FILE_ON_GPU if on_gpu else STARTS_PER_FILE_ON_CPU
        self._lock = threading.Lock()
        self._count = 0

    def games(self, starts: Sequence[Start], playouts: int, seconds: float) -> bytes:
        # The long games begin first, so that the last batches are still full.
        lines = [f"{labels} {game}" for labels, game in sorted(starts, reverse=True)]
        labelling = bridge.Labelling(playouts, seconds, random.getrandbits(64))
        return bridge.label(self._teacher, lines, labelling, self._evaluate)

    def run(
        self, starts: Iterator[Start], plan: Plan, folder: Path, read: Callable[[Path], int]
    ) -> None:
        """Write files until the starts or the time run out. `read` counts the labels of each."""
        started = time.monotonic()

        def work() -> None:
            while (left := started + plan.seconds - time.monotonic()) > 0:
                with self._lock:
                    some = list(itertools.islice(starts, self._starts_per_file))
                playouts = 1 if self._count < plan.bare_labels else plan.playouts
                games = self.games(some, playouts, left) if some else b""
                if not games:
                    return
                path = folder / f"{uuid.uuid4().hex[:12]}.hcpe3"
                with replacing(path) as partial:
                    partial.write_bytes(games)
                labels = read(path)
                with self._lock:
                    self._count += labels
                    rate = self._count / (time.monotonic() - started)
                    print(f"{path}: {labels} labels of {playouts} playouts, {rate:.0f}/s in all")

        with ThreadPoolExecutor(plan.threads) as pool:
            for job in [pool.submit(work) for _ in range(plan.threads)]:
                job.result()
