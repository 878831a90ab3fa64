"""A stored network or a sample as NumPy arrays, for programs that learn to play."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from ._arguments import FilePath, Memory
from ._errors import BadInput
from ._game import Game
from ._networks import Network, as_network

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

COMMON_PLANES = ["X", "O", "X to move"]


class Chunk(NamedTuple):
    """N positions of a game with M move numbers. Results are for the player to move."""

    positions: list[str]
    """N texts."""
    planes: NDArray[Any] | None
    """N × planes × height × width, as `uint8`; or what `encode` gave. None without either."""
    mover: NDArray[np.int8]
    """N: 0 if X moves, and 1 if O does."""
    outcome: NDArray[np.int8]
    """N: 1, 0 or −1 for a win, a draw or a loss."""
    score: NDArray[np.float64]
    """N."""
    distance: NDArray[np.int32]
    """N: plies to the end, or −1 for a draw or where the network has none."""
    legal: NDArray[np.bool_]
    """N × M."""
    best: NDArray[np.bool_]
    """N × M: the moves that keep the score."""
    move_score: NDArray[np.float64]
    """N × M: NaN for a move that is not legal, or not stored."""
    move_distance: NDArray[np.int32]
    """N × M: as `distance`, counting the move."""


class NamedChunk(Chunk):
    """A chunk that knows its own layout."""

    move_names: list[str]
    """The name of each move number."""
    plane_names: list[str]
    """The name of each plane."""


def natural(name: str) -> tuple[list[int | str], str]:
    """Sorts `a2` before `a10`."""
    parts = re.split(r"([0-9]+)", name)
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


def number(score: int | str | Fraction | None) -> float:
    return float("nan" if score is None else Fraction(score) if isinstance(score, str) else score)


def plies(distance: int | None) -> int:
    return -1 if distance is None else distance


class Layout:
    """The numbers of the moves and the planes. It is shown all the rows, and then fixed."""

    moves: list[str]
    planes: list[str]

    def __init__(self, game: Game, encode: Callable[[str], ArrayLike] | None) -> None:
        try:
            import numpy  # noqa: F401
        except ImportError as error:
            raise ImportError("this needs NumPy: pip install numpy") from error
        self._game, self._encode, self._shape = game, encode, (0, 0)
        self.moves_seen: set[str] = set()
        self._planes_seen: set[str] | None = None if encode else set()

    def see(self, rows: Sequence[Mapping[str, Any]]) -> None:
        self.moves_seen.update(*(row["moves"] for row in rows))
        if self._planes_seen is not None:
            found = self._game._handle.plane_names([row["position"] for row in rows])
            self._planes_seen = None if found is None else self._planes_seen.union(found[0])
            self._shape = found[1:] if found else (0, 0)

    def fix(self, moves: Sequence[str] | None, planes: Sequence[str] | None) -> None:
        self.moves = self._choose("moves", sorted(self.moves_seen, key=natural), moves)
        self.planes = []
        if self._planes_seen is not None:
            needed = COMMON_PLANES + sorted(self._planes_seen.difference(COMMON_PLANES))
            self.planes = self._choose("planes", needed, planes)

    @staticmethod
    def _choose(what: str, needed: list[str], given: Sequence[str] | None) -> list[str]:
        if given is None:
            return needed
        lacking = sorted(set(needed).difference(given))
        if lacking or len(set(given)) < len(given):
            why = f"lacks {', '.join(lacking[:8])}" if lacking else "has a name twice"
            raise BadInput(f"the list of {what} {why}")
        return list(given)

    def _planes(self, positions: list[str]) -> NDArray[Any] | None:
        import numpy as np

        if self._encode:
            return np.stack([np.asarray(self._encode(position)) for position in positions])
        if not self.planes:
            return None
        data = bytearray(self._game._handle.planes(positions, self.planes))
        return np.frombuffer(data, np.uint8).reshape(len(positions), len(self.planes), *self._shape)

    def chunk(self, rows: Sequence[Mapping[str, Any]]) -> Chunk:
        import numpy as np

        numbers = {name: index for index, name in enumerate(self.moves)}
        positions, shape = [row["position"] for row in rows], (len(rows), len(numbers))
        score = np.array([number(row["score"]) for row in rows])
        moves = [move or {} for row in rows for move in row["moves"].values()]
        places = (
            np.repeat(np.arange(len(rows)), [len(row["moves"]) for row in rows]),
            np.array([numbers[name] for row in rows for name in row["moves"]], np.intp),
        )
        legal, move_score = np.zeros(shape, np.bool_), np.full(shape, np.nan)
        move_distance = np.full(shape, -1, np.int32)
        legal[places] = True
        move_score[places] = [number(move.get("score")) for move in moves]
        move_distance[places] = [plies(move.get("distance")) for move in moves]
        return Chunk(
            positions=positions,
            planes=self._planes(positions),
            mover=np.array([row["mover"] == "second" for row in rows], np.int8),
            outcome=np.sign(score).astype(np.int8),
            score=score,
            distance=np.array([plies(row["distance"]) for row in rows], np.int32),
            legal=legal,
            best=move_score == score[:, None],
            move_score=move_score,
            move_distance=move_distance,
        )


def of_rows(
    game: Game,
    rows: Sequence[Mapping[str, Any]],
    more_moves: Iterable[str],
    moves: Sequence[str] | None,
    planes: Sequence[str] | None,
    encode: Callable[[str], ArrayLike] | None,
) -> NamedChunk:
    """The rows as one chunk. Unless the `moves` are given, `more_moves` get numbers too."""
    if not rows:
        raise BadInput("the sample is empty")
    layout = Layout(game, encode)
    layout.see(rows)
    layout.moves_seen.update(more_moves if moves is None else [])
    layout.fix(moves, planes)
    chunk = NamedChunk(*layout.chunk(rows))
    chunk.move_names, chunk.plane_names = layout.moves, layout.planes
    return chunk


class Arrays:
    """The chunks of a network, which can be gone through any number of times. See `arrays`."""

    moves: list[str]
    """The name of each move number."""
    planes: list[str]
    """The name of each plane; empty if the game has none, or with `encode`."""
    positions: int
    """The positions in all the chunks."""

    def __init__(self, network: Network, arguments: dict[str, Any]) -> None:
        self._network, self._size = network, arguments["chunk"]
        self._layout = layout = Layout(network.game, arguments["encode"])
        self._export = {name: arguments[name] for name in ("expand_symmetry", "threads", "memory")}
        if not isinstance(self._size, int) or self._size < 1:
            raise BadInput(f"chunk={self._size!r}: expected a positive number of positions")
        self.positions = 0
        for rows in self._rows():
            self.positions += len(rows)
            layout.see(rows)
        # The numbers mustn't depend on which image of a position is stored.
        if not self._export["expand_symmetry"]:
            for rows in self._rows(expand_symmetry=True):
                layout.moves_seen.update(*(row["moves"] for row in rows))
        layout.fix(arguments["moves"], arguments["planes"])
        self.moves, self.planes = layout.moves, layout.planes

    def _rows(self, **options: Any) -> Iterator[list[dict[str, Any]]]:
        lines = self._network._lines({**self._export, **options})
        while rows := [json.loads(line) for line in islice(lines, self._size)]:
            for row in rows:
                # The edge of an opening library has no results for its moves.
                if row["moves"] is None:
                    standing = self._network.game.standing(position=row["position"])
                    row["moves"] = dict.fromkeys(standing.moves)
            yield rows

    def __len__(self) -> int:
        return int(-(-self.positions // self._size))

    def __iter__(self) -> Iterator[Chunk]:
        return (self._layout.chunk(rows) for rows in self._rows())


def arrays(
    network: Network | FilePath,
    *,
    chunk: int = 16384,
    expand_symmetry: bool = False,
    moves: Sequence[str] | None = None,
    planes: Sequence[str] | None = None,
    encode: Callable[[str], ArrayLike] | None = None,
    threads: int | None = None,
    memory: Memory = None,
) -> Arrays:
    """A stored network as chunks of NumPy arrays, each of at most `chunk` positions.

    Moves are numbered in the order of their names. To give two networks one layout, pass the
    `moves` and `planes` of the larger. `encode` makes your own array of a position's text.
    """
    arguments = dict(locals())
    return Arrays(as_network(network), arguments)
