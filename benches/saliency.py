"""Compares the saliency maps, and tests that they are faithful to the network.

python benches/saliency.py PROGRAM POSITIONS [--model FILE.onnx] [--mates FILE.tsv]
"""

import argparse
import json
import random
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import cshogi
import numpy as np
import onnx
from onnx import numpy_helper

Answer = dict[str, Any]
Map = dict[str, float]

MAPS: dict[str, Answer] = {
    f"{method}, {merge}": {"saliency": method, "merge": merge}
    for method in ("gradient", "smoothgrad")
    for merge in ("sum", "abs", "max")
} | {method: {"saliency": method} for method in ("integrated", "occlusion")}
WORTH = {"P": 1, "L": 3, "N": 4, "S": 5, "G": 6, "B": 8, "R": 10}
HAND = "PLNSGBR"
DELETIONS = 5
WEIGHTS = Path(__file__).parent.parent / "weights" / "kansosen.onnx"


def removed(sfen: str, place: str) -> str:
    """The position without the piece on a square, or without one in hand."""
    board = cshogi.Board(sfen)
    pieces, hands = board.pieces, board.pieces_in_hand
    if place in cshogi.SQUARE_NAMES:
        pieces[cshogi.SQUARE_NAMES.index(place)] = 0
    else:
        hands[place.islower()][HAND.index(place.upper())] -= 1
    board.set_pieces(pieces, hands)
    return str(board.sfen())


def worth(sfen: str, place: str) -> float:
    if place in cshogi.SQUARE_NAMES:
        kind = cshogi.Board(sfen).piece_type(cshogi.SQUARE_NAMES.index(place))
        place = cshogi.PIECE_SYMBOLS[kind]
    return WORTH[place[-1].upper()] + 2 * place.startswith("+")


def flat(saliency: Answer) -> Map:
    return dict(saliency["squares"] | saliency["hands"])


def rank_correlation(a: Map, b: Map, places: Sequence[str]) -> float:
    def ranks(values: Map) -> list[float]:
        sizes = np.abs([values[place] for place in places])
        return [float((sizes < size).sum() + (sizes == size).sum() / 2) for size in sizes]

    return float(np.corrcoef(ranks(a), ranks(b))[0, 1])


def with_error(samples: Sequence[float]) -> str:
    """The mean, and its standard error."""
    return f"{np.mean(samples):.3f} ± {np.std(samples, ddof=1) / len(samples) ** 0.5:.3f}"


def print_scores(title: str, scores: dict[str, list[float]]) -> None:
    """Each order's mean over the positions, and its lead there over piece values."""
    print(f"| Order | {title} | Less that of piece values |")
    for name, own in scores.items():
        lead = [a - b for a, b in zip(own, scores["piece value"], strict=True)]
        print(f"| {name} | {with_error(own)} | {with_error(lead)} |")


class Study:
    def __init__(self, program: str, model: Path, sfens: list[str]) -> None:
        self._program, self._model, self._rng = program, model, random.Random(0)
        self.sfens = sfens
        answers = {name: self.ask(sfens, recipe) for name, recipe in MAPS.items()}
        self.maps = {name: [flat(a["saliency"]) for a in found] for name, found in answers.items()}
        # Occlusion has an entry for each piece that can be removed, and it is the change itself.
        self.changes = self.maps["occlusion"]
        self.maps["occlusion, adjusted"] = [
            flat(answer["saliency"]["adjusted"]) for answer in answers["occlusion"]
        ]
        self.maps["piece value"] = self._baseline(worth)
        self.maps["random"] = self._baseline(lambda *_: self._rng.random())

    def _baseline(self, value: Callable[[str, str], float]) -> list[Map]:
        pairs = zip(self.sfens, self.changes, strict=True)
        return [{place: value(sfen, place) for place in places} for sfen, places in pairs]

    def ask(self, sfens: Sequence[str], fields: Answer, model: Path | None = None) -> list[Answer]:
        return self._send([{"position": sfen} | fields for sfen in sfens], model or self._model)

    def _send(self, parts: Sequence[Answer], model: Path) -> list[Answer]:
        queries = ({"id": index, "nodes": 0} | part for index, part in enumerate(parts))
        command = [self._program, "analysis", f"--option=Model={model}"]
        text = "\n".join(map(json.dumps, queries))
        done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
        return sorted(map(json.loads, done.stdout.splitlines()), key=lambda answer: answer["id"])

    def _order(self, values: Map, places: Sequence[str]) -> list[str]:
        return sorted(places, key=lambda place: (-abs(values[place]), self._rng.random()))

    def top_piece(self) -> None:
        """How far the win rate moves when the map's top piece is removed."""
        scores = {}
        for name, maps in self.maps.items():
            pairs = zip(maps, self.changes, strict=True)
            scores[name] = [abs(real[self._order(m, list(real))[0]]) for m, real in pairs]
        print_scores("Change in value", scores)

    def likeness_to_material(self) -> None:
        print("| Map | Rank correlation with piece value |")
        for name, maps in self.maps.items():
            pairs = zip(maps, self.maps["piece value"], strict=True)
            material = np.nanmean([rank_correlation(m, v, list(v)) for m, v in pairs])
            print(f"| {name} | {material:.2f} |")

    def distances(self) -> None:
        print("| Maps | L2 distance, at length 1 |")

        def unit(values: Map) -> Any:
            sizes = np.abs([values.get(square, 0) for square in cshogi.SQUARE_NAMES])
            return sizes / max(float(np.linalg.norm(sizes)), 1e-12)

        for a, b in combinations(MAPS, 2):
            pairs = zip(self.maps[a], self.maps[b], strict=True)
            distance = np.mean([np.linalg.norm(unit(x) - unit(y)) for x, y in pairs])
            print(f"| {a}; {b} | {distance:.2f} |")

    def _after_removals(self, orders: Sequence[Sequence[str]]) -> list[list[Answer]]:
        """Each position's opinions, after each of the first removals of its order."""
        steps, owners = [], []
        for index, (sfen, places) in enumerate(zip(self.sfens, orders, strict=True)):
            for place in places[:DELETIONS]:
                sfen = removed(sfen, place)
                steps.append(sfen)
                owners.append(index)
        curves: list[list[Answer]] = [[] for _ in self.sfens]
        for index, answer in zip(owners, self.ask(steps, {}), strict=True):
            # Several removals together can expose a king, and then there is no opinion.
            if "network" in answer:
                curves[index].append(answer["network"])
        return curves

    def deletion_curves(self) -> None:
        """The likeliest move's prior, as pieces other than the moving one are removed."""
        moves = [next(iter(answer["network"]["policy"])) for answer in self.ask(self.sfens, {})]
        recipes = MAPS | {"sarfa": {"saliency": "sarfa"}}
        by_name = {name: self._targeted(recipe, moves) for name, recipe in recipes.items()}
        by_name |= {name: self.maps[name] for name in ("piece value", "random")}
        scores = {}
        for name, maps in by_name.items():
            orders = []
            for move, values, real in zip(moves, maps, self.changes, strict=True):
                mover = move[:2] if move[1] != "*" else move[0]
                places = [place for place in real if place.lower() != mover.lower()]
                places.sort(key=lambda place: (-values[place], self._rng.random()))
                orders.append(places)
            scores[name] = [
                float(np.mean([opinion["policy"].get(move, 0) for opinion in curve]))
                for move, curve in zip(moves, self._after_removals(orders), strict=True)
            ]
        print_scores(f"Mean prior over {DELETIONS} removals", scores)

    def _targeted(self, recipe: Answer, moves: Sequence[str]) -> list[Map]:
        pairs = zip(self.sfens, moves, strict=True)
        queries = [recipe | {"position": sfen, "target": move} for sfen, move in pairs]
        return [flat(answer["saliency"]) for answer in self._send(queries, self._model)]

    def randomisation(self) -> None:
        """Shuffles each tensor's weights, from the heads back to the stem."""
        names = ("gradient, abs", "smoothgrad, abs", "gradient, sum", "occlusion")
        print("| Shuffled, of the weight tensors |", " | ".join(names), "|")
        model, rng = onnx.load(self._model), np.random.default_rng(0)
        tensors = {tensor.name: tensor for tensor in model.graph.initializer}
        layers = [node for node in model.graph.node if node.op_type in ("Conv", "Gemm", "MatMul")]
        done = 0
        for share in (0.3, 0.6, 1):
            for node in layers[::-1][done : (done := round(share * len(layers)))]:
                weights = numpy_helper.to_array(tensors[node.input[1]])
                shuffled = rng.permutation(weights.ravel()).reshape(weights.shape)
                # Its bias and its mean would silence the layer, and leave nothing to compare.
                for bias in (tensors[name] for name in node.input[2:]):
                    zeros = np.zeros_like(numpy_helper.to_array(bias))
                    bias.CopyFrom(numpy_helper.from_array(zeros, bias.name))
                shuffled -= shuffled.mean(tuple(range(1, shuffled.ndim)), keepdims=True)
                shuffled /= 2
                tensors[node.input[1]].CopyFrom(numpy_helper.from_array(shuffled, node.input[1]))
            with tempfile.TemporaryDirectory() as folder:
                onnx.save(model, path := Path(folder) / "shuffled.onnx")
                cells = []
                for name in names:
                    answers = self.ask(self.sfens[:100], MAPS[name], path)
                    rows = zip(answers, self.maps[name], self.changes, strict=False)
                    found = [rank_correlation(flat(a["saliency"]), m, list(p)) for a, m, p in rows]
                    cells.append(f"{np.nanmean(found):.2f} of {np.isfinite(found).sum()}")
            print(f"| {share:.0%} |", " | ".join(cells), "|")

    def known_answers(self, sfens: Sequence[str]) -> None:
        """How often a piece without which there is no mate outranks one of its side's others."""
        print("| Map of the mate head | Needed piece outranks a bystander |")
        methods = ("gradient", "smoothgrad", "integrated", "occlusion")
        found = [self.ask(sfens, {"saliency": method, "target": "mate"}) for method in methods]
        wins: dict[str, list[float]] = {method: [] for method in methods}
        for sfen, *answers in zip(sfens, *found, strict=True):
            board, needed = cshogi.Board(sfen), {}
            for place in answers[-1]["saliency"]["squares"]:
                if (board.piece(cshogi.SQUARE_NAMES.index(place)) >= 16) == board.turn:
                    without = cshogi.Board(removed(sfen, place))
                    needed[place] = not cshogi.DfPn(15, 20_000, 512).search(without)
            for method, answer in zip(methods, answers, strict=True):
                values = flat(answer["saliency"])
                pairs = [(a, b) for a in needed if needed[a] for b in needed if not needed[b]]
                wins[method] += [values[a] > values[b] for a, b in pairs]
        for method in methods:
            print(f"| {method} | {np.mean(wins[method]):.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("positions", type=Path, help="arguments of USI's position, one a line")
    parser.add_argument("--model", type=Path, default=WEIGHTS)
    parser.add_argument("--mates", type=Path, help="TSV whose second column is a mate's SFEN")
    args = parser.parse_args()
    boards = [(cshogi.Board(), line) for line in args.positions.read_text().splitlines()]
    for board, line in boards:
        board.set_position(line)
    sfens = [board.sfen() for board, _ in boards if len(board.legal_moves)]
    study = Study(args.program, args.model, sfens)
    print(len(sfens), "positions")
    study.top_piece()
    study.likeness_to_material()
    study.distances()
    study.deletion_curves()
    study.randomisation()
    if args.mates:
        rows = args.mates.read_text().splitlines()[1:]
        study.known_answers([row.split("\t")[1] for row in rows[:900:9]])


if __name__ == "__main__":
    main()
