"""Time `zermelo solve` on rule files: beside the built-in games, and on variants that match none.

Each is timed once, as a whole process. With --other, the variants are also timed on another build
of Zermelo, which must give the same scores.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from common import RULES, measure, print_table

# The file, the same game built in, the flags, and the published outcome.
KNOWN = [
    ("connect4.toml", "connect4", [], "win"),
    ("connect4.toml:6x5", "connect4:6x5", ["--weak"], "draw"),
    ("tictactoe.toml:5x5,k=4", "mnk:5x5,k=4", ["--weak"], "draw"),
    ("tictactoe.toml:7x7,k=5", "mnk:7x7,k=5", ["--weak"], "draw"),
    ("hex.toml:5", "hex:5", ["--weak"], "win"),
    ("hex.toml:6", "hex:6", ["--weak"], "win"),
    ("kalah.toml:6,seeds=3", "kalah:6,seeds=3", ["--weak"], "win"),
    ("reversi.toml:6x6", "othello:6x6", [], "loss"),
    ("breakthrough.toml:5x5", None, [], "loss"),
    ("qubic.toml", None, ["--weak"], "win"),
]

PLACE, DROP = "move = { type = 'place' }\n", "move = { type = 'drop' }\n"
PAWNS = "piece = { start = 'near 2' }\n"

VARIANTS = {
    "Four in a row, falling, with holes": f"""{DROP}board = {{ size = '6x5', holes = 'a1 f1 c5' }}
        goal = {{ type = 'line', length = 4 }}""",
    "Five in a row, falling": f"""{DROP}board = {{ size = '5x5' }}
        goal = {{ type = 'line', length = 5 }}""",
    "Four in a row round a hole": f"""{PLACE}board = {{ size = '5x4', holes = 'c2' }}
        goal = {{ type = 'line', length = 4 }}""",
    "Make a square": f"""{PLACE}board = {{ size = '5x4' }}
        goal = {{ type = 'pattern', patterns = ['a1 b1 a2 b2'] }}""",
    "Three in a row loses": f"""{PLACE}board = {{ size = '5x4' }}
        goal = {{ type = 'line', length = 3, result = 'lose' }}""",
    "Hex with a hole": f"""{PLACE}board = {{ shape = 'rhombus', size = '5x4', holes = 'c2' }}
        goal.type = 'connect'
        goal.places = {{ X = ['top', 'bottom'], O = ['left', 'right'] }}""",
    "Y": f"""{PLACE}board = {{ shape = 'triangle', size = 6 }}
        goal = {{ type = 'connect', places = ['left', 'right', 'bottom'] }}""",
    "Reversi with no corners": """board = { size = '6x5', holes = 'corners' }
        piece = { start = { X = 'c2 d3', O = 'c3 d2' } }
        play = { stuck = 'pass' }
        move = { type = 'flip' }
        goal = { type = 'most', count = 'pieces', margin = true }""",
    "Kalah with no captures": """board = { shape = 'pits', size = 5, seeds = 3 }
        move = { type = 'sow', store = true, again = 'store' }
        goal = [{ type = 'count', when = 'seeds = 0', result = 'end' },
            { type = 'most', count = 'store + seeds', margin = true }]""",
    "A race of chess pawns": f"""{PAWNS}board = {{ size = '4x6' }}
        move = [{{ type = 'step', directions = 'forward' }},
            {{ type = 'step', directions = 'forward-diagonal', onto = 'enemy' }}]
        goal = [{{ type = 'reach', place = 'far' }}, {{ type = 'last-move' }}]""",
}


def known_rows() -> Iterator[list[str]]:
    for file, built_in, flags, outcome in KNOWN:
        runs = [measure(["solve", game, *flags]) for game in [str(RULES / file), built_in] if game]
        if any(run.reports[0]["outcome"] != outcome for run in runs):
            sys.exit(f"{file} is not a {outcome}")
        times = [f"{run.seconds:.2g} s" for run in runs]
        yield [f"`{' '.join([file, *flags])}`", outcome, *times, ""][:4]


def time_other(binary: str, path: Path, score: int, limit: float) -> float:
    """The seconds that another build takes, or `limit` if it takes longer."""
    started = time.perf_counter()
    try:
        command = [binary, "solve", str(path), "--json"]
        run = subprocess.run(command, capture_output=True, check=True, timeout=limit)
    except subprocess.TimeoutExpired:
        return limit
    if json.loads(run.stdout)["score"] != score:
        sys.exit(f"the builds disagree on\n{path.read_text()}")
    return time.perf_counter() - started


def variant_rows(other: str | None, limit: float) -> Iterator[list[str]]:
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "variant.toml")
        for name, rules in VARIANTS.items():
            path.write_text(rules)
            run = measure(["solve", str(path)])
            row = [name, str(run.reports[0]["score"]), f"{run.seconds:.2g} s"]
            if other:
                seconds = time_other(other, path, run.reports[0]["score"], limit)
                ratios.append(seconds / run.seconds)
                over = "over " if seconds == limit else ""
                row += [f"{over}{seconds:.2g} s", f"{over}{ratios[-1]:.0f}×"]
            yield row
    if ratios:
        yield ["Geometric mean", "", "", "", f"{statistics.geometric_mean(ratios):.0f}×"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/run own_games", description=__doc__)
    parser.add_argument("--other", help="the path of another build of zermelo")
    parser.add_argument("--limit", type=float, default=10, help="its seconds for each variant")
    options = parser.parse_args()
    print_table(["`solve`", "Outcome", "Rule file", "Built in"], known_rows())
    print()
    headings = ["Variant", "Score", "Time", *(["Other build", "Ratio"] if options.other else [])]
    print_table(headings, variant_rows(options.other, options.limit))


if __name__ == "__main__":
    main()
