"""Combinatorial values, thermographs and the Economist's game."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any, Literal, TypeAlias, cast, overload

from . import _native
from ._arguments import Lines, Memory, Moves, read_lines, settle
from ._errors import BadInput
from ._game import GameLike, as_game
from ._results import Heaps, Thermograph
from ._shapes import GameValue, Ledger, RefereeQuestion

Side: TypeAlias = Literal["left", "right"]
Contestant: TypeAlias = Literal["sentestrat", "hotstrat", "thermostrat", "human"]

# Text is an expression. A game stands for its start, or for the position given with it.
Expression: TypeAlias = "Value | str | int | Fraction | float | GameLike"
Operand: TypeAlias = "Value | int | Fraction | float"

QUOTED = r"""["“][^"”]*["”]|'[^']*'"""
NAME = r"[^\W\d]\w*"


class Value(GameValue):
    """What a combinatorial game is worth. It adds, subtracts, negates and compares as games do.

    The order is partial: `*` is not less than 0, nor greater, nor equal, but `confused` with it. A
    game with a ko has no `value`, and a loopy or misère game no `mean`.

    For a comparison such as `"^ > 0"`, it has only `result` and `relation`, and is true if that is.
    """

    onside: str | None
    offside: str | None
    left_starts: Literal["win", "draw", "loss"] | None
    right_starts: Literal["win", "draw", "loss"] | None
    genus: str | None
    text: str | None
    result: bool | None
    relation: str | None
    error: str | None

    def __init__(self, fields: Mapping[str, Any], text: str, options: Mapping[str, Any]) -> None:
        super().__init__(fields)
        self._text, self._options = fields.get("value") or text, options
        if fields.get("value"):
            # A misère form says by itself how it is played.
            self._options = {**options, "misere": False}

    def _ask(self, template: str, *others: Operand) -> Value:
        """The value of an expression in this game and some others."""
        definitions, terms = "", []
        for index, operand in enumerate((self, *others)):
            defined, term = _renamed(_text_of(operand), index)
            definitions += defined
            terms.append(f"({term})")
        return Calculator(**self._options).value(definitions + template.format(*terms))

    def _operate(self, template: str, other: object) -> Value:
        if not isinstance(other, Value | int | Fraction | float):
            return cast(Value, NotImplemented)
        return self._ask(template, other)

    def _compare(self, sign: str, other: object) -> bool:
        answer = self._operate(f"{{0}} {sign} {{1}}", other)
        return NotImplemented if answer is NotImplemented else bool(answer)

    def __add__(self, other: Operand) -> Value:
        return self._operate("{0} + {1}", other)

    def __radd__(self, other: Operand) -> Value:
        return self._operate("{1} + {0}", other)

    def __sub__(self, other: Operand) -> Value:
        return self._operate("{0} - {1}", other)

    def __rsub__(self, other: Operand) -> Value:
        return self._operate("{1} - {0}", other)

    def __and__(self, offside: Operand) -> Value:
        """The loopy game with this onside and that offside."""
        return self._operate("{0} & {1}", offside)

    def __rand__(self, onside: Operand) -> Value:
        return self._operate("{1} & {0}", onside)

    def __neg__(self) -> Value:
        return self._ask("-{0}")

    def __mul__(self, copies: int) -> Value:
        """The sum of so many copies."""
        if not isinstance(copies, int):
            return NotImplemented
        if self.value is not None:
            return self._ask(f"({copies}) * {{0}}")
        # A ko keeps its thermograph only in a sum.
        if copies < 0:
            return -self * -copies
        if copies < 2:
            return self if copies else self._ask("0")
        half = self * (copies // 2)
        return half._ask("{0} + {0} + {1}", self if copies % 2 else 0)

    __rmul__ = __mul__

    def __eq__(self, other: object) -> bool:
        if self.value is None or isinstance(other, Value) and other.value is None:
            return (
                isinstance(other, Value) and dict(self) == dict(other) and self._text == other._text
            )
        if isinstance(other, int | Fraction | float) and other != self.get("mean"):
            return False
        return self._compare("==", other)

    def __hash__(self) -> int:
        # Equal games have equal means, and a number is its own.
        return hash(self.get("mean"))

    def __lt__(self, other: Operand) -> bool:
        return self._compare("<", other)

    def __le__(self, other: Operand) -> bool:
        return self._compare("<=", other)

    def __gt__(self, other: Operand) -> bool:
        return self._compare(">", other)

    def __ge__(self, other: Operand) -> bool:
        return self._compare(">=", other)

    def __bool__(self) -> bool:
        return bool(self["result"]) if "result" in self else self.value != "0"

    def __str__(self) -> str:
        return self.value or self.text or repr(self)

    def __repr__(self) -> str:
        return f"zermelo.value({self.value!r})" if self.value else super().__repr__()

    def _repr_latex_(self) -> str | None:
        if self.value is None or ";" in self.value:
            return None
        return f"${Calculator(latex=True).value(self).latex}$"

    def apply(self, function: str, *arguments: Operand) -> Value:
        """Any function of expressions, with this game first: `G.apply("overheat", star, 1)`."""
        places = ", ".join(f"{{{index}}}" for index in range(len(arguments) + 1))
        return self._ask(f"{function}({places})", *arguments)

    def options(self, side: Side | None = None) -> list[Value]:
        """One side's options in the canonical form. A misère game needs no side."""
        calculator = Calculator(**self._options)
        listed = self.apply("options" if side is None else f"{side}_options")
        return [calculator.value(option) for option in listed["list"]]

    def birthday(self) -> int:
        """The height of the canonical form's tree."""
        return int(self.apply("birthday").mean)

    def atomic_weight(self) -> Value:
        """How many ups it is worth, beside a remote star."""
        return self.apply("atomic_weight")

    def ordinal_sum(self, branch: Operand) -> Value:
        """`G:H`, in which a move in this game's canonical form removes the branch."""
        return self.apply("ordinal_sum", branch)

    def norton_product(self, unit: Operand) -> Value:
        """So many copies of `unit`, where this game need not be an integer."""
        return self.apply("norton_product", unit)

    def conway_product(self, other: Operand) -> Value:
        """The product of the canonical forms, which for numbers is the usual one."""
        return self.apply("conway_product", other)

    def confused(self, other: Operand) -> bool:
        """Whether whoever starts wins the difference of the two."""
        return bool(self._ask("{0} <> {1}", other))

    def cool(self, tax: Operand) -> Value:
        """The game with a tax on each move."""
        return self._ask("cool({0}, {1})", tax)

    def heat(self, reward: Operand) -> Value:
        """The game with a reward for each move, until it is a number."""
        return self._ask("heat({0}, {1})", reward)

    def thermograph(self) -> Thermograph:
        """Its thermograph, which a notebook shows as a picture."""
        shared = {name: self._options[name] for name in ("komaster", "threads", "memory")}
        return thermograph(self, **shared)


def _renamed(text: str, index: int) -> tuple[str, str]:
    """An expression's definitions and its last term, with names that no other operand has."""
    bare = re.sub(QUOTED, lambda quoted: " " * len(quoted[0]), text).rstrip().rstrip(";")
    names = set(re.findall(rf"({NAME})\s*=(?!=)", bare))
    if not names:
        return "", text[: len(bare)] if text.rstrip().endswith(";") else text
    last = re.match(rf"\s*({NAME})\s*=(?!=)", bare.rpartition(";")[2])
    if last:
        text = f"{text.rstrip().rstrip(';')}; {last[1]}"

    def rename(word: re.Match[str]) -> str:
        return f"{word[0]}_{index}" if word[0] in names else word[0]

    text = re.sub(f"{QUOTED}|{NAME}", rename, text.rstrip().rstrip(";"))
    end = re.sub(QUOTED, lambda quoted: " " * len(quoted[0]), text).rindex(";") + 1
    return text[:end], text[end:]


def _text_of(expression: Expression, arguments: Mapping[str, Any] | None = None) -> str:
    place = arguments or {}
    if not isinstance(expression, Value | str | int | Fraction | float):
        native, args = as_game(expression)._prepare(place)
        return native.expression(args)
    if place.get("position") is not None or place.get("moves") is not None:
        raise BadInput("a position belongs to a game: give a zermelo.Game, not an expression")
    if isinstance(expression, Value):
        return expression._text
    return expression if isinstance(expression, str) else str(Fraction(expression))


class Calculator:
    """Answers expressions, and remembers their definitions and the values that it has found."""

    def __init__(
        self,
        *,
        komaster: Side | None = None,
        outcome: bool = False,
        misere: bool = False,
        latex: bool = False,
        threads: int | None = None,
        memory: Memory = None,
    ) -> None:
        self._options = {name: given for name, given in locals().items() if name != "self"}
        self._handle = _native.Calculator(settle(self._options))

    def value(self, expression: Expression) -> Value:
        """As `zermelo.value`. Later expressions can use the names that this one defines."""
        text = _text_of(expression)
        return Value(self._handle.value(text), text, self._options)


@overload
def value(
    expression: Expression,
    *,
    position: object = ...,
    moves: Moves = ...,
    komaster: Side | None = ...,
    outcome: bool = ...,
    misere: bool = ...,
    latex: bool = ...,
    threads: int | None = ...,
    memory: Memory = ...,
) -> Value: ...
@overload
def value(
    *,
    batch: Lines,
    komaster: Side | None = ...,
    outcome: bool = ...,
    misere: bool = ...,
    latex: bool = ...,
    threads: int | None = ...,
    memory: Memory = ...,
) -> list[Value]: ...
def value(
    expression: Expression = None,
    *,
    position: object = None,
    moves: Moves = None,
    batch: Lines | None = None,
    komaster: Side | None = None,
    outcome: bool = False,
    misere: bool = False,
    latex: bool = False,
    threads: int | None = None,
    memory: Memory = None,
) -> Value | list[Value]:
    """Finds the canonical form, outcome, mean and temperature of a combinatorial game.

    It takes an expression such as `"{2|1} + *"`, or a position of a game that the last move wins.
    `batch` is a file, or a list, of expressions; a bad one gets an `error`. With `outcome` it finds
    only who wins, which is far quicker, and with `misere` whoever can't move wins.
    """
    arguments = dict(locals())
    if (expression is None) == (batch is None):
        raise BadInput("give either an expression or a batch")
    calculator = Calculator(
        komaster=komaster,
        outcome=outcome,
        misere=misere,
        latex=latex,
        threads=threads,
        memory=memory,
    )
    if batch is None:
        return calculator.value(_text_of(expression, arguments))
    entries = calculator._handle.batch(read_lines(batch))
    return [Value(entry, entry.input, calculator._options) for entry in entries]


def tabulate(
    expression: str,
    /,
    *,
    komaster: Side | None = None,
    outcome: bool = False,
    misere: bool = False,
    latex: bool = False,
    threads: int | None = None,
    memory: Memory = None,
    **names: Iterable[int],
) -> list[Value]:
    """Answers an expression for each value of some names: `tabulate("kayles(n)", n=range(20))`.

    Each row has those names among its fields. One that has no answer has an `error`.
    """
    calculator = Calculator(
        komaster=komaster,
        outcome=outcome,
        misere=misere,
        latex=latex,
        threads=threads,
        memory=memory,
    )
    lists = {name: ",".join(map(str, integers)) for name, integers in names.items()}
    if not all(lists.values()):
        return []
    rows = calculator._handle.table(expression, [f"{name}={text}" for name, text in lists.items()])
    return [
        Value(
            row,
            "".join(f"{name} = {row[name]}; " for name in names) + expression,
            calculator._options,
        )
        for row in rows
    ]


def heaps(
    code: str | Iterable[int],
    *,
    to: int | None = None,
    threads: int | None = None,
    memory: Memory = None,
) -> Heaps:
    """Finds the nimbers of heaps 0 to `to`, and their period if those prove it.

    It takes an octal code such as `"0.77"`, a name such as `"kayles"`, or a subtraction set.
    """
    args = settle(locals())
    if not isinstance(code, Iterable):
        raise BadInput(f'code={code!r}: give a code as text, such as "0.77", or a subtraction set')
    text = code if isinstance(code, str) else f"{{{','.join(map(str, code))}}}"
    return Heaps(*_native.heaps(text, args))


def thermograph(
    expression: Expression,
    *,
    position: object = None,
    moves: Moves = None,
    komaster: Side | None = None,
    scaffolds: bool = False,
    tax: Fraction | float | str | None = None,
    followers: bool = False,
    depth: int = 40,
    semi_stable: Literal["stable", "unstable"] = "stable",
    tree: bool = False,
    method: Literal["top-down", "bottom-up"] | None = None,
    savings: bool = False,
    threads: int | None = None,
    memory: Memory = None,
) -> Thermograph:
    """Finds what a game is worth at each tax, with its mean and temperature."""
    args = settle(locals())
    if not args.pop("followers"):
        del args["depth"]
    return Thermograph(*_native.thermograph(_text_of(expression, args), args))


def economist(
    expression: Expression,
    *,
    left: Contestant = "sentestrat",
    right: Contestant = "sentestrat",
    komaster: Side | None = None,
    alternate: bool = False,
    first: Side = "left",
    answers: Iterable[object] | Callable[[RefereeQuestion], object] | None = None,
    threads: int | None = None,
    memory: Memory = None,
) -> Ledger:
    """Plays a sum of games by the Economist's rules, and gives the ledger.

    A `"human"` side takes its `answers` from a list, or from a function that is given each
    question, with its `player`, `topic` and `parts`.
    """
    args, text = settle(locals()), _text_of(expression)
    if not args.pop("alternate"):
        del args["first"]
    if ("human" in (left, right)) != (answers is not None):
        raise BadInput('answers go with left="human" or right="human"; give both or neither')
    if answers is None:
        return Ledger(_native.economist(text, args))
    if isinstance(answers, str | os.PathLike):
        raise BadInput("answers must be a list, or a function of the question")
    script = iter(()) if callable(answers) else iter(answers)
    given: list[str] = []
    while True:
        ledger, question = _native.referee(text, given, args)
        if question is None:
            return Ledger(ledger)
        answer = answers(RefereeQuestion(question)) if callable(answers) else next(script, None)
        if answer is None:
            raise BadInput("the answers ended before the game did")
        given.append(str(answer))
