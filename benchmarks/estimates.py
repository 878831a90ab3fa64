"""Play the `best` of `zermelo solve --time` on rule files against that of another build.

Each side has one thread and the same time for a move. The first two plies are drawn at random, and
are played once for each side. A game that lasts 200 plies is a draw. The last columns are the CPU
time that each side really took.
"""

import argparse
import json
import random
import subprocess
from typing import Any

from common import RULES, ZERMELO, children_seconds, print_table

GAMES = [
    "breakthrough.toml",
    "hex.toml:9",
    "y.toml:11",
    "tictactoe.toml:9x9,k=5",
    "amazons.toml:6x6",
    "atari-go.toml:7x7",
    "brandubh.toml",
    "draughts.toml",
    "konane.toml",
    "lines-of-action.toml",
    "nogo.toml:7x7",
    "oware.toml",
    "reversi.toml",
]

MAX_PLIES = 200


class Solver:
    """Answers in one process, or in a new one for each position if it is `cold`."""

    def __init__(self, binary: str, game: str, flags: list[str], *, cold: bool = False) -> None:
        self.command = [binary, "solve", str(RULES / game), *flags, "--batch", "-", "--json"]
        self.command += ["--threads", "1", "--memory", "1G"]
        self.cold = cold
        self.process: subprocess.Popen[str] | None = None
        self.seconds = 0.0
        self.answers = 0

    def ask(self, line: list[str]) -> Any:
        pipe = subprocess.PIPE
        self.process = self.process or subprocess.Popen(
            self.command, stdin=pipe, stdout=pipe, text=True
        )
        assert self.process.stdin is not None
        assert self.process.stdout is not None
        print(" ".join(line), file=self.process.stdin, flush=True)
        report = json.loads(self.process.stdout.readline())
        self.answers += 1
        if self.cold:
            self.close()
        return report

    def close(self) -> None:
        if self.process:
            before = children_seconds()
            self.process.communicate()
            self.seconds += children_seconds() - before
            self.process = None


def opening(binary: str, game: str, seed: int) -> list[str]:
    line: list[str] = []
    choose = random.Random(seed).choice
    for _ in range(2):
        flags = ["--moves", " ".join(line), "--all-moves", "--depth", "1", "--json"]
        report = json.loads(subprocess.check_output([binary, "solve", RULES / game, *flags]))
        line.append(choose(list(report["moves"])))
    return line


def play(line: list[str], players: dict[str, Solver], referee: Solver) -> int:
    """X's result, as 1, 0 or -1."""
    while len(line) < MAX_PLIES:
        report = referee.ask(line)
        if report["leaf"]:
            result = {"win": 1, "draw": 0, "loss": -1}[report["outcome"]]
            return result if report["mover"] == "first" else -result
        line.append(players[report["mover"]].ask(line)["best"])
    return 0


def match(game: str, options: argparse.Namespace) -> list[str]:
    flags = ["--time", str(options.time)]
    sides = [Solver(it, game, flags, cold=options.cold) for it in (options.binary, options.other)]
    referee = Solver(options.binary, game, ["--depth", "1"])
    results = []
    for seed in range(options.games):
        players = {"first": sides[seed % 2], "second": sides[1 - seed % 2]}
        result = play(opening(options.binary, game, seed // 2), players, referee)
        results.append(-result if seed % 2 else result)
        # What one game has taught is not kept for the next.
        for side in sides:
            side.close()
    referee.close()
    counts = [str(results.count(result)) for result in (1, 0, -1)]
    return [f"`{game}`", *counts, *(f"{1000 * it.seconds / it.answers:.0f} ms" for it in sides)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/run estimates", description=__doc__)
    parser.add_argument("other", help="the path of the build to play against")
    parser.add_argument("--only", action="append", help="play only this rule file")
    parser.add_argument("--games", type=int, default=10, help="the games of each match")
    parser.add_argument("--time", type=float, default=0.3, help="the seconds for a move")
    parser.add_argument("--cold", action="store_true", help="start afresh for each move")
    parser.add_argument("--binary", default=str(ZERMELO), help="the path of a build of zermelo")
    options = parser.parse_args()
    rows = (match(game, options) for game in options.only or GAMES)
    print_table(["Game", "Won", "Drawn", "Lost", "Our move", "The other's"], rows)


if __name__ == "__main__":
    main()
