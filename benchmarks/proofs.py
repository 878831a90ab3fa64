"""Write and check certificates, and measure proofs that are killed or replayed."""

import argparse
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from common import RULES, ZERMELO, print_table

# The arguments of `solve`, divided by commas and spaces. A game with no small size gets an ending.
BUILT_IN = [
    "tictactoe",
    "mnk:4x4,k=4",
    "connect4:5x4",
    "othello:4x4",
    "hex:5",
    "havannah:3",
    "teeko, --moves, c3 a1 b3 a5",
    "morris:3",
    "checkers:6x6, --position, B:W14,15:BK8,K9",
    "chess, --position, 8/8/8/4k3/8/8/8/KQ6 w",
    "minimancala",
    "kalah:3,seeds=3",
    "glassbead:2",
    "go:2x2",
    "domineering:5x5",
    "amazons:4x4",
    "clobber:4x4",
    "toads",
    "nim",
]

# What follows the name of a rule file, if its own size is not small.
SUFFIXES = {
    "amazons": ":4",
    "atari-go": ":3",
    "bagh-chal": ":3,prey=1",
    "brandubh": ", --position, ...X.../......./..O..../X..k.../......./......./...X... O",
    "breakthrough": ":3x5",
    "connect4": ":5x4",
    "cram": ":4x4",
    "dobutsu": ", --position, .l./.../.G./ELG",
    "dots-and-boxes": ":2x2",
    "draughts": ":4x4,rows=1",
    "fox-and-hounds": ":6x6",
    "gobblet-gobblers": ",each=1, --moves, M@b2 S@a3 S@b1 M@c2 L@a1",
    "hex": ":4",
    "kalah": ":3,seeds=3",
    "konane": ":4",
    "lines-of-action": ":4",
    "neutreeko": ", --position, O.O.O/...../...../X..../.X..X X",
    "nogo": ":3x3",
    "order-and-chaos": ":3,k=3",
    "oware": ":2,seeds=2",
    "pentago": ":4,k=3",
    "quarto": ":2",
    "qubic": ":3",
    "quixo": ":3",
    "reversi": ":4x4",
    "six-mens-morris": ",men=3",
    "y": ":4",
}

# Each with the pieces of the tablebase in which its lines end.
LARGE = {
    "connect4-6x6": ("connect4:6x6, --weak", None),
    "connect4-7x6": ("connect4:7x6, --weak", None),
    "breakthrough-4x5": ("breakthrough.toml:4x5", None),
    "breakthrough-5x5": ("breakthrough.toml:5x5", None),
    "checkers-6x6": ("checkers:6x6", "6"),
}

KILLS = 10


def command(*arguments: object) -> list[str]:
    return [str(ZERMELO), *map(str, arguments), "--threads", "1", "--json"]


def cpu_seconds() -> float:
    """The CPU time of the children that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(*arguments: object) -> tuple[Any, float]:
    """The command's report and its CPU time, on one thread."""
    before = cpu_seconds()
    done = subprocess.run(command(*arguments), cwd=RULES, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout), cpu_seconds() - before


def certify(case: str, pieces: str | None = None) -> list[str]:
    arguments = case.split(", ")
    with tempfile.TemporaryDirectory() as folder:
        file, library = Path(folder, "proof"), []
        if pieces is not None:
            library = ["--library", str(Path(folder, "library"))]
            run("endgames", arguments[0], pieces, "--out", library[1])
        solved, writing = run("solve", *arguments, *library, "--proof", file)
        verified, checking = run("verify", file)
    if verified["outcome"] != solved["outcome"]:
        sys.exit(f"{case}: the certificate proves {verified['outcome']}, not {solved['outcome']}")
    name = f"`{arguments[0]}`" + (", an ending" if len(arguments) > 2 else "")
    counts = [f"{verified[field]:,}" for field in ("positions", "bytes")]
    return [name, verified["outcome"], *counts, f"{writing:.2f} s", f"{checking:.2f} s"]


def print_certificates(rows: Iterator[list[str]]) -> None:
    print_table(["Game", "Outcome", "Positions checked", "Bytes", "Write", "Check"], rows)


def small(_: argparse.Namespace) -> None:
    named = {case.split(", ")[0].split(":")[0] for case in BUILT_IN}
    if lacking := {game["name"] for game in run("games")[0]["games"]} - named:
        sys.exit(f"add a small case of {', '.join(sorted(lacking))}")
    files = [path.name + SUFFIXES.get(path.stem, "") for path in sorted(RULES.glob("*.toml"))]
    print_certificates(map(certify, BUILT_IN + files))


def large(options: argparse.Namespace) -> None:
    print_certificates(certify(*LARGE[name]) for name in options.only or LARGE)


def kills(options: argparse.Namespace) -> None:
    """Kills one proof at random moments, which together take most of its time."""
    solve, chance = ["solve", f"connect4:{options.board}", "--weak"], random.Random(1)
    plain, alone = run(*solve)
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        kept, unbroken = run(*solve, "--work", Path(folder, "unbroken"))
        seconds, before = time.perf_counter() - started, cpu_seconds()
        moments = sorted(chance.uniform(0, seconds) for _ in range(KILLS))
        for start, end in zip([0.0, *moments], moments, strict=False):
            arguments = command(*solve, "--work", Path(folder, "killed"))
            with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as job:
                time.sleep(end - start)
                job.kill()
        resumed, _ = run(*solve, "--work", Path(folder, "killed"))
        broken = cpu_seconds() - before
    if not plain["outcome"] == kept["outcome"] == resumed["outcome"]:
        sys.exit("the outcomes differ")
    rows = [
        ["No folder", f"{plain['nodes']:,}", f"{alone:.1f} s"],
        ["`--work`", f"{kept['nodes']:,}", f"{unbroken:.1f} s"],
        [f"`--work`, killed {KILLS} times", "", f"{broken:.1f} s"],
    ]
    print_table([f"`connect4:{options.board} --weak`", "Nodes", "CPU time"], rows)


def simulation(options: argparse.Namespace) -> None:
    solve = ["solve", f"connect4:{options.board}", "--weak"]
    with tempfile.TemporaryDirectory() as folder:
        run(*solve, "--work", folder, "--task-time", "0.0005")
        replays = run(*solve, "--work", folder, "--simulate", "16,256")[0]["simulations"]
    fields = {"workers": "", "tasks": ",", "nodes": ",", "speedup": ".1f"}
    rows = ([format(each[name], form) for name, form in fields.items()] for each in replays)
    print_table(["Workers", "Tasks", "Nodes", "Speed-up"], rows)


def main() -> None:
    parts: dict[str, Callable[[argparse.Namespace], None]] = {
        part.__name__: part for part in (small, large, kills, simulation)
    }
    parser = argparse.ArgumentParser(prog="benchmarks/run proofs", description=__doc__)
    parser.add_argument("--part", choices=parts, help="the one table to print")
    parser.add_argument("--only", nargs="+", choices=LARGE, help="the large certificates to write")
    parser.add_argument("--board", default="7x6", help="the size of Connect Four, for long proofs")
    options = parser.parse_args()
    for name in [options.part] if options.part else parts:
        parts[name](options)
        print()


if __name__ == "__main__":
    main()
