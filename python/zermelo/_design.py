"""For a game's designer."""

import os
from collections.abc import Sequence

from . import _native
from ._arguments import FilePath, Memory, Moves, settle
from ._game import GameLike, as_game, prepare
from ._results import DesignReport
from ._shapes import Check


def check(
    game: GameLike,
    *,
    position: object = None,
    moves: Moves = None,
    games: int | None = None,
    seed: int = 1,
    threads: int | None = None,
    memory: Memory = None,
) -> Check:
    """Plays random games, counts their results, and gives `warnings` of rules that never fire."""
    native, args = prepare(locals())
    return Check(native.check(args))


def report(
    *subjects: GameLike,
    out: FilePath | None = None,
    position: object = None,
    moves: Moves = None,
    time: float = 30,
    sample: bool = False,
    playouts: Sequence[int] = (0, 30, 300),
    games: int = 1000,
    seed: int = 0,
    threads: int | None = None,
    memory: Memory = None,
) -> DesignReport:
    """Says of each game whether it is fair, which openings win, and what play is like.

    The report has the page as `html`, and `out` is a file to write it in. `time` is about the most
    for each game. A name such as `"mine.toml,stones=3..5"` stands for a game with each value.
    """
    arguments = dict(locals())
    args, named = settle(arguments), []
    sweeps = [_native.sweep(it) if isinstance(it, str) else [it] for it in subjects]
    for subject in (subject for sweep in sweeps for subject in sweep):
        game = as_game(subject, memory)
        native, own = game._prepare(arguments)
        args["position"] = own["position"]
        name = os.fspath(subject) if isinstance(subject, str | os.PathLike) else game.name
        named.append((name, native))
    page = None if out is None else _native.Output(out, "html", None)
    fields, html = _native.design_report(named, args)
    if page is not None:
        page.write([html.encode()])
    design = DesignReport(fields)
    design.html = html
    return design
