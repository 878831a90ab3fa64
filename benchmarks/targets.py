"""Time the hardest solves, each as a whole process, and check them against published results."""

import argparse
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from common import measure, print_table, reference_lines

# The first moves that win Hex 7x7, from Hayward and others, "Solving 7x7 Hex" (2005).
HEX_WINS = "g1 c2 e2 f2 g2 b3 c3 d3 e3 f3 a4 b4 c4 d4 e4 f4 g4 b5 c5 d5 e5 f5 a6 b6 c6 e6 a7"

# X wins each in the proof of base 4 in Ewalds, "Playing and Solving Havannah" (2012).
HAVANNAH_WINS = [
    "d4 a1 g7 a4 b3 c5 d6 d7",
    "b2 b3 c3 a4",
    "b3 d1 a1 a4 g7 g4 e3 f6 f7 d7 c5 e6 f5 g6",
    "a2 d7 b4 a1 g4 g7 e6 e2 b2 b1 c2 c1",
    "b2 e6 d7 a1 c5 a4",
]


def scores(reports: list[Any]) -> list[int]:
    return [report["score"] for report in reports]


def wins(reports: list[Any]) -> list[str]:
    return sorted(name for name, move in reports[0]["moves"].items() if move["outcome"] == "win")


def outcome(reports: list[Any]) -> Any:
    return reports[0]["outcome"]


def outcomes(reports: list[Any]) -> set[str]:
    return {report["outcome"] for report in reports}


def ending(reports: list[Any]) -> tuple[str, int]:
    return reports[0]["outcome"], reports[0]["distance"]


@dataclass(frozen=True)
class Work:
    command: str
    answer: Callable[[list[Any]], object]
    expected: object
    lines: list[str] = field(default_factory=list)


def pons(count: int) -> Work:
    lines = reference_lines("connect4/begin-hard.txt")[:count]
    expected = [int(line.split()[1]) for line in lines]
    return Work("solve connect4 --memory 1G --batch -", scores, expected, lines)


def ffo(count: int, flags: str) -> Work:
    lines = reference_lines("othello/fforum-40-59.obf")[:count]
    expected = [int(line.split(";")[1].split(":")[1]) for line in lines]
    return Work(f"solve othello {flags} --batch -", scores, expected, lines)


WORKS: dict[str, Callable[[], Work]] = {
    "connect4": lambda: Work("solve connect4 --memory 1G", ending, ("win", 41)),
    "connect4-8x5": lambda: Work("solve connect4:8x5 --memory 1G", outcome, "win"),
    "connect4-6x7": lambda: Work("solve connect4:6x7 --memory 1G", outcome, "win"),
    "begin-hard": lambda: pons(50),
    "ffo-40-49": lambda: ffo(10, "--threads 1 --memory 64M"),
    "ffo-40-59": lambda: ffo(20, "--memory 4G"),
    "othello-6x6": lambda: Work("solve othello:6x6", scores, [-4]),
    "havannah": lambda: Work("solve havannah:3 --all-moves", outcome, "win"),
    "havannah-4": lambda: Work(
        "solve havannah:4 --weak --batch -", outcomes, {"win"}, HAVANNAH_WINS
    ),
    "hex": lambda: Work("solve hex:7 --all-moves --weak", wins, sorted(HEX_WINS.split())),
    "hex-8x8": lambda: Work("solve hex:8 --moves d5 --weak", outcome, "loss"),
    "domineering": lambda: Work("solve domineering:8x8 --threads 1", outcome, "win"),
    "domineering-9x9": lambda: Work("solve domineering:9x9", outcome, "win"),
    "domineering-10x10": lambda: Work("solve domineering:10x10 --weak --threads 1", outcome, "win"),
    "clobber-2x15": lambda: Work("solve clobber:15x2 --threads 1", outcome, "loss"),
    "clobber": lambda: Work("solve clobber:5x6", outcome, "loss"),
    "kalah": lambda: Work("solve kalah:6,seeds=5", scores, [12]),
    "checkers": lambda: Work("solve checkers:6x6", outcome, "draw"),
    "map": lambda: Work("map connect4:6x5", outcome, "draw"),
}


def rows(names: list[str]) -> Iterator[list[str]]:
    for name in names:
        work = WORKS[name]()
        if work.expected == []:
            continue
        run = measure(work.command.split(), "\n".join(work.lines))
        if (answer := work.answer(run.reports)) != work.expected:
            sys.exit(f"{name}: the answer is {answer}, not {work.expected}")
        nodes = sum(report.get("nodes") or report["positions"] for report in run.reports)
        yield [name, f"{run.seconds:.3g} s", f"{nodes:,}", f"{run.mebibytes:,} MiB"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/run targets", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=WORKS, help="the solves to run")
    names = parser.parse_args().only or list(WORKS)
    print_table(["Work", "Time", "Nodes or positions", "Peak memory"], rows(names))


if __name__ == "__main__":
    main()
