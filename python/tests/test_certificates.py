"""Certificates, and the manual's checker on OpenSpiel's rules."""

import json
import re
import subprocess
import sys

import pytest
from tictactoe import TicTacToe

import zermelo
from conftest import EXAMPLES


def check(folder, rows, *args):
    page = (EXAMPLES.parent / "docs/solving/certificates.md").read_text(encoding="utf-8")
    (program,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert len(program.splitlines()) < 60
    file = folder / "rows.jsonl"
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    done = subprocess.run([sys.executable, "-c", program, file, *args], capture_output=True)
    return done.returncode, (done.stdout + done.stderr).decode()


def rows_of(file, **options):
    text = zermelo.export(file, format="jsonl", expand_symmetry=True, **options)
    return [json.loads(line) for line in text.splitlines()]


def test_the_manuals_checker_accepts_a_draw_and_no_more(tmp_path):
    zermelo.solve("connect4:5x4", proof=tmp_path / "proof")
    for side in "first", "second":
        rows = rows_of(tmp_path / "proof", side=side)
        assert check(tmp_path, rows, "5", "4", side, "draw")[0] == 0
    assert "falls short" in check(tmp_path, rows, "5", "4", "second", "win")[1]
    assert "no legal move" in check(tmp_path, rows[:-1], "5", "4", "second", "draw")[1]


def test_the_manuals_checker_accepts_a_win(tmp_path):
    solution = zermelo.solve("connect4:5x4", moves="1", weak=True, proof=tmp_path / "proof")
    assert solution.certificate.outcome == zermelo.verify(tmp_path / "proof").outcome == "win"
    rows = rows_of(tmp_path / "proof")
    assert check(tmp_path, rows, "5", "4", "second", "win", "1")[0] == 0
    assert zermelo.probe(tmp_path / "proof").best == next(zermelo.export(tmp_path / "proof")).best


def test_a_game_in_code_must_be_given_to_its_certificate(tmp_path):
    zermelo.solve(TicTacToe(), proof=tmp_path / "proof")
    assert zermelo.Certificate(tmp_path / "proof", game=TicTacToe()).verify().outcome == "draw"
    with pytest.raises(zermelo.Damaged, match="give it"):
        zermelo.verify(tmp_path / "proof")
    with pytest.raises(zermelo.Damaged, match="not of this game"):
        zermelo.Certificate(tmp_path / "proof", game="tictactoe")


@pytest.mark.parametrize("game", ["connect4:5x4", TicTacToe()])
def test_a_folder_of_work_answers_again_with_no_search(tmp_path, game):
    first, again = (zermelo.solve(game, work=tmp_path) for _ in range(2))
    assert (first.score, again.score, again.nodes) == (0, 0, 0) and first.nodes > 0
