"""Labels positions, trains the network, and fits what depends on it."""

import argparse
import itertools
import math
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import torch

from . import bridge, calibrate, data, label, mate_head, ranks, refit, teacher, validate
from .files import InputError, read_games
from .fit import Plan, Trainer
from .network import Network
from .restore import restore

WEIGHTS = bridge.ROOT / "weights"
# The teacher's shape at half its width, which has about a quarter of its multiplications.
STUDENT_BLOCKS, STUDENT_CHANNELS, STUDENT_BOTTLENECK = 6, 128, 32
# One seed game in so many is kept for validation, with so many playouts from them.
HELD_OUT_EVERY, HELD_OUT_STARTS = 20, 64
HELD_OUT_SECONDS = 10


def _seeds(args: argparse.Namespace, held_out: bool) -> Iterator[label.Start]:
    def chosen(path: Path) -> list[str]:
        games = enumerate(read_games(path), 1)
        return [game for number, game in games if (number % HELD_OUT_EVERY == 0) == held_out]

    rng = random.Random(0 if held_out else None)
    return label.continuations([games for path in args.games if (games := chosen(path))], rng)


def _label(args: argparse.Namespace, seconds: float | None = None) -> None:
    leaves = args.leaves and ((1, game) for game in read_games(args.leaves))
    seconds = args.minutes * 60 if seconds is None else seconds
    label.Labeller(args.teacher or teacher.original()).run(
        leaves or _seeds(args, held_out=False),
        label.Plan(seconds, args.threads, args.bare_labels, args.playouts),
        args.work / "labels",
        lambda path: len(data.load(path, args.work / "cache", args.mate_nodes)),
    )


def _check_against_teacher(args: argparse.Namespace, model: Path, seconds: float) -> None:
    starts = list(itertools.islice(_seeds(args, held_out=True), HELD_OUT_STARTS))
    games = label.Labeller(args.teacher or teacher.original()).games(starts, 1, seconds)
    network = restore(model)[0].to("cuda" if torch.cuda.is_available() else "cpu")
    print(validate.on_labels(network, bridge.read_records(games, mate_nodes=1)))
    print(validate.on_native_backend(network, model, [game for _, game in starts]))


def _first_network(args: argparse.Namespace, resuming: bool) -> tuple[Network, dict[str, str]]:
    own = args.work / "network.onnx"
    if own.exists():
        return restore(own, 0 if resuming else args.blocks)
    if args.student:
        blocks, channels = args.blocks or STUDENT_BLOCKS, args.channels or STUDENT_CHANNELS
        return Network(blocks, channels, args.bottleneck), {}
    if args.channels:
        return Network(args.blocks or 6, args.channels), {}
    return restore(args.init, args.blocks)


def _fit(args: argparse.Namespace) -> None:
    started = time.monotonic()
    ranks.join()
    own, labels = args.work / "network.onnx", args.work / "labels"
    resuming = ranks.of_first((args.work / "checkpoint.pt").exists())
    network, metadata = ranks.of_first(_first_network(args, resuming))
    share = args.label_share if args.label_share is not None else 0 if args.data else 0.4
    if share and ranks.count() > 1:
        raise InputError("under torchrun, label first and give the files with --data")
    seconds = min(args.minutes, args.stop_after) * 60
    if share and not (resuming and labels.exists()):
        _label(args, seconds * share)
    sources = [*args.data, labels] if labels.exists() else args.data
    dataset = data.Dataset(sources, args.work / "cache", args.mate_nodes)
    trainer = Trainer(network, metadata, args.work)
    if resuming:
        trainer.resume()
    checking = min(HELD_OUT_SECONDS, seconds / 20) if share else 0
    plan = Plan(
        args.minutes * 60 * (1 - share),
        args.cooldown,
        args.rate,
        args.batch_size or (4096 if torch.cuda.is_available() else 512),
        args.result_share,
        args.threads,
        started + args.stop_after * 60 - 2 * checking,
    )
    is_finished = trainer.run(dataset, plan)
    if ranks.is_first():
        print(f"wrote {own}" + ("" if is_finished else "; run the same command to go on"))
        if share:
            _check_against_teacher(args, own, checking)
    ranks.leave()


def _validate(args: argparse.Namespace) -> None:
    if not args.games and not args.leaves:
        raise InputError("give --games, --leaves or both")
    if args.games:
        print(validate.on_games(restore(args.model)[0], args.games))
    if args.leaves:
        print(validate.on_leaves(args.model, args.leaves, args.threshold))


def _refit(args: argparse.Namespace) -> None:
    leaves = args.leaves
    if leaves is None:
        leaves = args.work / f"leaves-{random.getrandbits(32):08x}.txt"
        args.work.mkdir(parents=True, exist_ok=True)
        program = str(bridge.build_release("kansosen"))
        play = ["selfplay", "--games=200", "--nodes=100", f"--option=Model={args.model}"]
        outputs = [f"--out={leaves.with_suffix('.hcpe3')}", f"--leaves={leaves}"]
        subprocess.run([program, *play, *outputs], check=True)
    print(refit.refit(args.model, leaves, args.out))
    if args.commented:
        files = [
            next(args.commented.glob(f"{name}.jsonl*"), None) for name in ("games", "mentions")
        ]
        if None in files:
            raise InputError(f"{args.commented}: it needs games.jsonl and mentions.jsonl")
        flags = [f"--out={args.out.with_name('mentions.json')}", f"--option=Model={args.model}"]
        program = str(bridge.build_release("kansosen"))
        subprocess.run([program, "fit-mentions", *map(str, files), *flags], check=True)


def _calibrate(args: argparse.Namespace) -> None:
    print(calibrate.calibrate(args.model, args.scores, args.out))


def _mate_head(args: argparse.Namespace) -> None:
    print(mate_head.train(args.model, list(read_games(args.leaves)), args.epochs, args.out))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m train", description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    fit = commands.add_parser("fit", help="label and train for a while; run it again to resume")
    label = commands.add_parser("label", help="only label, for example beside a running fit")
    check = commands.add_parser("validate", help="measure a network on held-out data")
    fit_gate = commands.add_parser("refit", help="fit the small models to a network")
    for command, action in ((fit, _fit), (label, _label), (check, _validate), (fit_gate, _refit)):
        command.set_defaults(action=action)
        command.add_argument(
            "--leaves", type=Path, help="positions from `kansosen selfplay --leaves`"
        )
    for command in (fit, label, fit_gate):
        command.add_argument("--work", type=Path, default=Path("work"), help="the working folder")
    for command in (fit, label):
        add = command.add_argument
        add("--minutes", type=float, default=10, help="the time limit (10)")
        add(
            "--games", type=Path, nargs="+", default=[], help="games for the teacher to branch from"
        )
        add("--threads", type=int, default=os.cpu_count() or 1, help="cores to use (all)")
        add("--teacher", type=Path, help="the teacher's ONNX file (the one in PyPI's miniosl)")
        add(
            "--bare-labels",
            type=int,
            default=30_000_000,
            help="labels to make from one evaluation each, before searching any (30 million)",
        )
        add("--playouts", type=int, default=32, help="for each searched label (32)")
        add("--mate-nodes", type=int, default=300, help="the solver's budget for a label (300)")
    scale = commands.add_parser("calibrate", help="fit a model's win rates to an engine's scores")
    scale.set_defaults(action=_calibrate)
    scale.add_argument("--scores", type=Path, required=True, help="JSON lines: game, position, cp")
    scale.add_argument("--out", type=Path, default=WEIGHTS / "calibration.json")
    head = commands.add_parser(
        "mate-head", help="train a mate head on the trunk of miniosl's model"
    )
    head.set_defaults(action=_mate_head)
    head.add_argument("model", type=Path)
    head.add_argument("--leaves", type=Path, required=True, help="positions, one a line")
    head.add_argument("--epochs", type=int, default=3, help="passes over the positions (3)")
    head.add_argument("--out", type=Path, default=WEIGHTS / "miniosl" / "mate.onnx")
    for command in (check, fit_gate, scale):
        command.add_argument("model", type=Path, nargs="?", default=WEIGHTS / "kansosen.onnx")

    add = fit.add_argument
    add(
        "--data", type=Path, nargs="+", default=[], help="hcpe3 files (.xz too), or folders of them"
    )
    add("--label-share", type=float, help="time spent labelling (0.4, or 0 with --data)")
    add("--init", type=Path, default=WEIGHTS / "kansosen.onnx", help="the network to start from")
    add("--blocks", type=int, default=0, help="grow the network to this many blocks")
    add("--channels", type=int, help="start a new network this wide instead")
    add("--student", action="store_true", help="start a new network of the teacher's shape")
    add("--bottleneck", type=int, default=STUDENT_BOTTLENECK, help="its inner width (32)")
    add("--stop-after", type=float, default=math.inf, help="minutes after which to save and stop")
    add("--batch-size", type=int, help="positions a step (512, or 4096 on a GPU)")
    add("--rate", type=float, default=1, help="multiplies the learning rates (1)")
    add("--cooldown", type=float, default=0.6, help="time over which the rate falls to 0 (0.6)")
    add("--result-share", type=float, default=0, help="weight of game results in the value (0)")
    check.add_argument("--games", type=Path, help="JSON lines with start, moves and result")
    check.add_argument("--threshold", type=float, default=0.5, help="for a predicted mate (0.5)")
    fit_gate.add_argument(
        "--commented", type=Path, help="a folder of commentators' lines, to fit mentions.json too"
    )
    fit_gate.add_argument("--out", type=Path, default=WEIGHTS / "gate.json")
    return parser


def main() -> None:
    args = _parser().parse_args()
    try:
        args.action(args)
    except (InputError, OSError, FloatingPointError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
