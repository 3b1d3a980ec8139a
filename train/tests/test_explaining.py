"""Gradients against PyTorch's, and explanations against cshogi's rules and solver."""

import json

import cshogi
import numpy as np
import pytest
import torch
from cshogi import dlshogi
from test_backends import Swish, cshogi_planes, export
from torch import nn

from train import bridge, restore
from train.convolution import Convolution

HAND_PLANES = {"P": 8, "L": 4, "N": 4, "S": 4, "G": 4, "B": 2, "R": 2}
HAND_NAMES = ["pawn", "lance", "knight", "silver", "gold", "bishop", "rook"]
MERGES = {"sum": np.sum, "abs": lambda x: np.abs(x).sum(), "max": lambda x: np.abs(x).max()}


def assert_same_gradient(analyse, sfen, target, planes, flags, **options):
    """`planes` is [plane][square] and `flags` [plane], both as the side to move sees them."""
    white = cshogi.Board(sfen).turn == cshogi.WHITE
    slopes = dict(zip(cshogi.SQUARE_NAMES, planes.T[:: -1 if white else 1], strict=True))
    letters = [*HAND_PLANES, *(letter.lower() for letter in HAND_PLANES)]
    groups = np.split(flags[:56], np.cumsum([*HAND_PLANES.values()] * 2)[:-1])
    slopes |= {k.swapcase() if white else k: v for k, v in zip(letters, groups, strict=True)}
    query = {"position": sfen, "nodes": 0, "saliency": "gradient", "target": target}
    answers = analyse([query | {"merge": merge} for merge in MERGES], **options)
    for merge, answer in zip(MERGES.values(), answers, strict=True):
        found = answer["saliency"]["squares"] | answer["saliency"]["hands"]
        expected = np.array([merge(slopes[place]) for place in found])
        assert len(found) == 95 and np.abs(expected).max() > 0
        assert np.allclose(list(found.values()), expected, atol=0.01 * np.abs(expected).max())


@pytest.mark.parametrize(
    "model",
    [
        {"flags": 57, "width": 32, "activation": nn.ReLU, "kind": "wide"},
        {"flags": 119, "width": 48, "activation": Swish, "kind": "se"},
    ],
    ids=["relu", "swish-se"],
)
def test_a_dlshogi_models_gradients_match_pytorch(model, positions, analyse, tmp_path):
    path = tmp_path / "model.onnx"
    network = export(path, positions, **model)
    for sfen in positions[20:24]:
        board = cshogi.Board(sfen)
        moves = list(analyse([{"position": sfen, "nodes": 0}])[0]["network"]["policy"])
        labels = [dlshogi.make_move_label(board.move_from_usi(m), board.turn) for m in moves]
        inputs = [x.requires_grad_() for x in cshogi_planes([sfen], model["flags"])]
        logits, value = network(*inputs)
        for target, output in [("value", value), (moves[0], logits[0, labels].softmax(0)[0])]:
            planes, flags = torch.autograd.grad(output, inputs, retain_graph=True)
            planes, flags = planes[0].flatten(1).numpy(), flags[0].sum((1, 2)).numpy()
            assert_same_gradient(analyse, sfen, target, planes, flags, Model=path)


def test_the_shipped_networks_gradients_match_pytorch(positions, analyse, monkeypatch):
    shipped = bridge.ROOT / "weights" / "kansosen.onnx"
    network, _ = restore.restore(shipped)
    fitted = json.loads(shipped.with_name("calibration.json").read_text())
    # The trainer's convolutions run on our own kernels, which would be no oracle.
    monkeypatch.setattr(Convolution, "forward", Convolution.plain)
    for sfen in positions[30:34]:
        inputs = bridge.encode(bridge.read_positions([sfen]))[0]
        logits = network(bridge.Inputs(*(x.requires_grad_() for x in inputs)))
        formations = bridge.judge(shipped, [sfen]).formations[0]
        correction = formations @ torch.tensor(list(fitted["weights"].values()))
        value = fitted["sharpness"] * logits.value + correction
        for target, output in (("value", value.sigmoid()), ("mate", logits.mate.sigmoid())):
            board, flags, extra = torch.autograd.grad(output, inputs, retain_graph=True)
            planes = torch.cat([board[0, ..., :62], extra[0]], 2).flatten(0, 1).T.numpy()
            assert_same_gradient(analyse, sfen, target, planes, flags[0].numpy())


def replay(board, line):
    board = board.copy()
    for word in line:
        if word == "pass":
            assert not board.is_check()
            board.push_pass()
        else:
            assert word in map(cshogi.move_to_usi, board.legal_moves), (board.sfen(), word)
            board.push_usi(word)
    return board


def check_tree(board, node):
    for child in node["children"]:
        after = replay(board, ["pass"] * child.get("pass", False) + [child["move"]])
        replay(after, child.get("pv", []))
        check_tree(after, child)


def mates(board):
    return cshogi.DfPn(63, 2_000_000, 10_000).search(cshogi.Board(board.sfen()))


def check_explanation(board, answer):
    """Replays every line and confirms every proved claim. Returns the kinds of those."""
    check_tree(board, answer["tree"])
    proved, threat = [], answer["threat"]
    if threat:
        origin = replay(board, ["pass"] * threat["pass"])
        end = replay(origin, threat["line"])
        if threat["proved"]:
            proved.append(threat["kind"])
            attacks = threat["by"] == ("black", "white")[origin.turn]
            assert end.is_game_over() and (not attacks or mates(origin))
            if threat["kind"] == "brinkmate" or threat.get("only_checks") or not attacks:
                for move in map(cshogi.move_to_usi, board.legal_moves):
                    after = replay(board, [move])
                    assert (attacks and after.is_check()) or mates(after), (board.sfen(), move)
    for claim in answer["sentences"] + answer["reasons"]:
        replay(board, claim["line"])
        kind = claim.get("kind") or claim["concept"]
        if claim["basis"] == "proved" and kind not in ("threat", "standing"):
            proved.append(kind)
            if kind == "race":
                check_race(board, claim, threat)
            else:
                check_claim_on_move(board, claim["line"])
    return proved


def check_claim_on_move(board, line):
    """A move alone that is no mate stops one. Any other line ends in a mate, which is forced."""
    end = replay(board, line)
    if len(line) == 1 and not end.is_game_over():
        assert not mates(end), (board.sfen(), line)
        return
    assert end.is_game_over(), (board.sfen(), line)
    if "pass" in line:
        assert mates(replay(board, line[:2])), (board.sfen(), line)
    else:
        assert mates(replay(board, line[: 1 - len(line) % 2])), (board.sfen(), line)


def check_race(board, sentence, threat):
    if threat and threat["kind"] == "threatmate":
        assert not mates(board), board.sfen()
        return
    passed, line = replay(board, ["pass"]), sentence["line"]
    assert not mates(passed), board.sfen()
    if line:
        assert mates(replay(board, line[:3])) and replay(board, line).is_game_over()
    for index, name in enumerate(HAND_NAMES):
        if f"a {name}" in sentence["text"]:
            handed, hands = passed.copy(), passed.pieces_in_hand
            hands[board.turn][index] -= 1
            hands[passed.turn][index] += 1
            handed.set_pieces(passed.pieces, hands)
            assert mates(handed), (board.sfen(), name)


def test_lines_are_legal_and_proofs_hold(positions, analyse):
    sfens = [*positions[3::5], "8k/6+P2/8P/9/9/9/9/9/K8 w G 1"]
    query = {"nodes": 100, "include": ["tree", "threat", "sentences", "reasons"]}
    answers = analyse([query | {"position": sfen} for sfen in sfens])
    pairs = zip(sfens, answers, strict=True)
    proved = {kind for sfen, a in pairs for kind in check_explanation(cshogi.Board(sfen), a)}
    assert proved >= {"mate", "threatmate", "brinkmate"}
