"""The reports that have more than the engine's fields, which are in `_shapes`."""

from . import _shapes
from ._report import Pictured


class Solution(_shapes.Solution):
    """The answer of `solve`, from the side of the player to move."""

    input: str | None
    """The line of a batch."""
    error: str | None
    """Why that line has no answer."""


class Bid(_shapes.BidReport, Pictured):
    """The share of the money that wins, and each side's bid and move."""


class Proper(_shapes.Proper):
    """A proper strategy. `text` is ProperTicTacToe's output, for a board read from a file."""

    text: str | None


class Thermograph(_shapes.Thermograph, Pictured):
    """What a game is worth at each tax. A wall is a list of corners, `[tax, value]`."""


class Heaps(_shapes.Heaps, Pictured):
    """The nimbers of a game on heaps, and their period."""

    @property
    def values(self) -> list[int]:  # type: ignore[override]
        """The nimber of each heap, from 0."""
        nimbers: list[int] = self["values"]
        return nimbers


class GoEndgame(_shapes.GoEndgame, Pictured):
    """The regions of a Go endgame, and its forecast. `sgf` is the record with the analysis."""

    sgf: str


class Tsumego(_shapes.Tsumego, Pictured):
    """The status of a group in Go. `sgf` is the problem with a variation for each try."""

    sgf: str


class Payola(_shapes.PayolaAdvice, Pictured):
    """The bids for a game of Payola Diplomacy."""


class DesignReport(_shapes.DesignReport):
    """What is `proved` and `sampled` of each game. `html` is the page."""

    html: str
