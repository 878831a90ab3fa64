"""OpenSpiel's games as rules."""

from typing import Any

from ._errors import BadInput, GameError
from ._rules import Rules

# In these games what OpenSpiel shows of a state decides all later play. Any other game may remember
# more, as for a rule on repetition. A wrapper such as `misere` has a name of its own.
SHOWN_IN_FULL = {
    *("amazons", "breakthrough", "clobber", "connect_four", "dots_and_boxes", "gomoku"),
    *("havannah", "hex", "mancala", "mnk", "nim", "nine_mens_morris", "othello", "pentago"),
    *("quoridor", "tic_tac_toe", "ultimate_tic_tac_toe", "y"),
}

START = "start"


class State:
    """One of OpenSpiel's states, which stands for all that have the same `identity`."""

    __slots__ = ("identity", "state", "turn")

    def __init__(self, state: Any, identity: str, turn: int) -> None:
        self.state, self.identity, self.turn = state, identity, turn

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and self.identity == other.identity

    def __hash__(self) -> int:
        return hash(self.identity)


class OpenSpiel(Rules[State, int]):
    """A deterministic, two-player, constant-sum game of perfect information from OpenSpiel.

    `game` is a `pyspiel.Game`, or a string to load, such as `"breakthrough(rows=5,columns=2)"`. X
    is whoever starts. A move is the number of an action, and a position is `start` and the actions
    since.

    With `history`, no two lines of play lead to one position. That is always right, and is the
    default. Without it, states count as one if OpenSpiel shows them alike after the same number of
    moves, which is far quicker. That is the default only for the games in which it is sound.
    """

    def __init__(self, game: Any, *, history: bool | None = None) -> None:
        try:
            import pyspiel
        except ImportError as error:
            raise ImportError("this needs OpenSpiel: pip install open_spiel") from error
        if isinstance(game, str) and game.partition("(")[0] not in pyspiel.registered_names():
            raise BadInput(f"OpenSpiel has no game {game!r}; see pyspiel.registered_names()")
        try:
            self.game = pyspiel.load_game(game) if isinstance(game, str) else game
        except pyspiel.SpielError as error:
            raise BadInput(f"OpenSpiel can't load {game!r}: {str(error).splitlines()[0]}") from None

        kind, kinds = self.game.get_type(), pyspiel.GameType
        zero_sum = (kinds.Utility.ZERO_SUM, kinds.Utility.CONSTANT_SUM)
        for holds, lack in [
            (self.game.num_players() == 2, "doesn't have two players"),
            (kind.dynamics == kinds.Dynamics.SEQUENTIAL, "has simultaneous moves"),
            (kind.chance_mode == kinds.ChanceMode.DETERMINISTIC, "has chance"),
            (kind.information == kinds.Information.PERFECT_INFORMATION, "has hidden information"),
            (kind.utility in zero_sum, "is not constant-sum"),
        ]:
            if not holds:
                raise BadInput(f"OpenSpiel's {kind.short_name} {lack}, so Zermelo can't solve it")

        # A game written in Python may take any name.
        is_built_in = type(self.game).__module__.partition(".")[0] == "pyspiel"
        is_known = is_built_in and kind.short_name in SHOWN_IN_FULL
        is_known = is_known and "game" not in self.game.get_parameters()
        self.history = not is_known if history is None else history
        self.name = f"openspiel:{self.game}" + ",history" * self.history
        self.observes = kind.provides_observation_string
        self.first = max(self.game.new_initial_state().current_player(), 0)
        self.half = (self.game.utility_sum() or 0) / 2
        self.max_score = max(1, int(self.game.max_utility() - self.half))
        self.may_loop = self.game.max_game_length() > 1000

    def _wrap(self, state: Any, last_turn: int) -> State:
        if state.is_terminal():
            turn, future = 1 - last_turn, state.returns()
        else:
            turn, future = int(state.current_player() != self.first), state.legal_actions()
        if self.history:
            return State(state, state.history_str(), turn)
        seen = state.observation_string(0) if self.observes else ""
        return State(state, f"{state.move_number()} {turn} {future} {state} {seen}", turn)

    def _identity(self, position: State) -> str:
        return position.identity

    def start(self) -> State:
        return self._wrap(self.game.new_initial_state(), 1)

    def turn(self, position: State) -> int:
        return position.turn

    def score(self, position: State) -> int | None:
        if not position.state.is_terminal():
            return None
        score = position.state.returns()[self.first] - self.half
        if score % 1 != 0:
            raise GameError(f"{self.write(position)!r} scores {score}, which is not a whole number")
        return int(score)

    def moves(self, position: State) -> list[int]:
        return list(position.state.legal_actions())

    def play(self, position: State, move: int) -> State:
        return self._wrap(position.state.child(move), position.turn)

    def write(self, position: State) -> str:
        return " ".join([START, *map(str, position.state.history())])

    def read(self, text: str) -> State:
        first, *actions = text.replace(",", " ").split() or [""]
        if first != START:
            raise ValueError(f"expected {START!r} and then the actions, as in '{START} 4 0'")
        position = self.start()
        for number, action in enumerate(actions, 1):
            if action not in map(str, position.state.legal_actions()):
                raise ValueError(f"action {number}, {action!r}, is not legal")
            position = self.play(position, int(action))
        return position

    def position(self, state: Any) -> State:
        """One of OpenSpiel's states, to give as a `position`."""
        return self.read(" ".join([START, *map(str, state.history())]))
