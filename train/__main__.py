"""Labels positions, trains the network, and fits what depends on it."""

import argparse
import os
import random
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import torch

from . import bridge, calibrate, mate_head, ranks, refit, validate
from .data import Dataset
from .files import InputError, read_games
from .fit import Plan, Trainer
from .network import Network
from .restore import restore

WEIGHTS = bridge.ROOT / "weights"
# Below this, a thread spends more on preparing the weights than it saves.
LEAST_SHARE_OF_A_BATCH = 128


def _label(args: argparse.Namespace) -> None:
    try:
        from . import label
    except ImportError as error:
        raise InputError(
            f"labelling needs the packages of train/requirements.txt: {error}"
        ) from error

    seeds = [games for path in args.games if (games := list(read_games(path)))]
    leaves = list(read_games(args.leaves)) if args.leaves else None
    workers = 1 if label.prepare(args.work) else args.threads
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        shares = [None if leaves is None else leaves[index::workers] for index in range(workers)]
        jobs = [
            pool.submit(label.run, seeds, share, args.work, args.minutes * 60) for share in shares
        ]
        for job in jobs:
            job.result()


def _fit(args: argparse.Namespace) -> None:
    ranks.join()
    own = args.work / "network.onnx"
    resuming = ranks.of_first((args.work / "checkpoint.pt").exists())
    if args.channels and not own.exists():
        network, metadata = Network(args.blocks or 6, args.channels), dict[str, str]()
    else:
        network, metadata = restore(
            own if own.exists() else args.init, 0 if resuming else args.blocks
        )
    network, metadata = ranks.of_first((network, metadata))
    share = args.label_share if args.label_share is not None else 0 if args.data else 0.4
    if share and ranks.count() > 1:
        raise InputError("under torchrun, label first and give the files with --data")
    if share and not resuming:
        _label(argparse.Namespace(**vars(args) | {"minutes": args.minutes * share}))
    labels = [folder for folder in [args.work / "labels"] if folder.exists()]
    data = Dataset(args.data + labels, args.work / "cache", args.mate_nodes)
    trainer = Trainer(network, metadata, args.work)
    if resuming:
        trainer.resume()
    threads = min(args.threads, max(1, args.batch_size // LEAST_SHARE_OF_A_BATCH))
    threads = 1 if torch.cuda.is_available() else threads
    seconds = args.minutes * 60 * (1 - share)
    trainer.run(
        data, Plan(seconds, args.cooldown, args.rate, args.batch_size, args.result_share, threads)
    )
    if ranks.is_first():
        print(f"wrote {own}")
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
        program = str(bridge.cargo_build("-p", "kansosen"))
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
        program = str(bridge.cargo_build("-p", "kansosen"))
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
    add("--batch-size", type=int, default=512)
    add("--rate", type=float, default=1, help="multiplies the learning rates (1)")
    add("--cooldown", type=float, default=0.6, help="time over which the rate falls to 0 (0.6)")
    add("--result-share", type=float, default=0, help="weight of game results in the value (0)")
    add("--mate-nodes", type=int, default=300, help="the solver's budget for a label (300)")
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
