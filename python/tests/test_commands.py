"""Each function against its command, and against answers known from elsewhere."""

import inspect
import json
import math
import pickle
import signal
import subprocess
import sys
from fractions import Fraction
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

import zermelo
from conftest import EXAMPLES, command, files, timeless

PAYOLA = EXAMPLES / "payola" / "italy.toml"
GO = "XXXXX\nX..OO\nXXXOO\n"
CAKE = """EFG 2 R "Cake" { "Ann" "Bob" } p "" 1 1 "" { "1" "2/3" } 0
t "" 1 "" { 2/3, 1/3 } t "" 2 "" { 0.25, 0.75 }"""

CALLS = {
    "solve connect4:4x4 --moves 23 --all-moves --threads 1": lambda: zermelo.solve(
        "connect4:4x4", moves=[2, 3], all_moves=True, threads=1
    ),
    "solve tictactoe --position X../.O./... --weak --algorithm alphabeta": lambda: zermelo.solve(
        "tictactoe", position="X../.O./...", weak=True, algorithm="alphabeta", memory="64M"
    ),
    "map hex:2 --no-symmetry --method explored": lambda: zermelo.map(
        "hex:2", symmetry=False, method="explored"
    ),
    "map minimancala --estimate": lambda: zermelo.map("minimancala", estimate=True),
    "cost --width 3 --height 4 --seed 2 --trials 9": lambda: zermelo.cost(
        width=3, height=4, seed=2, trials=9
    ),
    "value {3||2|1}+domineering(2,3)": lambda: zermelo.value("{3||2|1}+domineering(2,3)"),
    "thermograph G={1|H};H={G|0};G --komaster right --tax 1/4 --followers": lambda: (
        zermelo.thermograph(
            "G={1|H};H={G|0};G", komaster="right", tax=Fraction(1, 4), followers=True
        )
    ),
    "economist {3|{2|1}}+{{10|2}|0} --left hotstrat": lambda: zermelo.economist(
        "{3|{2|1}}+{{10|2}|0}", left="hotstrat"
    ),
    "bid hex:2 --rule 1/4 --mode own --money 3:4 --marker second --tree": lambda: zermelo.bid(
        "hex:2", rule=Fraction(1, 4), mode="own", money=(3, 4), marker="second", tree=True
    ),
    "check hex:3 --games 20 --seed 4": lambda: zermelo.check("hex:3", games=20, seed=4),
    "proper --game tictactoe --moves b2": lambda: zermelo.proper("tictactoe", moves="b2"),
}


@pytest.mark.parametrize("line", CALLS)
def test_a_function_gives_the_json_of_its_command(line):
    assert timeless(CALLS[line]()) == timeless(command(*line.split(), "--json"))


def test_published_answers():
    assert zermelo.map("tictactoe").positions == 765
    assert zermelo.map("tictactoe", symmetry=False).positions == 5478
    assert zermelo.perft("othello", 4).nodes == 244
    assert zermelo.bid("tictactoe", rule="richman", mode="own").share == Fraction(133, 256)
    assert "connect4" in [game.name for game in zermelo.games()]


def test_exact_numbers_are_fractions_and_names_stay_text(tmp_path):
    game = zermelo.Game.from_efg(CAKE)
    solution = zermelo.solve(game, all_moves=True)
    assert (solution.score, solution.best) == (Fraction(1, 6), "1")
    assert solution.moves["2/3"].score == Fraction(-1, 4)
    zermelo.map(game, out=tmp_path)
    assert {row.score for row in zermelo.export(tmp_path)} == {Fraction(1, 6), Fraction(-1, 4)}
    assert zermelo.bid("tictactoe", position="XXX/OO./...").ratio == math.inf
    assert zermelo.solve(pickle.loads(pickle.dumps(zermelo.Network(tmp_path).game))).best == "1"


def test_a_report_is_a_mapping_with_attributes():
    solution = zermelo.solve("tictactoe", moves="b2 b1")
    assert solution["distance"] == solution.distance == 5
    assert solution.estimate is None and "estimate" not in solution
    assert pickle.loads(pickle.dumps(solution)) == solution
    with pytest.raises(AttributeError, match="there are outcome"):
        _ = solution.scroe


def test_a_stored_network_answers_as_it_does_to_the_command(ttt, tmp_path):
    assert timeless(zermelo.probe(ttt, moves="b2")) == timeless(
        command("probe", ttt, "--moves", "b2", "--json")
    )
    assert zermelo.verify(ttt).positions == 765
    assert zermelo.records(ttt).longest.distance == 5
    rows = [json.loads(row.to_json()) for row in zermelo.export(ttt)]
    assert rows == [json.loads(line) for line in command("export", ttt, "--json").splitlines()]
    zermelo.export(ttt, out=tmp_path / "ttt.csv", expand_symmetry=True)
    text = (tmp_path / "ttt.csv").read_text()
    assert text == command("export", ttt, "--expand-symmetry") and text.count("\n") == 5479
    assert zermelo.export(ttt, format="dot", depth=1).startswith("digraph")
    assert zermelo.solve("tictactoe", library=ttt).nodes == 10


def test_a_failed_export_leaves_the_file_as_it_was(ttt, tmp_path):
    zermelo.export(ttt, out=tmp_path / "kept", depth=1)
    before = files(tmp_path)
    with pytest.raises(zermelo.NotStored):
        zermelo.export(ttt, out=tmp_path / "kept", position="XX./.../... O")
    assert files(tmp_path) == before


def test_out_replaces_only_an_earlier_output_of_its_kind(tmp_path):
    game, network = "mnk:2x2,k=2", tmp_path / "network"
    zermelo.map(game, out=network)
    writers = {
        "html": lambda out: zermelo.report(game, out=out, games=1),
        "efg": lambda out: zermelo.efg(game, out=out),
        "json": lambda out: zermelo.proper_strategies(game, format="json", out=out),
        "csv": lambda out: zermelo.export(network, out=out),
        "jsonl": lambda out: zermelo.export(network, format="jsonl", out=out),
        "dot": lambda out: zermelo.export(network, format="dot", out=out),
    }
    outputs = tmp_path / "outputs"
    outputs.mkdir()
    (outputs / "mine.toml").write_text('[board]\nsize = "3x3"\n')
    for kind, write in [*writers.items()] * 2:
        write(outputs / kind)
    before = files(outputs), files(network)
    for kind, write in writers.items():
        others = [path for path in outputs.iterdir() if path.name != kind]
        for path in [*others, *network.iterdir(), network]:
            with pytest.raises(zermelo.BadInput, match=path.name):
                write(path)
    with pytest.raises(zermelo.BadInput, match="is the input"):
        zermelo.efg(outputs / "efg", depth=1, out=outputs / "efg")
    assert (files(outputs), files(network)) == before


def test_endgames_make_a_library(tmp_path):
    assert not zermelo.endgames("morris:3", "all", dry_run=True).slices[0].finished
    assert zermelo.endgames("morris:3", "all", tmp_path).slices[0].name == "3v3"
    assert zermelo.solve("morris:3", library=[tmp_path]).best == "b2"


def test_openings_make_a_library(tmp_path):
    assert zermelo.openings("tictactoe", 2, tmp_path).positions == 1 + 3 + 12
    edge = zermelo.probe(tmp_path, moves="b2 b1")
    assert (edge.distance, edge.moves) == (5, None)
    (chunk,) = zermelo.arrays(tmp_path)
    assert chunk.legal.sum() == 9 + 3 * 8 + 12 * 7 and chunk.best.any(axis=1).sum() == 1 + 3


def test_games_come_from_files_and_from_their_text(monkeypatch):
    rules, gdl = EXAMPLES / "rules" / "connect4.toml", EXAMPLES / "gdl" / "tictactoe.kif"
    monkeypatch.chdir(rules.parent)
    games = [
        zermelo.Game("connect4.toml:3x2"),
        zermelo.Game.from_rules(rules.read_text(), "3x2"),
        zermelo.Game(gdl),
        zermelo.Game.from_gdl(gdl.read_text()),
        zermelo.Game.from_text(gdl.read_text()),
    ]
    monkeypatch.undo()
    copies = pickle.loads(pickle.dumps(games))
    assert [zermelo.perft(game, 3).nodes for game in copies] == [24, 24, 504, 504, 504]


def test_batches_go_on_after_a_bad_line(tmp_path):
    lines = ["b2 b1", "", "z9", "XX./OO./..."]
    (tmp_path / "lines").write_text("\r\n".join(lines), encoding="utf-16")
    for batch in lines, tmp_path / "lines":
        won, bad, board = zermelo.solve("tictactoe", batch=batch)
        assert (won.distance, won.error, board.best) == (5, None, "c3")
        assert bad.input == "z9" and bad.error.startswith("line 3")
    good, bad = zermelo.value(batch=["1 + 1", "{1|"])
    assert good == 2 and bad.error


def test_samples_and_reviews():
    rows = zermelo.sample("tictactoe", count=4, plies="3..5", seed=1)
    assert rows == zermelo.sample("tictactoe", count=4, plies=range(3, 6), seed=1)
    printed = command("sample", "tictactoe", "--count", 4, "--plies", "3..5", "--seed", 1)
    assert [timeless(row) for row in rows] == [timeless(line) for line in printed.splitlines()]
    (mistake,) = zermelo.review("tictactoe", ["b2 b1"]).games[0].mistakes
    assert (mistake.ply, mistake.move, mistake.loss) == (2, "b1", 1)


def test_payola_from_a_position():
    listing = "Spring 1903\nFrance: F NAf\nItaly: Tunis"
    advice = zermelo.payola(text=listing, power="Italy", stake=40, balance=100)
    assert advice.offers == ["10 : F NAf - MAO"] and 'data-place="Tun"' in advice.svg
    assert advice.position.powers[2].units == ["F NAf"]


def test_files_of_other_kinds(tmp_path):
    advice = zermelo.payola(PAYOLA, seed=1, after="lost", sweep=True)
    printed = command("payola", PAYOLA, "--seed", 1, "--after", "lost", "--sweep", "--json")
    assert timeless(advice) == timeless(printed) and "<svg" in advice.svg
    endgame = zermelo.go_endgame(text=GO, safe=["A1", "E1"], komi=0.5)
    printed = command(
        "go-endgame", "-", "--safe", "A1,E1", "--komi", 0.5, "--json", input=GO.encode()
    )
    assert timeless(endgame) == timeless(printed)
    assert "<svg" in endgame._repr_svg_() and endgame.sgf.startswith("(;")
    board = zermelo.proper(board=["   ", " X ", "   "])
    assert board.text == command("proper", "-", input=b"   \n X \n   \n").removesuffix("\n")
    assert zermelo.efg("hex:2") == command("efg", "hex:2")
    assert zermelo.proper_strategies("hex:2") == command("proper", "--game", "hex:2", "--all")


def test_a_match_against_the_computer():
    match = zermelo.play("tictactoe", seed=1)
    match.play("a1")
    assert match.reply().move == "b2" and match.hint().outcome == "draw"
    assert match.undo() and match.scoresheet.moves == ["a1"] and len(match.legal_moves) == 8
    assert match._repr_svg_() == zermelo.Game("tictactoe").svg(moves="a1")
    match = zermelo.play("tictactoe", bidding=True, money=(30, 70), position=".OX/.XO/...")
    assert match.auction(second=0).winner == "first" and match.reply() == "a1"
    assert match.scoresheet.winner == "first"


def test_the_page_is_served_until_it_is_stopped():
    with zermelo.serve(port=0) as server:
        connection = HTTPConnection("127.0.0.1", urlsplit(server.address).port, timeout=120)
        connection.request("GET", "/")
        assert b"Zermelo" in connection.getresponse().read()
        connection.close()
    server.wait()


def test_a_designers_report(tmp_path):
    design = zermelo.report(
        "hex:2..2", "minimancala", out=tmp_path / "page.html", time=600, games=1
    )
    assert [(game.name, game.proved.fair) for game in design.games] == [
        ("hex:2", False),
        ("minimancala", True),
    ]
    assert (tmp_path / "page.html").read_text() == design.html and "minimancala" in design.html


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: zermelo.solve("connect5"), zermelo.BadInput, "connect5"),
        (lambda: zermelo.solve("connect4", moves="4444444"), ValueError, "column 4 is full"),
        (lambda: zermelo.solve("hex:2", depth=-1), zermelo.BadInput, "depth=-1"),
        (lambda: zermelo.solve("hex:2", time=math.nan), zermelo.BadInput, "time=nan"),
        (lambda: zermelo.solve("hex:2", memory="lots"), zermelo.BadInput, "512M"),
        (lambda: zermelo.solve("hex:2", memory="1M"), zermelo.TooLarge, "too little"),
        (lambda: zermelo.solve("hex:2", batch="a1 b1"), zermelo.BadInput, "give a list"),
        (lambda: zermelo.solve(7), zermelo.BadInput, "lacks start"),
        (lambda: zermelo.bid("hex:2", mode="mine"), zermelo.BadInput, "control, own"),
        (lambda: zermelo.bid("hex:2", depth=-1), zermelo.BadInput, "depth=-1"),
        (lambda: zermelo.bid("hex:2", rule=2), zermelo.BadInput, "rule=2"),
        (lambda: zermelo.play("hex:2", errors="few"), zermelo.BadInput, "errors='few'"),
        (lambda: zermelo.check("hex:2", games=0), zermelo.BadInput, "at least 1"),
        (lambda: zermelo.cost(width=None, height=2), zermelo.BadInput, "width=None"),
        (lambda: zermelo.sample("hex:2", count=1, plies=(1, 2, 3)), zermelo.BadInput, "plies="),
        (lambda: zermelo.endgames("morris:3", "all"), zermelo.BadInput, "out=None"),
        (lambda: zermelo.sample("hex:2", count=99, plies=1), zermelo.Exhausted, "only 4"),
        (lambda: zermelo.probe(EXAMPLES), zermelo.BadInput, "not a stored network"),
    ],
)
def test_bad_input_names_its_cause(call, kind, words):
    with pytest.raises(kind, match=words):
        call()


def test_a_solver_refuses_an_option_that_solve_lacks():
    for name in ("quick", "threads"):
        with pytest.raises(TypeError, match=name):
            zermelo.Solver("hex:2").solve(**{name: 1})


def test_solve_lists_every_option_of_the_engine():
    keywords = inspect.signature(zermelo.solve).parameters
    assert zermelo._shapes.SolveOptions.__annotations__.keys() <= keywords.keys()


def test_a_report_within_a_report_has_the_fields_of_its_type():
    move = zermelo.solve("tictactoe", moves="b2 b1", all_moves=True).moves["b3"]
    assert (move.outcome, move.estimate, "estimate" in move) == ("draw", None, False)
    entries = zermelo.economist("{2|0} + {1|0}").log
    assert {entry.event for entry in entries if entry.move is not None} == {"move"}


def test_the_command_has_its_exit_status():
    assert command("solve", "connect5", status=2) == ""
    assert command("--version").split() == ["zermelo", zermelo.__version__]


# Python's other thread can speak only if the endless job has let go of the interpreter.
ENDLESS = """
import signal, threading, time, zermelo
signal.signal(signal.SIGINT, signal.default_int_handler)
solver, started = zermelo.Solver("hex:9", threads=1, memory="64M"), False
def watch():
    while not started: time.sleep(0.01)
    time.sleep(0.2)
    print("running", flush=True)
try:
    threading.Thread(target=watch).start()
    started = True
    {}
except KeyboardInterrupt:
    print(solver.solve(position="XO......./" * 8 + ".........").outcome)
"""


@pytest.mark.parametrize("job", ["solver.solve()", "zermelo.perft('hex:9', 30, threads=1)"])
def test_ctrl_c_stops_a_job_that_has_released_the_interpreter(job):
    script = [sys.executable, "-c", ENDLESS.format(job)]
    with subprocess.Popen(script, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "running\n"
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=120)[0] == "win\n"
        finally:
            process.kill()
