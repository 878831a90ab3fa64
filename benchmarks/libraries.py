"""Time endgame and opening libraries, each built from nothing on all cores, and check them."""

import argparse
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from common import measure, print_table, reference_lines

# The four-piece endings with the most to build, and two of five, with their published longest
# mates in plies.
CHESS = {"KQvKP": 57, "KRvKP": 85, "KPvKP": 65, "KRBvKR": 129, "KBBvKN": 155}
CHECKERS = {"checkers-5": "5", "checkers-6": "6"}
NAMES = [*CHESS, *CHECKERS, "openings"]

# Each of these takes a good part of an hour, so it runs only if it is named.
LONG = {
    "chess-5": ["chess", "5"],
    "KRNvKNN": ["chess", "KRNvKNN", "--memory", "4G"],
    "checkers-4v3": ["checkers", "4v3", "--outcomes"],
}

PROBES = 30


def report(*arguments: str) -> Any:
    return measure(list(arguments)).reports[0]


def build(arguments: list[str], folder: str) -> tuple[Any, list[str]]:
    """The command's report, and its time, peak memory and disk."""
    run = measure([*arguments, "--out", folder])
    disk = sum(file.stat().st_size for file in Path(folder).iterdir()) / 2**10
    size = f"{disk:,.1f} KiB" if disk < 2**10 else f"{disk / 2**10:,.1f} MiB"
    return run.reports[0], [f"{run.seconds:,.1f} s", f"{run.mebibytes:,} MiB", size]


def check_mates(slices: list[Any], folder: str) -> None:
    """Each ending's longest mate must be the reference's, and its position must take that long."""
    longest = {each["name"]: each["longest"] for each in slices}
    due: dict[str, int] = {}
    for line in reference_lines("chess/longest-mates.tsv")[1:]:
        ending, fen, plies = line.split("\t")
        _, white, black = ending.split("K")
        for name in {f"K{white}vK{black}", f"K{black}vK{white}"} & longest.keys():
            due[name] = max(due.get(name, 0), int(plies))
            found = report("probe", folder, "--position", fen)
            if (found["outcome"], found["distance"]) != ("win", int(plies)):
                sys.exit(
                    f"{fen}: a {found['outcome']} in {found['distance']}, not a mate in {plies}"
                )
    if wrong := [name for name, plies in longest.items() if due and due.get(name) != plies]:
        sys.exit(f"these longest mates are not the reference's: {', '.join(wrong)}")
    print(f"{len(due)} longest mates equal the reference's.", file=sys.stderr)


def endgames(job: list[str], folder: str) -> list[str]:
    built, costs = build(["endgames", *job], folder)
    slices, (game, material) = built["slices"], job[:2]
    if material in CHESS and slices[-1]["longest"] != CHESS[material]:
        sys.exit(f"{material}: the longest win is {slices[-1]['longest']}, not {CHESS[material]}")
    if game == "chess":
        check_mates(slices, folder)
    positions = sum(each["positions"] for each in slices)
    return [f"`endgames {' '.join(job)}`", f"{positions:,}", *costs]


def openings(game: str, plies: int, folder: str) -> list[str]:
    built, costs = build(["openings", game, str(plies)], folder)
    chance, lines = random.Random(1), {""}
    while len(lines) <= PROBES:
        line: list[str] = []
        for _ in range(chance.randint(1, plies)):
            legal = report("probe", folder, "--moves", " ".join(line))["moves"]
            line.append(chance.choice(list(legal)))
        lines.add(" ".join(line))
    for moves in sorted(lines):
        stored, fresh = (
            [answer[field] for field in ("outcome", "score", "distance")]
            for answer in (
                report("probe", folder, "--moves", moves),
                report("solve", game, "--moves", moves),
            )
        )
        if stored != fresh:
            sys.exit(f"{game} after {moves!r}: the library has {stored}, and solve finds {fresh}")
    print(f"The start and {len(lines) - 1} probes equal a fresh solve.", file=sys.stderr)
    return [f"`openings {game} {plies}`", f"{built['positions']:,}", *costs]


def table(options: argparse.Namespace) -> Iterator[list[str]]:
    for name in options.only or NAMES:
        with tempfile.TemporaryDirectory() as folder:
            if name in CHESS:
                yield endgames(["chess", name], folder)
            elif name in CHECKERS:
                yield endgames(["checkers", CHECKERS[name]], folder)
            elif name in LONG:
                yield endgames(LONG[name], folder)
            else:
                yield openings(f"connect4:{options.board}", 4, folder)


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/run libraries", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=[*NAMES, *LONG], help="the libraries to build")
    parser.add_argument("--board", default="7x6", help="the size of Connect Four, for openings")
    print_table(["Command", "Positions", "Time", "Peak memory", "Disk"], table(parser.parse_args()))


if __name__ == "__main__":
    main()
