"""Bids for moves, and proper strategies."""

import warnings
from fractions import Fraction
from typing import Literal

from . import _native
from ._arguments import FilePath, Lines, Memory, Moves, deliver, read_lines, settle
from ._errors import BadInput
from ._game import GameLike, prepare
from ._results import Bid, Proper
from ._shapes import Player

# The auctions that a tree follows, as in the command.
TREE_DEPTH = 4


def bid(
    game: GameLike,
    *,
    position: object = None,
    moves: Moves = None,
    rule: str | Fraction | float = "poorman",
    mode: Literal["control", "own"] = "control",
    goal: Literal["win", "draw"] = "win",
    money: tuple[int, int] | str | None = None,
    marker: Player = "first",
    tree: bool = False,
    depth: int | None = None,
    bounds: bool = False,
    effort: int = 1,
    threads: int | None = None,
    memory: Memory = None,
) -> Bid:
    """Auctions each move: the share of the money that wins, and each side's bid and move.

    `rule` is `"poorman"`, `"richman"` or the bank's part of a winning bid. `money` is X's coins and
    O's. With `tree` or a `depth`, the report has the pruned tree, and its picture.
    """
    native, args = prepare(locals())
    if tree and depth is None:
        args["depth"] = TREE_DEPTH
    return Bid(*native.bid(args))


def proper(
    game: GameLike = "tictactoe",
    *,
    position: object = None,
    moves: Moves = None,
    board: Lines | None = None,
    weak: bool = False,
    distinct: bool = False,
    decimals: int | None = None,
    threads: int | None = None,
    memory: Memory = None,
) -> Proper:
    """Mixes the perfect moves so as to gain the most from the opponent's mistakes.

    `board` is a file, or its lines, with a board of tic-tac-toe as ProperTicTacToe reads it.
    """
    arguments = dict(locals())
    if board is None:
        native, args = prepare(arguments)
        return Proper(native.proper(args))
    if game != "tictactoe" or position is not None or moves is not None:
        raise BadInput("a board is a position of tic-tac-toe; leave out game, position and moves")
    report, text, cautions = _native.proper_board(read_lines(board), settle(arguments))
    for caution in cautions:
        warnings.warn(caution, stacklevel=2)
    result = Proper(report)
    result.text = text
    return result


def proper_strategies(
    game: GameLike = "tictactoe",
    *,
    format: Literal["csv", "json"] = "csv",
    out: FilePath | None = None,
    position: object = None,
    moves: Moves = None,
    weak: bool = False,
    distinct: bool = False,
    decimals: int | None = None,
    threads: int | None = None,
    memory: Memory = None,
) -> str | None:
    """`proper --all`: both players' strategies for every position, as text or in the file `out`."""
    native, args = prepare(locals())
    return deliver(native.strategies(args), out, format)


def efg(
    game: GameLike,
    *,
    out: FilePath | None = None,
    position: object = None,
    moves: Moves = None,
    depth: int | None = None,
    threads: int | None = None,
    memory: Memory = None,
) -> str | None:
    """A game, or a branch of it, as a tree for Gambit: as text, or in the file `out`."""
    native, args = prepare(locals())
    return deliver(native.efg(args), out, "efg", args["game"]._file)
