"""A user's agent, of any kind, as a function from a position to the chance of each move."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from ._arguments import move_name
from ._errors import BadInput
from ._game import Game
from ._openspiel import OpenSpiel


@dataclass(frozen=True)
class Turn:
    """What an agent that is a function is asked."""

    position: str
    """As the game writes it."""
    mover: str
    """`"first"` or `"second"`."""
    moves: list[str]
    """The name of each legal move."""
    state: Any
    """The position itself in a game that is a class, or OpenSpiel's state. Otherwise None."""


# A function of a `Turn`, or an OpenSpiel bot or policy.
Agent: TypeAlias = Callable[[Turn], object] | object


def own_state(game: Game, position: str) -> Any:
    table = game._table
    digest = None if table is None else table.read(position)[0]
    if table is None or digest is None:
        return None
    state = table.position(digest)
    return state.state.clone() if isinstance(table.rules, OpenSpiel) else state


def _step(bot: Any) -> Callable[[Turn], object]:
    import pyspiel

    can_restart_at = True

    def step(turn: Turn) -> object:
        nonlocal can_restart_at
        if can_restart_at:
            try:
                bot.restart_at(turn.state)
            except (pyspiel.SpielError, RuntimeError, AttributeError):
                can_restart_at = False
        if not can_restart_at:
            bot.restart()
            state = turn.state.get_game().new_initial_state()
            for action in turn.state.history():
                bot.inform_action(state, state.current_player(), action)
                state.apply_action(action)
        return bot.step(turn.state)

    return step


class Chooser:
    """Asks an agent, and checks its answer."""

    def __init__(self, game: Game, agent: Any) -> None:
        self.game = game
        self.ask: Callable[[Turn], object]
        is_policy, is_bot = hasattr(agent, "action_probabilities"), hasattr(agent, "step")
        if (is_policy or is_bot) and isinstance(game._table and game._table.rules, OpenSpiel):
            self.ask = (
                (lambda turn: agent.action_probabilities(turn.state)) if is_policy else _step(agent)
            )
        elif callable(agent) and not is_policy:
            self.ask = agent
        elif is_policy or is_bot:
            raise BadInput("OpenSpiel's bots and policies play its games; give the pyspiel.Game")
        else:
            raise BadInput(f"an agent is a function, or an OpenSpiel bot or policy, not {agent!r}")

    def __call__(self, position: str, mover: str, moves: list[str]) -> dict[str, float]:
        """Each move that the agent may make, with its chance."""
        answer = self.ask(Turn(position, mover, list(moves), own_state(self.game, position)))
        weights = answer if isinstance(answer, Mapping) else {answer: 1}
        total = sum(map(float, weights.values()))
        if not 0 < total < math.inf or min(weights.values()) < 0:
            raise BadInput(f"at {position!r} the agent gave {answer!r}, which are not chances")
        chances: dict[str, float] = {}
        for move, weight in weights.items():
            if weight > 0:
                name = self._legal(position, moves, move_name(move))
                chances[name] = chances.get(name, 0) + float(weight) / total
        return chances

    def _legal(self, position: str, moves: list[str], name: str) -> str:
        """The game's own name for a move, which may have several."""
        if name in moves:
            return name
        try:
            after = self.game.standing(position=position, moves=name).position
        except BadInput:
            after = None
        for move in moves:
            if self.game.standing(position=position, moves=move).position == after:
                return move
        raise BadInput(f"at {position!r} the agent played {name!r}, which is not legal")
