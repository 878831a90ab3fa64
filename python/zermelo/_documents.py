"""The commands that read a file of their own kind: Go records, and Payola's theatres."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Literal, TypeAlias

from . import _native
from ._arguments import FilePath, Memory, settle
from ._errors import BadInput
from ._results import GoEndgame, Payola, Tsumego

Colour: TypeAlias = Literal["black", "white"]
GoRules: TypeAlias = Literal["japanese", "chinese", "aga", "area"]

USUAL_SWEEP = "-0.25..2:0.25"


def _listed(items: str | Iterable[str]) -> list[str]:
    return [items] if isinstance(items, str) else list(items)


def _check_source(file: FilePath | None, text: str | None) -> None:
    if (file is None) == (text is None):
        raise BadInput("give either a file or its text")


def go_endgame(
    file: FilePath | None = None,
    *,
    text: str | None = None,
    move: int | None = None,
    safe: str | Iterable[str] = (),
    dead: str | Iterable[str] = (),
    regions: str | Iterable[str] = (),
    ignore_marks: bool = False,
    komaster: Colour | None = None,
    komi: Fraction | float | str | None = None,
    to_move: Colour | None = None,
    rules: GoRules | None = None,
    time: float | None = None,
    review: bool = False,
    bottom_up: bool = False,
    threads: int | None = None,
    memory: Memory = None,
) -> GoEndgame:
    """Values each play of a Go endgame, from SGF or a text diagram, and forecasts the result."""
    args = settle(locals())
    _check_source(file, text)
    args.update(safe=_listed(safe), dead=_listed(dead), regions=_listed(regions))
    report, svg, sgf = _native.go_endgame(args)
    endgame = GoEndgame(report, svg)
    endgame.sgf = sgf
    return endgame


def tsumego(
    file: FilePath | None = None,
    *,
    text: str | None = None,
    target: str | None = None,
    to_move: Colour | None = None,
    move: int | None = None,
    safe: str | Iterable[str] = (),
    region: str | None = None,
    rules: GoRules | None = None,
    time: float | None = None,
    threads: int | None = None,
    memory: Memory = None,
) -> Tsumego:
    """Proves whether a group in Go lives, dies, or is a ko or a seki, and finds the key move."""
    args = settle(locals())
    _check_source(file, text)
    args.update(safe=_listed(safe))
    report, svg, sgf = _native.tsumego(args)
    solved = Tsumego(report, svg)
    solved.sgf = sgf
    return solved


def payola(
    file: FilePath | None = None,
    *,
    text: str | None = None,
    power: str | None = None,
    stake: float | Fraction | str | None = None,
    balance: float | Fraction | str | None = None,
    after: str | Iterable[str] = (),
    seed: int | None = None,
    sweep: bool | str = False,
) -> Payola:
    """Works out the bids for a game of Payola Diplomacy, from a position or its theatres.

    The file is TOML, or a position as DPjudge lists it, or the JSON of PyPI's `diplomacy`. `power`
    is who you are, `stake` what a centre is worth, and `balance` your silver.

    `after` moves on a season for each of its results, such as `"won"` or `"Tunis=lost"`. With
    `sweep`, or a range for it such as `"0..2:0.5"`, the report's picture is a chart; otherwise it
    is the map of the position.
    """
    args = settle(locals())
    _check_source(file, text)
    args["sweep"] = USUAL_SWEEP if sweep is True else sweep or None
    for name, amount in (("stake", stake), ("balance", balance)):
        args[name] = None if amount is None else str(amount)
    seasons = []
    for season in _listed(after):
        theatre, _, result = season.rpartition("=")
        if result.strip().lower() not in ("won", "lost"):
            raise BadInput(f"after={season!r}: expected won or lost, as in Tunis=lost")
        seasons.append((theatre or None, result.strip().lower() == "won"))
    return Payola(*_native.payola(seasons, args))
