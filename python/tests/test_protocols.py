"""Other people's clients drive `uci` and `gtp`, and judge the moves by their own rules."""

import os
import random
import shutil
import subprocess
from contextlib import ExitStack, contextmanager

import chess
import chess.engine
import pyspiel
import pytest
from chess.engine import Limit, Mate
from open_spiel.python.bots.gtp import GTPBot

import zermelo
from conftest import COMMAND

GNU_GO = shutil.which("gnugo", path=os.environ["PATH"] + os.pathsep + "/usr/games")

# The first of Fred Reinfeld's Win at Chess: Qg6 mates in two.
TACTIC = "2rr3k/pp3pp1/1nnqbN1p/3pN3/2pP4/2P3Q1/PPB4P/R4RK1 w - - 0 1"


@pytest.fixture(scope="module")
def engine():
    with chess.engine.SimpleEngine.popen_uci([*COMMAND, "uci"], timeout=300) as engine:
        engine.configure({"Threads": 1, "Hash": 128})
        yield engine


def test_python_chess_plays_an_ending_from_a_library_to_the_promised_mate(engine, tmp_path):
    zermelo.endgames("chess", "KRvK", tmp_path / "rook endings")
    options = {"Library": str(tmp_path / "rook endings")}
    board = chess.Board("8/8/8/4k3/8/8/8/KR6 w - - 0 1")
    clock = Limit(white_clock=600, black_clock=600, white_inc=1, black_inc=1)
    first = engine.analyse(board, clock, options=options)
    while not board.is_game_over():
        board.push(engine.play(board, clock, ponder=True, options=options).move)
    assert board.is_checkmate() and first["score"].white() == Mate((board.ply() + 1) // 2)
    assert len(first["pv"]) == board.ply()


def test_go_mate_gives_the_whole_line(engine):
    board = chess.Board(TACTIC)
    info = engine.analyse(board, Limit(mate=2))
    assert (info["score"].white(), info["string"]) == (Mate(2), "proved win")
    assert board.san(info["pv"][0]) == "Qg6"
    board.push(info["pv"][0])
    assert engine.analyse(board, Limit(depth=4))["score"].relative == Mate(-1)
    for move in info["pv"][1:]:
        board.push(move)
    assert board.is_checkmate()


def test_each_legal_move_of_random_games_is_written_as_python_chess_writes_it(engine):
    rng, board = random.Random(1), chess.Board("r3k2r/1P4p1/8/5P2/2p5/8/1P4p1/R3K2R w KQkq - 0 1")
    for _ in range(12):
        found = engine.analyse(board, Limit(depth=1), multipv=256)
        assert sorted(info["pv"][0].uci() for info in found) == sorted(
            move.uci() for move in board.legal_moves
        )
        board.push(rng.choice(list(board.legal_moves)))


def test_an_estimate_is_in_centipawns_and_an_endless_search_stops_when_told(engine):
    board = chess.Board()
    board.remove_piece_at(chess.D8)
    assert 800 < engine.analyse(board, Limit(nodes=2000))["score"].white().score() < 1100
    with engine.analysis(board) as analysis:
        assert analysis.get()["pv"][0] in board.legal_moves
        analysis.stop()
        assert analysis.wait().move in board.legal_moves


@pytest.mark.parametrize(("name", "size"), [("havannah", 2), ("hex", 4)])
def test_openspiels_bot_wins_a_won_game(name, size):
    game = pyspiel.load_game(name, {"board_size": size})
    bot, state = GTPBot(game, [*COMMAND, "gtp", name, "--time", "300"]), game.new_initial_state()
    rng = random.Random(1)
    while not state.is_terminal():
        if state.current_player() == 0:
            action = bot.step(state)
        else:
            action = rng.choice(state.legal_actions())
            bot.inform_action(state, 1, action)
        state.apply_action(action)
    assert (state.returns()[0], bot.gtp_cmd("final_score")) == (1, "b+")
    bot.close()


@contextmanager
def speaker(*command):
    with subprocess.Popen(command, stdin=-1, stdout=-1, text=True) as process:

        def ask(line):
            print(line, file=process.stdin, flush=True)
            response = "".join(iter(lambda: process.stdout.readline().strip("\n"), ""))
            assert response.startswith("="), f"{line}: {response}"
            return response[1:].strip()

        yield ask
        ask("quit")


@pytest.mark.skipif(GNU_GO is None, reason="GNU Go is not installed")
@pytest.mark.parametrize(("size", "colour"), [(3, "b"), (5, "b"), (5, "w")])
def test_a_whole_game_against_gnu_go_is_legal_for_both_and_counted_by_area(size, colour):
    rules = ["--chinese-rules", "--capture-all-dead", "--never-resign", "--seed", "1"]
    with ExitStack() as stack:
        ours = stack.enter_context(speaker(*COMMAND, "gtp", "go", "--time", "0.1"))
        theirs = stack.enter_context(speaker(GNU_GO, "--mode", "gtp", "--level", "1", *rules))
        for line in (f"boardsize {size}", "clear_board", "komi 0.5"):
            ours(line), theirs(line)
        referee = pyspiel.load_game("go", {"board_size": size, "komi": 0.5, "max_game_length": 999})
        state, moves = referee.new_initial_state(), []
        while moves[-2:] != ["pass", "pass"]:
            side = "bw"[len(moves) % 2]
            legal = [set(ask(f"all_legal {side}").split()) for ask in (ours, theirs)]
            assert legal[0] == legal[1] and len(moves) < 500, moves
            mover, other = (ours, theirs) if side == colour else (theirs, ours)
            moves.append(mover(f"genmove {side}").lower())
            other(f"play {side} {moves[-1]}")
            # OpenSpiel ends a game at a repeated board, as a draw.
            if not state.is_terminal():
                name = "PASS" if moves[-1] == "pass" else moves[-1]
                state.apply_action(state.string_to_action(f"{side.upper()} {name}"))
        print(size, colour, " ".join(moves), ours("final_score"), theirs("final_score"))
        if result := state.returns()[0]:
            assert ours("final_score")[0] == ("B" if result > 0 else "W")
