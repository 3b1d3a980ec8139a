"""Writes dlshogi's hcpe3 format. Reading is the Rust side's job."""

import math
import struct
from dataclasses import dataclass, field

EVAL_SCALE = 756
DROP_ORDER = "PLNSBRG"
MOVE_LIMIT = 16


def _square(text: str) -> int:
    return 9 * (int(text[0]) - 1) + ord(text[1]) - ord("a")


def move16(usi: str) -> int:
    """A USI move in the 16-bit form that hcpe3 stores."""
    origin = 81 + DROP_ORDER.index(usi[0]) if usi[1] == "*" else _square(usi[:2])
    return _square(usi[2:4]) | origin << 7 | usi.endswith("+") << 14


@dataclass
class Game:
    """One game: a packed start position, then moves with or without a label."""

    start: bytes
    moves: list[bytes] = field(default_factory=list)
    labels: int = 0

    def skip(self, played: str) -> None:
        """Add a move whose position has no label."""
        self.moves.append(struct.pack("<HhH", move16(played), 0, 0))

    def label(self, played: str, winrate: float, visits: dict[str, int]) -> None:
        """Add a move, with the side to move's win rate and the candidates' visits."""
        winrate = min(max(winrate, 1e-4), 1 - 1e-4)
        score = round(EVAL_SCALE * math.log(winrate / (1 - winrate)))
        head = struct.pack("<HhH", move16(played), score, len(visits))
        rest = (struct.pack("<HH", move16(move), count) for move, count in visits.items())
        self.moves.append(head + b"".join(rest))
        self.labels += 1

    def to_bytes(self) -> bytes:
        """The record, as a draw by the move limit: these games are not played out."""
        return (
            self.start + struct.pack("<HBB", len(self.moves), MOVE_LIMIT, 0) + b"".join(self.moves)
        )
