"""Grades an agent against the truth, by breadth-first search of all play against it."""

from collections import deque
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any, Literal, TypeAlias

from ._agents import Agent, Chooser
from ._arguments import Folders, Memory, Moves
from ._errors import BadInput
from ._game import GameLike
from ._report import Report
from ._shapes import Standing
from ._solving import Solver

Side: TypeAlias = Literal["first", "second"]
SIDES: tuple[Side, Side] = ("first", "second")


class AgentMistake(Report):
    """A move of the agent's that loses score."""

    position: str
    move: str
    chance: float
    """How likely the agent is to make it there."""
    best: str
    before: int | Fraction
    """The agent's score before it."""
    after: int | Fraction
    blunder: bool
    """Whether it changes the outcome."""


class SideGrade(Report):
    """How an agent plays one side."""

    graded: int
    """The positions in which its move was graded."""
    ungraded: int
    """Those that were not proved in time."""
    error_rate: float | None
    """Its chance of a mistake, on average over the graded positions."""
    blunder_rate: float | None
    """The same for mistakes that change the outcome."""
    mistakes: list[AgentMistake]
    line: list[str] | None
    """The moves, by both sides, of a shortest game that it can lose. None if none was found."""
    complete: bool
    """Whether all play against it was seen. Then no `line` means that it can't be beaten."""


class Grade(Report):
    """The answer of `grade`."""

    graded: int
    error_rate: float | None
    blunder_rate: float | None
    line: list[str] | None
    """The shortest of the sides' lines."""
    complete: bool
    players: Mapping[str, SideGrade]
    """For `first` and `second`, or the one that was asked for."""


def _sign(score: int | Fraction) -> int:
    return (score > 0) - (score < 0)


class _Side:
    """The grading of one side."""

    def __init__(self, solver: Solver, side: Side, agent: Agent, time: float) -> None:
        self.solver, self.side, self.time = solver, side, time
        self.choose = Chooser(solver.game, agent)
        self.graded = self.ungraded = 0
        self.mistakes: list[dict[str, Any]] = []
        self.line: list[str] | None = None
        self.complete = False

    def count(self, position: str, chances: dict[str, float], moves: Mapping[str, Any]) -> None:
        scores = {name: move["score"] for name, move in moves.items()}
        if None in scores.values():
            self.ungraded += 1
            return
        self.graded += 1
        # Of the moves with the best score, the quickest win or the slowest loss.
        scores = {name: Fraction(s) if isinstance(s, str) else s for name, s in scores.items()}
        before = max(scores.values())
        best = min(
            (name for name in scores if scores[name] == before),
            key=lambda name: _sign(before) * (moves[name]["distance"] or 0),
        )
        self.mistakes += [
            {"position": position, "move": move, "chance": chance, "best": best}
            | {"before": before, "after": after, "blunder": _sign(before) != _sign(after)}
            for move, chance in chances.items()
            if (after := scores[move]) < before
        ]

    def take_rows(self, rows: list[Mapping[str, Any]]) -> None:
        for row in rows:
            if row["mover"] == self.side and row["moves"]:
                chances = self.choose(row["position"], self.side, list(row["moves"]))
                self.count(row["position"], chances, row["moves"])

    def explore(self, start: Standing, limit: int, grades: bool) -> None:
        """Tries every move of the opponent's, and every one that the agent may make."""
        # The position and the move from which each was first reached.
        parents: dict[str, tuple[str, str] | None] = {start.position: None}
        queue, asked = deque([start]), 0
        while queue:
            at = queue.popleft()
            moves = at.moves
            if at.mover == self.side and moves:
                if asked == limit:
                    return
                asked += 1
                chances = self.choose(at.position, self.side, moves)
                moves = sorted(chances, key=chances.__getitem__, reverse=True)
                if grades:
                    truth = self.solver.solve(position=at.position, all_moves=True, time=self.time)
                    self.count(at.position, chances, truth["moves"])
            for move in moves:
                after = self.solver.game.standing(position=at.position, moves=move)
                if after.position not in parents:
                    parents[after.position] = (at.position, move)
                    queue.append(after)
                    if self.line is None and self.has_lost(after):
                        self.line = self.trace(parents, after.position)
            if self.line is not None and not grades:
                break
        self.complete = not queue

    def has_lost(self, at: Standing) -> bool:
        return at.score is not None and _sign(at.score) == (-1 if at.mover == self.side else 1)

    @staticmethod
    def trace(parents: dict[str, tuple[str, str] | None], position: str) -> list[str]:
        line = []
        while step := parents[position]:
            position, move = step
            line.append(move)
        return line[::-1]


def _summary(sides: list[_Side]) -> dict[str, Any]:
    graded = sum(side.graded for side in sides)
    mistakes = [mistake for side in sides for mistake in side.mistakes]
    errors = sum(mistake["chance"] for mistake in mistakes)
    blunders = sum(mistake["chance"] for mistake in mistakes if mistake["blunder"])
    lines = [side.line for side in sides if side.line is not None]
    return {
        "graded": graded,
        "error_rate": errors / graded if graded else None,
        "blunder_rate": blunders / graded if graded else None,
        "line": min(lines, key=len, default=None),
        "complete": all(side.complete for side in sides),
    }


def grade(
    game: GameLike,
    agent: Agent | tuple[Agent, Agent],
    *,
    player: Side | None = None,
    rows: Iterable[Mapping[str, Any]] | None = None,
    limit: int = 10_000,
    time: float = 60,
    position: object = None,
    moves: Moves = None,
    library: Folders = None,
    threads: int | None = None,
    memory: Memory = None,
) -> Grade:
    """Finds an agent's error rate, and the shortest line of play that beats it.

    The agent is a function from a `Turn` to a move, or to a mapping of moves to their chances; or
    an OpenSpiel bot or policy; or a pair of these, for X and O. It plays each side, or one
    `player`, against every possible opponent, and is asked about `limit` positions at most for
    each. It is graded in those positions, or else in the `rows` of `sample` or `export`.
    """
    if player not in (None, *SIDES):
        raise BadInput(f"player={player!r}: expected first or second")
    if limit < 0:
        raise BadInput(f"limit={limit!r}: expected a number of positions")
    agents = agent if isinstance(agent, tuple | list) else (agent, agent)
    if len(agents) != len(SIDES):
        raise BadInput(f"give one agent, or one for each side, not {len(agents)}")
    solver = Solver(game, library=library, threads=threads, memory=memory)
    start = solver.game.standing(position=position, moves=moves)
    given = None if rows is None else list(rows)
    pairs = zip(SIDES, agents, strict=True)
    sides = [_Side(solver, side, own, time) for side, own in pairs if player in (None, side)]
    players: dict[str, Report] = {}
    for side in sides:
        side.take_rows(given or [])
        side.explore(start, int(limit), grades=given is None)
        detail = {"ungraded": side.ungraded, "mistakes": [Report(it) for it in side.mistakes]}
        players[side.side] = Report(_summary([side]) | detail)
    return Grade(_summary(sides) | {"players": Report(players)})
