"""Fits a model's `calibration.json` to another engine's scores, and shows the groups' errors."""

import json
import zlib
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from . import bridge
from .files import InputError, read_bytes, replacing

VERSION = 1
# ShogiHome reads a score as the win rate sigmoid(cp / 600); its names for mistakes rest on that.
CENTIPAWN_SCALE = 600
RIDGE = 1.0
GROUPS = {
    "corner_king": "King in the corner",
    "ranging_rook": "Ranging rook",
    "entered_king": "Entered king",
}


class Scored(NamedTuple):
    positions: list[str]
    rates: Tensor
    # One game in four is kept for the table alone.
    is_held_out: Tensor
    # 1 where the receiver of a handicap is to move, -1 for the giver, and 0 in even games.
    handicap: Tensor


def _read(path: Path) -> Scored:
    positions, rows = [], []
    for number, line in enumerate(read_bytes(path).decode("utf-8-sig").splitlines(), 1):
        try:
            if line.strip():
                row = json.loads(line)
                positions.append(" ".join(row["position"].split()))
                side = {None: 0, "receiver": 1, "giver": -1}[row.get("handicap")]
                held_out = zlib.crc32(str(row["game"]).encode()) % 4 == 0
                rows.append((float(row["cp"]), held_out, side))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(f"{path}:{number}: not a scored position: {error}") from error
    if len({held_out for _, held_out, _ in rows}) < 2:
        raise InputError(f"{path}: too few games")
    scores, is_held_out, handicap = torch.tensor(rows).T
    return Scored(positions, (scores / CENTIPAWN_SCALE).sigmoid(), is_held_out > 0, handicap)


def _regress(inputs: Tensor, rates: Tensor, offsets: Tensor) -> Tensor:
    """Logistic regression, by Newton's method."""
    weights, ridge = torch.zeros(inputs.shape[1]), RIDGE * torch.eye(inputs.shape[1])
    for _ in range(30):
        fitted = (inputs @ weights + offsets).sigmoid()
        curvature = (inputs.T * fitted * (1 - fitted)) @ inputs + ridge
        weights += torch.linalg.solve(curvature, inputs.T @ (rates - fitted) - ridge @ weights)
    return weights


def _sharpness(logits: Tensor, rates: Tensor) -> float:
    """The factor at which win rates lie as far from even as the engine's do. Regression would
    give a smaller one, with which every mistake would look smaller than the engine says."""
    factors = torch.arange(0.2, 3, 0.01)
    spreads = ((logits[:, None] * factors).sigmoid() - 0.5).abs().mean(0)
    return float(factors[(spreads - (rates - 0.5).abs().mean()).abs().argmin()])


def calibrate(model: Path, scores: Path, target: Path) -> str:
    """Returns each group's mean win rate on the held-out games."""
    scored, names = _read(scores), bridge.formation_names()
    values, _, formations = bridge.judge(model, scored.positions)
    logits, known = values.logit(1e-6), ~scored.is_held_out
    sharpness, weights = 1.0, torch.zeros(len(names))
    for _ in range(5):
        corrected = logits + formations @ weights / sharpness
        sharpness = _sharpness(corrected[known], scored.rates[known])
        weights = _regress(formations[known], scored.rates[known], sharpness * logits[known])
    by_name = {name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True)}
    with replacing(target) as partial:
        fitted = {"version": VERSION, "sharpness": round(sharpness, 2), "weights": by_name}
        partial.write_text(json.dumps(fitted, indent=2) + "\n")

    columns = [scored.rates, values, (sharpness * logits + formations @ weights).sigmoid()]
    groups = {title: formations[:, names.index(name)] for name, title in GROUPS.items()}
    rows = [
        "| The side with | Positions | Engine | Network | Calibrated |",
        "|---|---|---|---|---|",
    ]
    for title, side in (groups | {"A handicap in its favour": scored.handicap}).items():
        chosen = scored.is_held_out & (side != 0)
        means = (torch.where(side > 0, rate, 1 - rate)[chosen].mean() for rate in columns)
        if chosen.any():
            rows.append(f"| {title} | {chosen.sum()} | {' | '.join(f'{m:.1%}' for m in means)} |")
    return "\n".join(rows)
