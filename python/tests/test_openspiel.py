"""The adapter, and our rules against OpenSpiel's in random play. See docs/python/openspiel.md.

ZERMELO_OPENSPIEL_GAMES multiplies the number of games.
"""

import os
import random
import re
from collections import Counter

import pyspiel
import pytest

import zermelo
from conftest import EXAMPLES
from zermelo._openspiel import SHOWN_IN_FULL

EFFORT = int(os.environ.get("ZERMELO_OPENSPIEL_GAMES", "1"))


def square(row, column, rows):
    """Our name for a cell that OpenSpiel counts from 0 at the top left."""
    return f"{chr(ord('a') + column)}{rows - row}"


def is_drawn(state):
    return state.is_terminal() and state.returns() == [0, 0]


def is_cut_short(state):
    return state.is_terminal() and len(state.history()) >= state.get_game().max_game_length()


class Pairing:
    """One game in both programs. By default they name their moves alike."""

    def __init__(self, ours, theirs, games):
        self.ours, self.theirs, self.games = ours, theirs, games

    def name(self, state, actions):
        return state.action_to_string(actions[0])

    def is_whole(self, before, after, actions):
        """Whether these actions complete one of our moves."""
        return True

    def moves(self, before, state=None, actions=()):
        """OpenSpiel's state after each move, under our name for the move."""
        found, state = {}, state or before
        for action in state.legal_actions():
            after, path = state.child(action), (*actions, action)
            if after.is_terminal() or self.is_whole(before, after, path):
                found[self.name(before, path)] = after
            else:
                found.update(self.moves(before, after, path))
        return found

    def result(self, state, first):
        """What the first player gets when there are no more moves."""
        return state.returns()[first]

    def difference(self, state, line):
        """The known difference in the rules that explains a disagreement, if there is one."""


class Rows(Pairing):
    def name(self, state, actions):
        row, column = map(int, re.findall(r"\d+", state.action_to_string(actions[0])))
        return square(row, column, str(state).count("\n") + 1)


class Gomoku(Pairing):
    def name(self, state, actions):
        side = state.get_game().get_parameters()["size"]
        return square(*divmod(actions[0], side), side)


class Breakthrough(Pairing):
    """OpenSpiel's first player sits at the top."""

    def name(self, state, actions):
        text, rows = state.action_to_string(actions[0]), state.get_game().get_parameters()["rows"]
        squares = [f"{text[at]}{rows + 1 - int(text[at + 1])}" for at in (0, 2)]
        return "-x"[text.endswith("*")].join(squares)


class Y(Pairing):
    """OpenSpiel's triangle points down, and ours up."""

    def name(self, state, actions):
        column, row = state.action_to_string(actions[0])
        return f"{column}{int(row) + ord(column) - ord('a')}"


class ConnectFour(Pairing):
    def name(self, state, actions):
        return str(actions[0] + 1)


class Havannah(Pairing):
    def name(self, state, actions):
        return "swap" if state.history() == list(actions) else state.action_to_string(actions[0])


class Kalah(Pairing):
    def name(self, state, actions):
        return str(actions[0] % 7)


class Nim(Pairing):
    def name(self, state, actions):
        heap, taken = map(int, re.findall(r"\d+", state.action_to_string(actions[0])))
        return f"{'abcd'[heap - 1]}{taken}"


class Clobber(Pairing):
    def name(self, state, actions):
        text = state.action_to_string(actions[0])
        return f"{text[:2]}-{text[2:]}"


class Amazons(Pairing):
    def is_whole(self, before, after, actions):
        return len(actions) == 3

    def name(self, state, actions):
        side = state.get_game().get_parameters()["board_size"]
        return "{}-{}/{}".format(*(square(*divmod(action, side), side) for action in actions))


class Go(Pairing):
    def name(self, state, actions):
        return state.action_to_string(actions[0])[2:].lower()

    def difference(self, state, line):
        boards = [position.split()[0] for position in line]
        if is_drawn(state) and boards[-1] in boards[:-2]:
            return "repetition"
        return "length" if is_cut_short(state) else None


class AtariGo(Pairing):
    """Go without passes, up to the first capture."""

    def name(self, state, actions):
        return state.action_to_string(actions[0])[2:].lower()

    def has_captured(self, state):
        rows = re.findall(r"^ *\d+ ([+XO]+)$", str(state), re.MULTILINE)
        return len(re.findall("[XO]", "".join(rows))) < len(state.history())

    def moves(self, state):
        found = {} if self.has_captured(state) else super().moves(state)
        return {name: after for name, after in found.items() if name != "pass"}

    def result(self, state, first):
        return -1 if state.current_player() == first else 1


class NoGo(AtariGo):
    def moves(self, state):
        found = super().moves(state)
        return {name: after for name, after in found.items() if not self.has_captured(after)}


class Qubic(Pairing):
    def name(self, state, actions):
        return square(*divmod(actions[0], 4)[::-1], 4)


class DotsAndBoxes(Pairing):
    def name(self, state, actions):
        way, row, column = re.findall(r"\w+", state.action_to_string(actions[0]))[1:]
        rows = 2 * state.get_game().get_parameters()["num_rows"] + 1
        return square(2 * int(row) + (way == "v"), 2 * int(column) + (way == "h"), rows)


class LinesOfAction(Pairing):
    def difference(self, state, line):
        if is_drawn(state) and line[-1] in line[:-1]:
            return "repetition"
        return "length" if is_cut_short(state) else None


class Oware(Pairing):
    def name(self, state, actions):
        return str(actions[0] + 1)

    def difference(self, state, line):
        return "repetition" if state.is_terminal() and line[-1] in line[:-1] else None


class Pentago(Pairing):
    TURNS = ("a6~a4", "a6~c6", "d6~d4", "d6~f6", "d3~d1", "d3~f3", "a3~a1", "a3~c3")

    def name(self, state, actions):
        cell, turn = divmod(actions[0], 8)
        return f"{square(*divmod(cell, 6), 6)}/{self.TURNS[turn]}"


class Morris(Pairing):
    POINTS = re.findall("..", "a7d7g7b6d6f6c5d5e5a4b4c4e4f4g4c3d3e3b2d2f2a1d1g1")

    def is_whole(self, before, after, actions):
        return after.current_player() != before.current_player()

    def name(self, state, actions):
        points = re.findall(r"\d+", state.action_to_string(actions[0]))
        taken = "".join(f"x{self.POINTS[point]}" for point in actions[1:])
        return "-".join(self.POINTS[int(point)] for point in points) + taken

    def difference(self, state, line):
        return "200 plies" if is_drawn(state) and len(line) == 201 else None


class Checkers(Pairing):
    def is_whole(self, before, after, actions):
        return after.current_player() != before.current_player()

    def name(self, state, actions):
        steps = [state.action_to_string(action) for action in actions]
        squares = [steps[0][:2], *(step[2:] for step in steps)]
        numbers = [4 * int(row) - (ord(column) - ord("a")) // 2 for column, row in squares]
        is_jump = abs(int(squares[0][1]) - int(squares[1][1])) == 2
        return "-x"[is_jump].join(map(str, numbers))

    def difference(self, state, line):
        men = [len(re.findall(r"\d+", position)) for position in line]
        return "40 plies" if is_drawn(state) and men[-41:] == men[-1:] * 41 else None


class Chess(Pairing):
    def difference(self, state, line):
        if not is_drawn(state):
            return None
        boards, clock = [position.split()[:3] for position in line], str(state).split()[4]
        if int(clock) >= 100:
            return "fifty moves"
        if boards.count(boards[-1]) >= 3:
            return "repetition"
        return None if re.search("[pqr]", boards[-1][0].lower()) else "material"


PAIRINGS = [
    Rows("tictactoe", "tic_tac_toe", 30),
    Rows("mnk:5x4,k=4", "mnk(m=5,n=4,k=4)", 15),
    Gomoku("mnk:7x7,k=5", "gomoku(size=7)", 5),
    ConnectFour("connect4", "connect_four", 15),
    ConnectFour("connect4:5x4", "connect_four(rows=4,columns=5)", 15),
    Pairing("othello", "othello", 6),
    Pairing("hex:5x4", "hex(num_cols=5,num_rows=4)", 15),
    Pairing("hex:3,swap=true", "hex(board_size=3,swap=true)", 40),
    Havannah("havannah:4", "havannah(board_size=4)", 10),
    Havannah("havannah:2,swap=true", "havannah(board_size=2,swap=true)", 30),
    Kalah("kalah:6,empty_capture=false", "mancala", 10),
    Nim("nim", "nim(is_misere=false)", 20),
    Clobber("clobber:6x5", "clobber", 10),
    Amazons("amazons:6x6", "amazons(board_size=6)", 2),
    Go("go:3x3", "go(board_size=3,komi=0.0,max_game_length=60)", 30),
    Go("go:5x5,komi=1", "go(board_size=5,komi=1.0,max_game_length=200)", 5),
    Morris("morris:9", "nine_mens_morris", 4),
    Checkers("checkers", "checkers", 6),
    Chess("chess", "chess", 3),
    Breakthrough("breakthrough.toml:4x6", "breakthrough(rows=6,columns=4)", 10),
    Y("y.toml:6", "y(board_size=6)", 10),
    Amazons("amazons.toml:6x6", "amazons(board_size=6)", 1),
    AtariGo("atari-go.toml:5", "go(board_size=5)", 5),
    NoGo("nogo.toml:5", "go(board_size=5)", 3),
    DotsAndBoxes("dots-and-boxes.toml:3x2", "dots_and_boxes(num_rows=2,num_cols=3)", 10),
    Pairing("hex.toml:3,swap=true", "hex(board_size=3,swap=true)", 20),
    Pairing("hex.toml:13", "hex(board_size=13)", 1),
    LinesOfAction("lines-of-action.toml", "lines_of_action", 2),
    Oware("oware.toml", "oware", 10),
    Pentago("pentago.toml", "pentago", 3),
    Qubic("qubic.toml", "gomoku(size=4,dims=3,connect=4)", 5),
]


def play_at_random(pairing, game, seed, tally):
    chooser, state = random.Random(seed), pyspiel.load_game(pairing.theirs).new_initial_state()
    standing, first, line = game.standing(), state.current_player(), []
    while True:
        line.append(standing.position)
        ours, theirs = set(standing.moves), pairing.moves(state)
        agree = ours == set(theirs)
        if agree and ours:
            assert (standing.mover == "first") == (state.current_player() == first), line
        elif agree:
            score = standing.score if standing.mover == "first" else -standing.score
            agree = (score > 0) - (score < 0) == pairing.result(state, first)
        if not agree:
            difference = pairing.difference(state, line)
            assert difference, (seed, standing, str(state), state.returns(), ours ^ set(theirs))
            tally[difference] += 1
        common = sorted(ours & set(theirs))
        if not common:
            tally["whole games"] += agree
            return
        move = chooser.choice(common)
        state, standing = theirs[move], game.standing(position=standing.position, moves=move)
        tally["moves"] += 1


@pytest.mark.parametrize("pairing", PAIRINGS, ids=lambda pairing: pairing.ours)
def test_the_rules_agree_move_for_move(pairing, monkeypatch):
    monkeypatch.chdir(EXAMPLES / "rules")
    game, tally = zermelo.Game(pairing.ours), Counter()
    for seed in range(pairing.games * EFFORT):
        play_at_random(pairing, game, seed, tally)
    print(pairing.ours, dict(tally))
    assert tally["moves"] > 3 * pairing.games


def test_tictactoe_through_openspiel_is_the_built_in_game():
    game = zermelo.Game(pyspiel.load_game("tic_tac_toe"))
    ours, theirs = zermelo.map("tictactoe", symmetry=False), zermelo.map(game)
    assert (theirs.positions, theirs.by_ply, theirs.score) == (5478, ours.by_ply, ours.score)
    for actions, moves in ("", ""), ("4", "b2"):
        ours, theirs = zermelo.bid("tictactoe", moves=moves), zermelo.bid(game, moves=actions)
        assert (theirs.share, theirs.bids) == (ours.share, ours.bids) and ours.share is not None
        strategy = zermelo.proper(game, moves=actions).strategy
        renamed = {square(*divmod(int(action), 3), 3): p for action, p in strategy.items()}
        assert renamed == zermelo.proper("tictactoe", moves=moves).strategy


def test_a_state_is_a_position_and_a_move_is_an_action():
    rules = zermelo.OpenSpiel("nim(pile_sizes=1;2;4,is_misere=true)")
    state = rules.game.new_initial_state()
    while not state.is_terminal():
        state.apply_action(int(zermelo.solve(rules, position=rules.position(state)).best))
    assert state.returns() == [1, -1]


def test_a_wrapped_game_keeps_its_rule_on_repetition():
    name = "misere(game=oware(num_houses_per_player=2,num_seeds_per_house=2))"

    def first_wins(state):
        if state.is_terminal():
            return state.returns()[0] == 1
        choose = all if state.current_player() else any
        return choose(first_wins(state.child(action)) for action in state.legal_actions())

    assert first_wins(pyspiel.load_game(name).new_initial_state())
    assert zermelo.solve(zermelo.OpenSpiel(name)).score == 1
    for other in "twixt", "hive", "misere(game=tic_tac_toe())", "zerosum(game=go())":
        assert zermelo.OpenSpiel(other).history


SMALL = {
    "amazons": "(board_size=6)",
    "breakthrough": "(rows=4,columns=3)",
    "clobber": "(rows=3,columns=4)",
    "connect_four": "(rows=4,columns=4)",
    "gomoku": "(size=3,dims=3,connect=3)",
    "havannah": "(board_size=3,swap=true)",
    "hex": "(board_size=3,swap=true)",
    "mnk": "(m=4,n=3,k=3)",
    "quoridor": "(board_size=3,wall_count=2)",
    "y": "(board_size=4)",
}


@pytest.mark.parametrize("name", sorted(SHOWN_IN_FULL))
def test_states_that_are_merged_have_the_same_future(name):
    rules, chooser = zermelo.OpenSpiel(name + SMALL.get(name, "")), random.Random(0)
    assert not rules.history
    # Keeping to the same few actions makes lines meet.
    liking = {a: chooser.random() for a in range(rules.game.num_distinct_actions())}
    layer, pairs = [rules.start()], []
    while layer and len(pairs) < 200 and layer[0].state.move_number() < 60:
        met = {}
        for position in chooser.sample(layer, min(len(layer), 300)):
            for move in sorted(rules.moves(position), key=liking.get)[:4]:
                after = rules.play(position, move)
                if met.setdefault(after, after) is not after:
                    pairs.append((met[after], after))
        layer = list(met)
    assert len(pairs) >= 20
    for one, other in chooser.sample(pairs, 20):
        while moves := rules.moves(one):
            move = chooser.choice(moves)
            one, other = rules.play(one, move), rules.play(other, move)
            assert one == other


def test_whoever_starts_is_x():
    fools_mate = "f3 e5 g4 Qh4#"
    rules = zermelo.OpenSpiel("chess")
    state = rules.game.new_initial_state()
    for move in fools_mate.split():
        state.apply_action(state.string_to_action(move))
    standing = zermelo.Game(rules).standing(moves=state.history())
    assert (standing.mover, standing.score) == ("first", -1)


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("backgammon", "has chance"),
        ("phantom_ttt", "hidden information"),
        ("matrix_rps", "simultaneous"),
        ("quoridor(players=4)", "two players"),
        ("no_such_game", "has no game"),
        ("hex(side=3)", "can't load"),
    ],
)
def test_other_kinds_of_game_are_refused(name, why):
    with pytest.raises(zermelo.BadInput, match=why):
        zermelo.OpenSpiel(name)
