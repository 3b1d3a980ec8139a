"""Reading plain or xz-compressed inputs, and writing outputs whole or not at all."""

import json
import lzma
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class InputError(Exception):
    """Something the user gave cannot be used; the message names it."""


def read_bytes(path: Path) -> bytes:
    """The file's content, decompressed if its name ends in `.xz`."""
    try:
        raw = path.read_bytes()
        return lzma.decompress(raw) if path.suffix == ".xz" else raw
    except (OSError, lzma.LZMAError) as error:
        raise InputError(f"{path}: {error}") from error


def read_games(path: Path) -> Iterator[str]:
    return (game for game, _ in read_games_and_results(path))


def read_games_and_results(path: Path) -> Iterator[tuple[str, str | None]]:
    """Each game of a file as the argument of USI's `position`, with its `result` if it has one.

    A line is such an argument already, bare USI moves, or JSON with `start` and `moves`.
    """
    text = read_bytes(path).decode("utf-8-sig", "replace")
    for number, line in enumerate(text.splitlines(), 1):
        line = " ".join(line.split()).removeprefix("position ")
        if line.startswith("{"):
            try:
                game = json.loads(line)
                start, moves = game["start"], game["moves"]
                moves = moves if isinstance(moves, str) else " ".join(moves)
            except (ValueError, KeyError, TypeError) as error:
                raise InputError(f"{path}:{number}: not a game: {error}") from error
            start = start if start == "startpos" else f"sfen {start}"
            yield f"{start} moves {moves}", game.get("result")
        elif line.startswith(("startpos", "sfen")):
            yield line, None
        elif line:
            yield f"startpos moves {line}", None


def split_game(game: str) -> tuple[str, list[str]]:
    """The start position and the moves of a `position` argument."""
    start, _, moves = game.partition(" moves")
    return start, moves.split()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary name that takes the place of `path` once the block has succeeded."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
