"""Makes hcpe3 files of positions labelled by the teacher."""

import itertools
import random
import time
import uuid
from collections.abc import Iterator, Sequence
from pathlib import Path

import minioslcc as osl
import numpy as np

from . import bridge, hcpe3
from .files import replacing, split_game
from .teacher import Line, Opinion, Teacher

CANDIDATES = 16
LABELS_PER_FILE = 50_000
LONGEST_PLAYOUT = 110
HANDICAP_SHARE = 0.03
MARCH_SHARE = 0.04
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


def _visits(opinion: Opinion) -> dict[str, int]:
    top = np.argsort(-opinion.logits)[:CANDIDATES]
    shares = np.exp(opinion.logits[top] - opinion.logits[top[0]])
    return {
        opinion.moves[index].to_usi(): max(1, round(10_000 * share))
        for index, share in zip(top.tolist(), shares.tolist(), strict=True)
    }


class Playout:
    """Labels a position and up to `length - 1` that follow it, sampling the teacher's moves."""

    def __init__(self, game: str, length: int, rng: random.Random) -> None:
        self.line = Line(game)
        self.record = hcpe3.Game(bridge.pack(game))
        self._left = length
        self._rng = rng
        self._march = rng.random() < MARCH_SHARE
        self._patience = rng.choice([4, 8, 30])

    def _choose(self, opinion: Opinion) -> int:
        """The leader plays more loosely, which keeps games close and so informative."""
        if self._rng.random() < 0.01:
            return self._rng.randrange(len(opinion.moves))
        loose = self._rng.random() < 0.5 * opinion.winrate**2
        temperature = 2.2 if loose else 0.6 if opinion.winrate < 0.3 else 1.0
        logits = opinion.logits / temperature
        if self._march:  # Entering kings are too rare in ordinary play to be learned.
            for index, move in enumerate(opinion.moves):
                if move.ptype == osl.king:
                    forward = move.src.y - move.dst.y
                    logits[index] += 2.5 * (forward if move.color == osl.black else -forward)
        weights = np.exp(logits - logits.max()).tolist()
        return self._rng.choices(range(len(weights)), weights)[0]

    def step(self, opinion: Opinion) -> bool:
        """Record the opinion and move on. False when the playout is over."""
        if not opinion.moves:
            return False
        move = opinion.moves[self._choose(opinion)]
        self.record.label(move.to_usi(), opinion.winrate, _visits(opinion))
        self.line.play(move)
        self._left -= 1
        self._patience -= abs(opinion.winrate - 0.5) > 0.48
        return self._left > 0 and self._patience > 0


def continuations(seeds: Sequence[Sequence[str]], rng: random.Random) -> Iterator[Playout]:
    """Endless playouts from random plies of the seed games. Each file is used equally often."""
    while True:
        if rng.random() < HANDICAP_SHARE:
            yield Playout(rng.choice(HANDICAPS), LONGEST_PLAYOUT, rng)
        elif seeds:
            start, moves = split_game(rng.choice(rng.choice(seeds)))
            prefix = moves[: rng.randint(min(8, len(moves)), len(moves))]
            length = rng.choice([16, 40, LONGEST_PLAYOUT])
            yield Playout(" ".join([start, "moves", *prefix]), length, rng)
        else:
            yield Playout("startpos", 2 * LONGEST_PLAYOUT, rng)


def _finished(teacher: Teacher, playouts: Iterator[Playout]) -> Iterator[hcpe3.Game]:
    active: list[Playout] = []
    while active := active + list(itertools.islice(playouts, teacher.batch_size - len(active))):
        opinions = teacher.judge([playout.line for playout in active])
        going = [playout.step(opinion) for playout, opinion in zip(active, opinions, strict=True)]
        yield from (playout.record for playout, on in zip(active, going, strict=True) if not on)
        active = list(itertools.compress(active, going))


def _write(teacher: Teacher, playouts: Iterator[Playout], folder: Path, seconds: float) -> None:
    """Write new files into `folder` until the playouts or the time run out."""
    deadline = time.monotonic() + seconds
    games = itertools.takewhile(lambda _: time.monotonic() < deadline, _finished(teacher, playouts))
    while True:
        started, labels, content = time.monotonic(), 0, bytearray()
        for game in games:
            labels += game.labels
            content += game.to_bytes()
            if labels >= LABELS_PER_FILE:
                break
        if not labels:
            return
        path = folder / f"{uuid.uuid4().hex[:12]}.hcpe3"
        with replacing(path) as partial:
            partial.write_bytes(content)
        print(f"{path}: {labels} labels, {labels / (time.monotonic() - started):.0f}/s", flush=True)


def prepare(work: Path) -> bool:
    """Make the teacher ready before several processes use it. True if it runs on a GPU."""
    bridge.pack("startpos")
    return Teacher.fastest(work).on_gpu


def run(
    seeds: Sequence[Sequence[str]], leaves: Sequence[str] | None, work: Path, seconds: float
) -> None:
    """Label the given leaves, or else continuations of the seeds."""
    rng = random.Random()
    playouts = continuations(seeds, rng) if leaves is None else (Playout(g, 1, rng) for g in leaves)
    _write(Teacher.fastest(work), playouts, work / "labels", seconds)
