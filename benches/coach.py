"""Makes the coach's table of peers, and measures whether the habits that it states are true.

Games are JSON lines with `start`, `moves`, `players`, and `ranks` or `ratings`. The program stores
its analyses, so only the first command on a file is slow. It searches with the model installed.
"""

import argparse
import json
import random
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cshogi

Game = dict[str, Any]
Player = dict[str, Any]

# So that no one player sets a band's rates.
MOST_GAMES_OF_A_PEER = 10
LEAST_GAMES_TO_HALVE = 20
# How often a player must make a mistake, compared with the peers, for a habit to have held.
MIN_RATIO = 1.25
PLANTED_SHARE = 0.5
MOST_PLIES = 200


def read(path: Path) -> list[Game]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def coach(program: str, games: list[Game]) -> list[Player]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "games.jsonl"
        path.write_text("".join(json.dumps(game) + "\n" for game in games))
        command = [program, "coach", str(path), "--drills=0", "--json"]
        players: list[Player] = json.loads(subprocess.check_output(command))["players"]
    return players


def habits(player: Player) -> list[str]:
    return [kind["kind"] for kind in player["mistakes"] if kind["is_habit"]]


def told(player: Player) -> list[str]:
    """The three kinds that the player's page tells of."""
    return [kind["kind"] for kind in player["mistakes"] if kind["count"]][:3]


def sides_by_name(games: list[Game]) -> dict[str, list[tuple[Game, int]]]:
    sides = defaultdict(list)
    for game in games:
        for side, name in enumerate(game["players"]):
            sides[name].append((game, side))
    return sides


def coach_groups(program: str, groups: list[list[tuple[Game, int]]]) -> list[Player]:
    """Each group of sides as one player. The other side of each game is left nameless."""
    games = []
    for number, group in enumerate(groups):
        for game, side in group:
            names = [f"group{number}x" if index == side else "" for index in range(2)]
            games.append(game | {"players": names})
    by_name = {player["name"]: player for player in coach(program, games)}
    return [by_name[f"group{number}x"] for number in range(len(groups))]


def table(program: str, games: list[Game]) -> str:
    groups = [sides[:MOST_GAMES_OF_A_PEER] for sides in sides_by_name(games).values()]
    bands: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for player in coach_groups(program, groups):
        band = bands[player["peers"]]
        for kind in player["mistakes"] if player["rank_is_stated"] else []:
            band[kind["kind"]].update(count=kind["count"], chances=kind["chances"])
    return json.dumps({"version": 1, "bands": bands}, indent=2, sort_keys=True)


def halves(program: str, games: list[Game], rng: random.Random, rounds: int) -> str:
    """A habit holds if the other half has it a quarter more often than the peers.

    A kind that the page tells of holds if the other half's page tells of it too.
    """
    many = [sides for sides in sides_by_name(games).values() if len(sides) >= LEAST_GAMES_TO_HALVE]
    held: dict[str, list[bool]] = defaultdict(list)
    distinct = set()
    for _ in range(rounds):
        shuffled = [rng.sample(sides, len(sides)) for sides in many]
        found = coach_groups(program, [sides[half::2] for sides in shuffled for half in range(2)])
        for index, player in enumerate(found):
            other_half, stranger = found[index ^ 1], found[index - 2]
            held["told"] += [kind in told(other_half) for kind in told(player)]
            held["told, in a stranger"] += [kind in told(stranger) for kind in told(player)]
            for kind in other_half["mistakes"]:
                is_stated = kind["kind"] in habits(player)
                least = max(1, MIN_RATIO * kind["peers_rate"] * kind["chances"])
                held["stated" if is_stated else "others"].append(kind["count"] >= least)
                distinct |= {(index // 2, kind["kind"])} if is_stated else set()
    shares = "; ".join(f"{name}: {sum(it)} of {len(it)} held" for name, it in held.items())
    return f"{len(many)} players, {rounds} splits, {len(distinct)} distinct habits. {shares}"


def shuffled(program: str, games: list[Game], rng: random.Random, rounds: int) -> str:
    """Players made of ten strangers' games have no habit of their own."""
    with_habit = []
    for _ in range(rounds):
        sides = [rng.choice(sides) for sides in sides_by_name(games).values()]
        rng.shuffle(sides)
        groups = [sides[first : first + 10] for first in range(0, len(sides) - 9, 10)]
        with_habit += [bool(habits(player)) for player in coach_groups(program, groups)]
    return f"{sum(with_habit)} of {len(with_habit)} made-up players have a habit"


def level_games(program: str, rng: random.Random) -> Iterator[Game]:
    """Level 7 against itself, but `planted` often gives any check that it can instead."""
    engine = subprocess.Popen(
        [program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
    )
    assert engine.stdin and engine.stdout
    engine.stdin.write("setoption name Level value 7\nisready\n")
    while True:
        board, moves, planted = cshogi.Board(), list[str](), rng.randrange(2)
        engine.stdin.write("usinewgame\n")
        while len(moves) < MOST_PLIES:
            engine.stdin.write(f"position startpos moves {' '.join(moves)}\ngo byoyomi 1000\n")
            move = next(line for line in engine.stdout if line.startswith("bestmove")).split()[1]
            if move in ("resign", "win"):
                break
            checks = [] if board.is_check() else list(map(cshogi.move_to_usi, board.check_moves))
            if board.turn == planted and checks and rng.random() < PLANTED_SHARE:
                move = rng.choice(checks)
            moves.append(move)
            board.push_usi(move)
        names = ["planted", "control"] if planted == 0 else ["control", "planted"]
        yield {"start": "startpos", "moves": moves, "players": names}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["table", "halves", "shuffled", "planted"])
    parser.add_argument("games", type=Path, nargs="?", help="for all but `planted`")
    parser.add_argument("--program", default="target/release/kansosen")
    parser.add_argument("--rounds", type=int, default=10, help="splits, shuffles or games (10)")
    args, rng = parser.parse_args(), random.Random(0)
    if args.measure == "planted":
        games = level_games(args.program, rng)
        for player in coach(args.program, [next(games) for _ in range(args.rounds)]):
            print(player["name"], habits(player))
    elif args.measure == "table":
        print(table(args.program, read(args.games)))
    else:
        measure = halves if args.measure == "halves" else shuffled
        print(measure(args.program, read(args.games), rng, args.rounds))


if __name__ == "__main__":
    main()
