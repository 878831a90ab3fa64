"""Networks as NumPy arrays."""

import numpy as np
import pytest

import zermelo


def test_every_cell_agrees_with_a_probe(ttt):
    data, network = zermelo.arrays(ttt, chunk=200), zermelo.Network(ttt)
    assert data.moves == [column + row for column in "abc" for row in "123"]
    assert data.planes == ["X", "O", "X to move"]
    assert [len(chunk.positions) for chunk in data] == [200, 200, 200, 165] and len(data) == 4
    for chunk in data:
        for index, position in enumerate(chunk.positions):
            row = network.probe(position=position)
            board = np.array([list(line) for line in position[:11].split("/")])
            to_move = np.full((3, 3), row.mover == "first")
            assert np.array_equal(chunk.planes[index], [board == "X", board == "O", to_move])
            assert chunk.mover[index] == (row.mover == "second")
            assert chunk.outcome[index] == chunk.score[index] == row.score
            assert chunk.distance[index] == (-1 if row.distance is None else row.distance)
            for number, name in enumerate(data.moves):
                move, place = row.moves.get(name), (index, number)
                assert chunk.legal[place] == (move is not None)
                assert chunk.best[place] == (move is not None and move.score == row.score)
                if move:
                    assert chunk.move_score[place] == move.score
                    assert chunk.move_distance[place] == (move.distance or -1)


def test_move_numbers_do_not_depend_on_symmetry_or_method(ttt, tmp_path):
    zermelo.map("tictactoe", out=tmp_path, symmetry=False, method="explored")
    assert zermelo.arrays(tmp_path).moves == zermelo.arrays(ttt).moves
    assert zermelo.arrays(ttt, expand_symmetry=True).positions == 5478


def test_a_layout_can_be_given(tmp_path):
    zermelo.map("connect4:12x1", moves="1 3 4 5 6 7 8", out=tmp_path, symmetry=False)
    assert zermelo.arrays(tmp_path).moves == ["2", "9", "10", "11", "12"]
    columns = [str(column) for column in range(1, 13)]
    (chunk,) = zermelo.arrays(tmp_path, moves=columns, encode=lambda text: text.count("X"))
    assert chunk.legal.shape == (len(chunk.planes), 12) and not chunk.legal[:, 5].any()
    with pytest.raises(zermelo.BadInput, match="lacks"):
        zermelo.arrays(tmp_path, moves=columns[:5])


def start_planes(folder, game, **place):
    zermelo.map(game, out=folder, symmetry=False, **place)
    data, start = zermelo.arrays(folder), zermelo.probe(folder).position
    (chunk,) = data
    if chunk.planes is None:
        return None
    return dict(zip(data.planes, chunk.planes[chunk.positions.index(start)].tolist(), strict=True))


def test_planes_of_other_boards(tmp_path):
    hexagon = start_planes(tmp_path / "a", "havannah:2", moves="b3")
    assert hexagon["#"] == [[0, 0, 1], [0, 0, 0], [1, 0, 0]]
    assert hexagon["X"] == [[0, 0, 0], [0, 0, 0], [0, 1, 0]]
    pits = start_planes(tmp_path / "b", "kalah:2,seeds=2", position="1,2:3/0,2:0 O")
    assert pits == {"X": [[1, 2, 3]], "O": [[0, 2, 0]], "X to move": [[0, 0, 0]]}
    assert start_planes(tmp_path / "c", "glassbead:1") is None
    chess = start_planes(tmp_path / "d", "chess", position="7k/6Q1/6K1/8/8/8/8/8 b - -")
    assert [np.argwhere(chess[name]).tolist() for name in "OKQ"] == [
        [[0, 7]],
        [[0, 7], [2, 6]],
        [[1, 6]],
    ]
    checkers = start_planes(tmp_path / "e", "checkers", position="B:WK1:B")
    assert np.argwhere(checkers["K"]).tolist() == [[0, 1]] and np.sum(checkers["#"]) == 32


def test_a_sample_has_the_arrays_of_the_network(ttt):
    data = zermelo.arrays(ttt, expand_symmetry=True)
    (whole,) = data
    part = zermelo.sample("tictactoe", count=12, plies=(4, 7), outcome="win,loss").arrays()
    assert (part.move_names, part.plane_names) == (data.moves, data.planes)
    rows = [whole.positions.index(position) for position in part.positions]
    for found, expected in zip(part[1:], whole[1:], strict=True):
        np.testing.assert_array_equal(found, expected[rows])
