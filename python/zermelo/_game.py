"""A game, however it was given."""

import os
import sys
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from . import _native
from ._arguments import FilePath, Memory, Moves, settle
from ._errors import BadInput
from ._openspiel import OpenSpiel
from ._report import Picture
from ._rules import PositionTable, Rules
from ._shapes import GameInfo, Standing

# Any object with the methods of `Rules` will do, as will a `pyspiel.Game`.
GameLike: TypeAlias = "Game | FilePath | Rules[Any, Any] | object"


class Game:
    """A game, ready for any function. Making one once saves reading or playing it again.

    `source` is a name such as `"connect4:5x4"`, the path of a game file, an object with the
    methods of `Rules`, or one of OpenSpiel's games. A file must fit in `memory`.
    """

    _handle: _native.Game
    _table: PositionTable | None = None
    _file: str | None = None
    # A function and its arguments, by which another process can make the same game.
    _recipe: tuple[Callable[..., "Game"], tuple[Any, ...]]

    def __init__(self, source: GameLike, *, memory: Memory = None) -> None:
        if isinstance(source, Game):
            vars(self).update(vars(source))
        elif isinstance(source, _native.Game):
            self._handle = source
        elif isinstance(source, str | os.PathLike):
            name = os.fspath(source)
            try:
                self._handle, self._recipe = _native.Game.named(name), (Game, (name,))
            except BadInput:
                self._handle = _native.Game.open(name, settle({"memory": memory}))
                self._file = os.path.abspath(name)
                self._recipe = (Game, (self._file,))
        else:
            if isinstance(source, getattr(sys.modules.get("pyspiel"), "Game", ())):
                source = OpenSpiel(source)
            self._table = PositionTable(source() if isinstance(source, type) else source)
            self._handle = _native.Game.of_table(self._table)
            self._recipe = (Game, (self._table.rules,))

    @classmethod
    def _read(cls, kind: str, text: str) -> "Game":
        game = cls(_native.Game.read(kind, text))
        game._recipe = (cls._read, (kind, text))
        return game

    @classmethod
    def from_text(cls, text: str) -> "Game":
        """The game in the text of any kind of game file."""
        return cls._read("text", text)

    @classmethod
    def from_rules(cls, text: str, size: str | int | None = None, **parameters: object) -> "Game":
        """The game in the text of a rule file, at a size such as `"4x3"`, with its parameters."""
        settings = "".join(
            f",{key}={str(setting).lower() if isinstance(setting, bool) else setting}"
            for key, setting in parameters.items()
        )
        return cls._read(f"rules{'' if size is None else f':{size}'}{settings}", text)

    @classmethod
    def from_gdl(cls, text: str) -> "Game":
        """The game in the text of a GDL file."""
        return cls._read("gdl", text)

    @classmethod
    def from_graph(cls, text: str) -> "Game":
        """The game in the text of a graph file."""
        return cls._read("graph", text)

    @classmethod
    def from_efg(cls, text: str) -> "Game":
        """The game in the text of a Gambit `.efg` file."""
        return cls._read("efg", text)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._recipe

    def __repr__(self) -> str:
        return f"Game({self.name!r})"

    def _repr_svg_(self) -> str:
        return self.svg()

    def _prepare(self, arguments: Mapping[str, Any]) -> tuple[_native.Game, dict[str, Any]]:
        """The native game, and a function's arguments as it reads them."""
        args = settle(arguments)
        if self._table:
            # A failure lasts, so that no analysis goes on after it. A new call starts afresh.
            if self._handle.has_failed():
                Game.__init__(self, self._table.rules)
            args["memory"] = self._table.share(args["memory"])
            if args.get("position") is not None:
                args["position"] = self._table.locate(args["position"])
        return self._handle, args

    @property
    def name(self) -> str:
        """The name with nothing left to a default, such as `mnk:4x3,k=3`."""
        return self._handle.name()

    def standing(self, *, position: object = None, moves: Moves = None) -> Standing:
        """The turn and the legal moves of a position, without any search."""
        native, args = self._prepare(locals())
        return Standing(native.standing(args))

    def draw(self, *, position: object = None, moves: Moves = None) -> str:
        """The board, as lines of text."""
        native, args = self._prepare(locals())
        return native.draw(args)

    def svg(self, *, position: object = None, moves: Moves = None) -> Picture:
        """The board, as a picture."""
        native, args = self._prepare(locals())
        return Picture(native.svg(args))


def as_game(game: GameLike, memory: Memory = None) -> Game:
    return game if isinstance(game, Game) else Game(game, memory=memory)


def prepare(arguments: Mapping[str, Any]) -> tuple[_native.Game, dict[str, Any]]:
    """`Game._prepare`, for the `game` among the arguments. That becomes a `Game`."""
    game = as_game(arguments["game"], arguments.get("memory"))
    return game._prepare({**arguments, "game": game})


def games() -> list[GameInfo]:
    """The built-in games, with their options and notation."""
    return [GameInfo(game) for game in _native.games()]
