"""Play the `best` of `zermelo solve --time` against OpenSpiel's C++ Monte Carlo tree search.

Each side has one thread and the same time for a move. The first move is drawn at random, and is
played once for each side. OpenSpiel referees. Its bot is UCT with a constant of 2, one random
rollout for each leaf, and its solver. The last columns are the CPU time that each side really took.
"""

import argparse
import json
import random
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import pyspiel
from common import RULES, ZERMELO, children_seconds, print_table


def pawn_move(text: str) -> str:
    """OpenSpiel's first player sits at the top, and a star marks a capture."""
    squares = [f"{text[at]}{9 - int(text[at + 1])}" for at in (0, 2)]
    return "-x"[text.endswith("*")].join(squares)


# The game in each program, and our name for one of OpenSpiel's moves.
GAMES: dict[str, tuple[str, str, Callable[[str], str]]] = {
    "breakthrough.toml": (str(RULES / "breakthrough.toml"), "breakthrough", pawn_move),
    "hex:9": ("hex:9", "hex(board_size=9)", str),
    "hex.toml:9": (str(RULES / "hex.toml:9"), "hex(board_size=9)", str),
    "havannah:5": ("havannah:5", "havannah(board_size=5)", str),
}


def ask(solver: "subprocess.Popen[str]", line: list[str]) -> str:
    assert solver.stdin is not None
    assert solver.stdout is not None
    print(" ".join(line), file=solver.stdin, flush=True)
    report = json.loads(solver.stdout.readline())
    if "error" in report:
        sys.exit(report["error"])
    return str(report["best"])


def their_move(bot: Any, state: Any) -> int:
    """On a busy machine its time can pass before the root has children, and `step` would crash."""
    while not (root := bot.mcts_search(state)).children:
        pass
    return int(root.best_child().action)


def match(title: str, binary: str, games: int, seconds: float) -> list[str]:
    ours, theirs, rename = GAMES[title]
    game: Any = pyspiel.load_game(theirs)
    command = [binary, "solve", ours, "--json", "--threads", "1", "--memory", "1G"]
    results, moves, their_seconds, before = [], [0, 0], 0.0, children_seconds()
    command += ["--time", str(seconds), "--batch", "-"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as solver:
        for seed in range(games):
            rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
            bot = pyspiel.MCTSBot(
                game, rollouts, 2, 1 << 30, 1000, True, seed, False, max_wall_clock_time=seconds
            )
            state, side = game.new_initial_state(), seed % 2
            line: list[str] = []
            while not state.is_terminal():
                names = {it: rename(state.action_to_string(it)) for it in state.legal_actions()}
                is_ours = state.current_player() == side
                if not line:
                    action = random.Random(seed // 2).choice(list(names))
                elif is_ours:
                    action = {name: it for it, name in names.items()}[ask(solver, line)]
                else:
                    began = time.process_time()
                    action = their_move(bot, state)
                    their_seconds += time.process_time() - began
                moves[is_ours] += bool(line)
                line.append(names[action])
                state.apply_action(action)
            results.append(state.returns()[side])
    means = (children_seconds() - before) / moves[True], their_seconds / moves[False]
    counts = [str(results.count(result)) for result in (1, 0, -1)]
    return [f"`{title}`", *counts, *(f"{1000 * mean:.1f} ms" for mean in means)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/run matches", description=__doc__)
    parser.add_argument("--only", choices=GAMES, action="append", help="play only this game")
    parser.add_argument("--games", type=int, default=50, help="the games of each match")
    parser.add_argument("--time", type=float, default=0.01, help="the seconds for a move")
    parser.add_argument("--binary", default=str(ZERMELO), help="the path of a build of zermelo")
    options = parser.parse_args()
    rows = (match(it, options.binary, options.games, options.time) for it in options.only or GAMES)
    print_table(["Game", "Won", "Drawn", "Lost", "Our move", "OpenSpiel's"], rows)


if __name__ == "__main__":
    main()
