"""Agents, against a plain recursion over OpenSpiel's tic-tac-toe."""

import math

import pyspiel
import pytest
from open_spiel.python.policy import UniformRandomPolicy
from tictactoe import TicTacToe

import zermelo

GAME = pyspiel.load_game("tic_tac_toe")


def shortest_loss(state, player, choices):
    if state.is_terminal():
        return 0 if state.returns()[player] < 0 else math.inf
    own = state.current_player() == player
    actions = choices(state) if own else state.legal_actions()
    return 1 + min(shortest_loss(state.child(action), player, choices) for action in actions)


class LastCell(pyspiel.Bot):
    def __init__(self):
        pyspiel.Bot.__init__(self)

    def restart_at(self, state):
        pass

    def step(self, state):
        return state.legal_actions()[-1]


def test_the_line_beats_a_bot_and_none_is_shorter():
    grade = zermelo.grade(GAME, LastCell())
    for player, side in enumerate(grade.players.values()):
        state = GAME.new_initial_state()
        assert len(side.line) == shortest_loss(state, player, lambda at: at.legal_actions()[-1:])
        for action in map(int, side.line):
            assert state.current_player() != player or action == state.legal_actions()[-1]
            state.apply_action(action)
        assert state.returns()[player] == -1
    assert grade.complete and len(grade.line) == 5 and 0 < grade.error_rate < 1


def test_a_perfect_function_has_no_mistake_and_no_line():
    solver = zermelo.Solver("tictactoe")
    grade = zermelo.grade("tictactoe", lambda at: solver.solve(position=at.position).best.upper())
    assert (grade.error_rate, grade.line, grade.complete) == (0, None, True)
    assert not zermelo.grade("tictactoe", lambda at: at.moves[0], limit=2).complete


def test_a_policy_is_graded_by_its_chances():
    # After a corner only the centre draws, so seven of the eight replies lose.
    grade = zermelo.grade(GAME, UniformRandomPolicy(GAME), player="second", moves="0", limit=1)
    assert grade.error_rate == grade.blunder_rate == 7 / 8
    assert {mistake.best for mistake in grade.players["second"].mistakes} == {"4"}


def test_a_native_bot_for_each_side_is_graded_on_given_rows():
    rules = zermelo.Game(GAME)
    rows = zermelo.sample(rules, count=30, plies=(2, 6), critical=True)
    bots = [pyspiel.make_uniform_random_bot(player, 1) for player in (0, 1)]
    grade = zermelo.grade(rules, bots, rows=rows, limit=50)
    assert grade.graded == 30 and 0 < grade.error_rate < 1


def test_a_function_gets_the_position_of_a_class_and_must_move_legally():
    def first(at):
        return TicTacToe().moves(at.state)[0]

    assert len(zermelo.grade(TicTacToe, first, player="second").line) == 5
    for answer, why in [("z9", "not legal"), ({"a1": -1}, "not chances"), ({}, "not chances")]:
        with pytest.raises(zermelo.BadInput, match=why):
            zermelo.grade("tictactoe", lambda _, answer=answer: answer)
    with pytest.raises(zermelo.BadInput, match="play its games"):
        zermelo.grade("tictactoe", LastCell())
