"""Fits what the mate gate needs besides the network, and writes its `gate.json`."""

import json
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from . import bridge, validate
from .files import InputError, replacing

VERSION = 1
UNITS = 24
# The gate's threshold lets this share of the mates through that the three-ply test misses.
RECALL = 0.9


def _fit_stand_in(features: Tensor, mates: Tensor) -> tuple[nn.Linear, nn.Linear]:
    """A network of one hidden layer on the solver's features, for models with no mate head."""
    torch.manual_seed(0)
    mean, spread = features.mean(0), features.std(0) + 0.1
    hidden, output = nn.Linear(bridge.MATE_FEATURES, UNITS), nn.Linear(UNITS, 1)
    optimiser = torch.optim.AdamW([*hidden.parameters(), *output.parameters()], weight_decay=0.05)
    for rate in np.linspace(0.02, 0, 3000):
        batch = torch.randint(len(mates), (1024,))
        logits = output(hidden((features[batch] - mean) / spread).relu())[:, 0]
        optimiser.zero_grad()
        torch.autograd.backward(
            nn.functional.binary_cross_entropy_with_logits(logits, mates[batch])
        )
        optimiser.param_groups[0]["lr"] = rate
        optimiser.step()
    with torch.no_grad():
        hidden.weight /= spread
        hidden.bias.sub_(hidden.weight @ mean)
    return hidden, output


def refit(model: Path, leaves: Path, target: Path) -> str:
    """Returns a summary of how both predictors do on the leaves that they were fitted to."""
    games, records = validate.read_leaves(leaves)
    is_open = ~np.isin(records["mate_plies"], (1, 3))
    records, head = records[is_open], validate.mate_chances(model, games)[torch.from_numpy(is_open)]
    mates = torch.from_numpy(records["mate_plies"] > 0)
    if mates.sum() < 20:
        raise InputError(f"{leaves}: fewer than 20 mates of five plies or more; give more leaves")
    features = bridge.mate_features(records)
    hidden, output = _fit_stand_in(features, mates.float())
    threshold = float(head[mates].quantile(1 - RECALL))

    def rounded(values: Tensor) -> list[float]:
        return [round(value, 4) for value in values.flatten().tolist()]

    units = zip(hidden.weight, rounded(hidden.bias), rounded(output.weight), strict=True)
    fitted = {
        "version": VERSION,
        "threshold": round(threshold, 3),
        "bias": rounded(output.bias)[0],
        "units": [{"weights": rounded(w), "bias": b, "output": o} for w, b, o in units],
    }
    with replacing(target) as partial:
        partial.write_text(json.dumps(fitted).replace('{"weights"', '\n{"weights"') + "\n")

    stand_in = output(hidden(features).relu())[:, 0].sigmoid()
    lines = [f"{len(mates)} leaves, {int(mates.sum())} mates, threshold {threshold:.3f}"]
    for name, chances in (("mate head", head), ("stand-in", stand_in)):
        picked = chances >= threshold
        precision, recall = mates[picked].float().mean(), picked[mates].float().mean()
        lines.append(f"{name}: precision {precision:.2f}, recall {recall:.2f}")
    return "\n".join(lines)
