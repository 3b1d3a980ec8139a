"""Measures a network on games and on search leaves that it was not trained on."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from . import bridge, hcpe3
from .bridge import Records
from .files import InputError, read_games, read_games_and_results, split_game
from .loss import predict, prepare
from .network import Network

FIRST_PLY = 20


@torch.no_grad()
def outputs(network: Network, records: Records) -> tuple[Tensor, Tensor, Tensor]:
    """For each record: the top move, the chance of winning and the chance of mate."""
    parts = []
    for start in range(0, len(records), 256):
        logits = predict(network, prepare(records[start : start + 256].copy()))
        parts.append((logits.policy.argmax(1), logits.value.sigmoid(), logits.mate.sigmoid()))
    moves, values, mates = (torch.cat(column).cpu() for column in zip(*parts, strict=True))
    return moves, values, mates


def _finished_games(path: Path) -> Iterable[bytes]:
    for number, (game, result) in enumerate(read_games_and_results(path), 1):
        if result not in ("b", "w", "d"):
            continue
        start, moves = split_game(game)
        black = {"b": 1.0, "w": 0.0, "d": 0.5}[result]
        try:
            record = hcpe3.Game(bridge.pack(start))
            for ply, move in enumerate(moves, " w " in start):
                if ply < FIRST_PLY:
                    record.skip(move)
                else:
                    record.label(move, 1 - black if ply % 2 else black, {move: 1})
        except (ValueError, KeyError, TypeError, IndexError, InputError) as error:
            raise InputError(f"{path}: game {number}: {error}") from error
        yield record.to_bytes()


def on_games(network: Network, path: Path) -> str:
    """How often it plays the game's move and names the winner, in JSON-lines games."""
    records = bridge.read_records(b"".join(_finished_games(path)), mate_nodes=1)
    if not len(records):
        raise InputError(f"{path}: no finished game of more than {FIRST_PLY} plies")
    moves, values, _ = outputs(network, records)
    decided = records["winrate"] != 0.5
    right = (values.numpy() > 0.5) == (records["winrate"] > 0.5)
    return (
        f"{len(records)} positions: move {np.mean(moves.numpy() == records['moves'][:, 0]):.1%}, "
        f"winner {np.mean(right[decided]):.1%}"
    )


def on_labels(network: Network, records: Records) -> str:
    """How close it comes to the teacher."""
    moves, values, _ = outputs(network, records)
    return (
        f"{len(records)} held-out positions: the teacher's move in "
        f"{np.mean(moves.numpy() == records['moves'][:, 0]):.1%}, "
        f"win rates {np.mean(np.abs(values.numpy() - records['winrate'])):.3f} apart"
    )


def on_native_backend(network: Network, model: Path, games: list[str]) -> str:
    """Whether the engine makes of the exported file what PyTorch makes of the network."""
    _, expected, _ = outputs(network, bridge.read_positions(games))
    difference = (bridge.judge(model, games).values - expected).abs().mean()
    return f"the engine's win rates are {difference:.4f} from PyTorch's"


def read_leaves(path: Path) -> tuple[list[str], Records]:
    """Each line, and its last position with the solver's verdict."""
    games = list(read_games(path))
    try:
        records = bridge.read_positions(games)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return games, records


def mate_chances(model: Path, games: list[str]) -> Tensor:
    """What the mate head of any model says, on the native backend."""
    chances = bridge.judge(model, games).mates
    if chances.isnan().any():
        raise InputError(f"{model}: it has no mate head")
    return chances


def _material_lead(records: Records) -> NDArray[np.float32]:
    """The side to move's lead in pawns. The network's value would not do: it knows of the mate."""
    on_board = torch.tensor([1.0, 3, 4, 5, 8, 10, 6, 0, 6, 6, 6, 6, 10, 12])
    planes = torch.tensor([8, 4, 4, 4, 4, 2, 2])
    in_hand = torch.tensor([1.0, 3, 4, 5, 6, 8, 10]).repeat_interleave(planes)
    leads = []
    for start in range(0, len(records), 1024):
        (board, flags, _), _ = bridge.encode(records[start : start + 1024].copy())
        pieces = board.sum((1, 2))
        lead = (pieces[:, :14] - pieces[:, 31:45]) @ on_board
        leads.append(lead + (flags[:, :28] - flags[:, 28:56]) @ in_hand)
    return torch.cat(leads).numpy()


def on_leaves(model: Path, path: Path, threshold: float) -> str:
    """The mate head's precision and recall, leaving out mates in one."""
    games, records = read_leaves(path)
    plies = np.array([len(split_game(game)[1]) for game in games])
    chances, lead = mate_chances(model, games).numpy(), _material_lead(records)
    mates, predicted = records["mate_plies"] >= 3, chances >= threshold
    groups = {
        "All": plies >= 0,
        "Before ply 60": plies < 60,
        "Plies 60 to 99": (plies >= 60) & (plies < 100),
        "From ply 100": plies >= 100,
        "Mover level or ahead in material": lead >= 0,
        "Mover behind": lead < 0,
    }
    rows = ["| Leaves | Count | Mates | Precision | Recall |", "|---|---|---|---|---|"]
    for name, chosen in groups.items():
        chosen = chosen & (records["mate_plies"] != 1)
        hits = np.sum(chosen & mates & predicted)
        totals = np.sum(chosen & predicted), np.sum(chosen & mates)
        shares = " | ".join(f"{hits / total:.2f}" if total else "-" for total in totals)
        rows.append(f"| {name} | {chosen.sum():,} | {totals[1]:,} | {shares} |")
    return "\n".join(rows)
