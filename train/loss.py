"""What the three heads are trained towards."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from . import bridge
from .bridge import Inputs, Records
from .network import Logits, Network

NAMES = ("policy", "value", "mate")
WEIGHTS = (1.0, 4.0, 3.0)
# Softened targets teach the order of the lesser moves too, which a search needs.
POLICY_EXPONENT = 0.67


class Batch(NamedTuple):
    records: Records
    inputs: Inputs
    # It is added to the policy, and rules out the illegal moves.
    mask: Tensor


def prepare(records: Records) -> Batch:
    """Other threads run meanwhile, since the work is done in Rust."""
    return Batch(records, *bridge.encode(records, pinned=torch.cuda.is_available()))


def predict(network: Network, batch: Batch) -> Logits:
    """The network's logits, with illegal moves masked."""
    device = network.policy_bias.device
    mask, *inputs = (it.to(device, non_blocking=True) for it in (batch.mask, *batch.inputs))
    with torch.autocast("cuda", torch.bfloat16, enabled=device.type == "cuda"):
        policy, value, mate = network(Inputs(*inputs))
    return Logits(policy.float() + mask, value.float(), mate.float())


def losses(network: Network, batch: Batch, result_share: float) -> Tensor:
    """Each head's excess cross-entropy. A proved mate overrules the labels of the other two."""
    logits = predict(network, batch)

    def field(name: str) -> Tensor:
        return torch.from_numpy(batch.records[name].astype(np.float32)).to(logits.value.device)

    mates = (field("mate_plies") > 0).float()
    shares = field("visits") ** POLICY_EXPONENT
    shares = shares / shares.sum(1, keepdim=True).clamp(min=1) * (1 - 0.3 * mates[:, None])
    shares = torch.cat([shares, 0.3 * mates[:, None]], 1)
    moves = torch.cat([field("moves"), field("mate_move")[:, None]], 1).long()
    policy = shares.xlogy(shares) - shares * logits.policy.log_softmax(1).gather(1, moves)
    wins = field("winrate").lerp((field("result") + 1) / 2, result_share).maximum(mates)
    value = (
        cross_entropy(logits.value, wins) + (wins.xlogy(wins) + (1 - wins).xlogy(1 - wins)).mean()
    )
    return torch.stack([policy.sum(1).mean(), value, cross_entropy(logits.mate, mates)])
