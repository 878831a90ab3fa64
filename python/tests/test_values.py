"""Values with operators. The identities are from Winning Ways."""

from fractions import Fraction

import pytest

import zermelo
from conftest import command, timeless
from zermelo import value

KO = "G = {1|H}; H = {G|0}; G"


def test_figures_are_fractions():
    switch = value("{2|1}")
    assert (switch.mean, switch.temperature) == (Fraction(3, 2), Fraction(1, 2))
    assert isinstance(switch.left_stop, Fraction)
    assert zermelo.thermograph(switch).left_wall[-1] == [Fraction(1, 2), Fraction(3, 2)]
    assert "<svg" in switch.thermograph()._repr_svg_()


def test_operators():
    up, star = value("^"), value("*")
    assert up + up + star == value("{0|^}") == 2 * up + star
    assert star + star == 0 and not star + star and star
    assert -up == value("v") == 0 - up == -1 * up
    assert value("{2|1}") * 4 == 6 and sum([value("{2|1}")] * 2) == 3
    assert str(Fraction(1, 2) + star - 0.25) == "1/4*"
    assert 0 < up < Fraction(1, 1024) and up >= up and up != star
    assert star.confused(0) and not (star <= 0 or star >= 0)
    assert value("{2|-1}").cool(1) == value("{1|0}") and star.heat(1) == value("+-1")
    assert value("^ > 0") and not value("* > 0")
    assert len({value("{0|1}"), Fraction(1, 2), value("{1|0}"), Fraction(1, 3)}) == 3
    assert eval(repr(up + star)) == value("{0,*|0}")
    with pytest.raises(TypeError):
        up + "^"


def test_games_with_loops_add_without_mixing_their_names():
    ko, other = value(KO), value("G = {4|H}; H = {G|1}")
    assert (ko.value, ko.mean, other.mean) == (None, Fraction(2, 3), 2)
    assert (ko + other - 1).mean == Fraction(5, 3)
    assert (3 * -ko).mean == -2
    # Right can retake the ko for ever.
    assert ko < 3 and not ko > 0


def test_loopy_and_misere_games_have_operators():
    on, over = value("on"), value("over")
    assert on - on == value("dud") == on & -on and (on - on).outcome == "draw"
    assert over + over == over and 0 < over < Fraction(1, 1024) and over != 0
    assert ((over - over).onside, (over - over).offside) == ("over", "under")
    two = value("*2", misere=True)
    assert (two + two).genus == "0^0" and two + two != value("0", misere=True)
    assert two.options() == [value("*[0]"), value("*[1]")]


def test_functions_tables_and_heaps():
    up = value("^")
    assert up.options("right") == [value("*")] and up.birthday() == 2
    assert (5 * up).atomic_weight() == 5 and value(1).ordinal_sum(-1) == Fraction(1, 2)
    assert up.apply("uptimal_expansion").text == "0.1" and up._repr_latex_() == "${\\uparrow}$"
    rows = zermelo.tabulate("m/n", m=[1], n=range(2, 5))
    assert [(row.n, row.value) for row in rows] == [(2, "1/2"), (3, None), (4, "1/4")]
    assert "power of 2" in rows[1].error
    assert value("domineering(5,5)", outcome=True).outcome == "second"
    kayles = zermelo.heaps("0.77", to=200)
    assert (kayles.period, kayles.preperiod, kayles.values[:6]) == (12, 71, [0, 1, 2, 3, 1, 4])
    assert zermelo.heaps([1, 2]).period == 3 and "<svg" in kayles.svg


def test_a_calculator_remembers_definitions():
    calculator = zermelo.Calculator()
    calculator.value("G = domineering(2,2)")
    assert calculator.value("G + G") == 0


def test_a_game_stands_for_its_position():
    assert value(zermelo.Game("nim"), position="3,4,6") == value("*")


def test_a_person_plays_the_economists_game():
    questions = []
    ledger = zermelo.economist(
        "{3|1} + {8|0}", left="human", answers=lambda asked: questions.append(asked) or "auto"
    )
    answers = b"auto\n" * len(questions)
    printed = command("economist", "{3|1} + {8|0}", "--left", "human", "--json", input=answers)
    assert timeless(ledger) == timeless(printed) and ledger.result == 6
    assert {question.topic.about for question in questions} >= {"role", "tax"}
    with pytest.raises(zermelo.BadInput, match="ended before"):
        zermelo.economist("{3|1}", left="human", answers=[])
