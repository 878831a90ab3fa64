"""Games against the computer."""

import random
from fractions import Fraction
from typing import Any, Literal, overload

from . import _native
from ._arguments import Folders, Memory, Moves, move_name
from ._game import Game, GameLike, prepare
from ._results import Bid, Solution
from ._shapes import Auction, Reply, Scoresheet


class _Play:
    def __init__(self, game: Game, handle: _native.Match | _native.BiddingMatch) -> None:
        self.game, self._handle = game, handle

    def __repr__(self) -> str:
        return self.game.draw(position=self.scoresheet.position)

    def _repr_svg_(self) -> str:
        return self.game.svg(position=self.scoresheet.position)

    @property
    def scoresheet(self) -> Scoresheet:
        """The `moves` so far, the `position` and `mover`, if it is `over`, and the `winner`."""
        return Scoresheet(self._handle.scoresheet())

    @property
    def legal_moves(self) -> list[str]:
        """The name of each."""
        return self._handle.legal_moves()

    def play(self, move: object) -> None:
        """Makes a move, for whichever side's turn it is."""
        self._handle.play(move_name(move))

    def undo(self) -> bool:
        """Takes back a move, and says whether there was one."""
        return self._handle.undo()


class Match(_Play):
    """A game in progress. You or the computer may make any move. A notebook shows its board."""

    _handle: _native.Match

    def reply(self) -> Reply:
        """Has the computer move. The report has the `move`, and what it knew of the position."""
        return Reply(self._handle.reply())

    def hint(self) -> Solution:
        """What the computer can find out about the position and each move."""
        return Solution(self._handle.hint())


class BiddingMatch(_Play):
    """A game for money in progress. An auction comes before each move, and its winner chooses."""

    _handle: _native.BiddingMatch

    def auction(self, first: int | None = None, second: int | None = None) -> Auction:
        """Takes X's bid and O's, and names the `winner`. The computer makes any that is None."""
        return Auction(self._handle.auction(locals()))

    def reply(self) -> str:
        """Has the computer choose the move for the winner of the auction, and gives its name."""
        return self._handle.reply()

    def hint(self) -> Bid:
        """How the game stood before the auction for the next move."""
        return Bid(self._handle.hint())


@overload
def play(
    game: GameLike,
    *,
    position: object = ...,
    moves: Moves = ...,
    opponent: Literal["perfect", "proper"] = ...,
    errors: float = ...,
    time: float = ...,
    seed: int | None = ...,
    library: Folders = ...,
    threads: int | None = ...,
    memory: Memory = ...,
) -> Match: ...
@overload
def play(
    game: GameLike,
    *,
    bidding: Literal[True],
    position: object = ...,
    moves: Moves = ...,
    money: tuple[int, int] | str | None = ...,
    rule: str | Fraction | float = ...,
    goal: Literal["win", "draw"] = ...,
    threads: int | None = ...,
    memory: Memory = ...,
) -> BiddingMatch: ...
def play(
    game: GameLike,
    *,
    position: object = None,
    moves: Moves = None,
    opponent: Literal["perfect", "proper"] = "perfect",
    errors: float = 0,
    time: float = 3,
    seed: int | None = None,
    library: Folders = None,
    bidding: bool = False,
    money: tuple[int, int] | str | None = None,
    rule: str | Fraction | float = "poorman",
    goal: Literal["win", "draw"] = "win",
    threads: int | None = None,
    memory: Memory = None,
) -> Any:
    """Starts a game against the computer, which errs on purpose at the rate `errors`.

    With `bidding`, it is a game for money, with 100 coins a side unless `money` says otherwise.
    """
    native, args = prepare(locals())
    if bidding:
        return BiddingMatch(args["game"], _native.BiddingMatch(native, args))
    args["seed"] = random.randrange(1_000_000) if seed is None else seed
    return Match(args["game"], _native.Match(native, args))
