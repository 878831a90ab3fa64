"""An answer, with the fields of the command's JSON."""

import json
import math
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cache
from typing import Any, get_args, get_origin, get_type_hints


def exact(text: str) -> Fraction | float | str:
    """An exact number of the JSON. `*`, a probability that may be anything, stays as it is."""
    return math.inf if text == "inf" else text if text == "*" else Fraction(text)


def _plain(value: Any) -> Any:
    if isinstance(value, Report):
        return {name: _plain(field) for name, field in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return str(value) if isinstance(value, Fraction) or value == math.inf else value


_declared: Callable[[type], dict[str, Any]] = cache(get_type_hints)


def _as_declared(value: Any, kind: Any) -> Any:
    """A field, with each report in it of the class that the annotation `kind` names."""
    if not isinstance(value, Report | list):
        return value
    if isinstance(kind, type) and get_origin(kind) is None:
        return kind(value) if issubclass(kind, Report) and isinstance(value, Report) else value
    origin, parts = get_origin(kind), get_args(kind)
    if origin is list:
        return [_as_declared(item, parts[0]) for item in value]
    if origin is Mapping and isinstance(value, Report):
        return Report({name: _as_declared(item, parts[1]) for name, item in value.items()})
    for case in parts:
        value = _as_declared(value, case)
    return value


class Report(Mapping[str, Any]):
    """A JSON object whose fields are attributes as well as items.

    Exact numbers are `Fraction`s, or `math.inf`. An object within it is a `Report` too, so a move
    is `solution.moves["4"].score`.
    """

    def __init__(self, fields: Mapping[str, Any], svg: str | None = None) -> None:
        self._fields = dict(fields)
        self._svg = svg

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        declared = _declared(type(self))
        if name in self._fields:
            field = vars(self)[name] = _as_declared(self._fields[name], declared.get(name))
            return field
        # The JSON leaves out some fields that don't apply.
        if name in declared:
            return None
        raise AttributeError(f"there is no field {name!r}; there are {', '.join(self)}")

    def __getitem__(self, name: str) -> Any:
        return self._fields[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __dir__(self) -> list[str]:
        return list({*super().__dir__(), *(name for name in self if name.isidentifier())})

    def __repr__(self) -> str:
        if not all(name.isidentifier() for name in self):
            return repr(self._fields)
        fields = ", ".join(f"{name}={field!r}" for name, field in self.items())
        return f"{type(self).__name__}({fields})"

    def _repr_svg_(self) -> str | None:
        return self._svg

    def to_json(self) -> str:
        """The object that the command prints with `--json`."""
        return json.dumps(_plain(self))


class Pictured(Report):
    """A report that a notebook shows as a picture."""

    @property
    def svg(self) -> "Picture | None":
        """The picture that the command writes with `--svg`, if this report has one."""
        return None if self._svg is None else Picture(self._svg)


class Picture(str):
    """The text of an SVG file, which a notebook shows as the picture."""

    def _repr_svg_(self) -> str:
        return str(self)
