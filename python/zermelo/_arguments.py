"""The forms that arguments may take, and the one form that the native module reads.

A function passes on its `locals()` before it sets any of its own, so its signature is the one list
of its options.
"""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from . import _native
from ._errors import BadInput
from ._shapes import FilePath as FilePath

# Bytes, or a size such as "512M" or "4G".
Memory: TypeAlias = int | str | None

# A move list as the command takes it, or the moves one by one.
Moves: TypeAlias = str | Iterable[object] | None

# The path of a file, or its lines.
Lines: TypeAlias = FilePath | Iterable[str]

Folders: TypeAlias = FilePath | Iterable[FilePath] | None


def memory_bytes(memory: Memory) -> int | None:
    if not isinstance(memory, str):
        return int(memory) if isinstance(memory, float) else memory
    size = re.fullmatch(r"\s*(\d+(?:\.\d*)?)\s*([KMGT]?)(?:I?B)?\s*", memory.upper())
    if not size:
        raise BadInput(f"memory={memory!r}: expected a size, such as 512M or 4G")
    return int(float(size[1]) * (1 << 10 * " KMGT".index(size[2] or " ")))


def move_name(move: object) -> str:
    return "-".join(move_name(part) for part in move) if isinstance(move, tuple) else str(move)


def folders(library: Folders) -> list[str]:
    paths = [library] if isinstance(library, str | os.PathLike) else library or []
    return [os.fspath(path) for path in paths]


def settle(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments, with those that many functions share in their one form."""
    args = {**arguments, "memory": memory_bytes(arguments.get("memory"))}
    args["library"] = folders(arguments.get("library"))
    if isinstance(args.get("money"), tuple | list):
        args["money"] = ":".join(str(coins) for coins in args["money"])
    moves = args.get("moves")
    if isinstance(moves, Iterable) and not isinstance(moves, str):
        args["moves"] = " ".join(move_name(move) for move in moves)
    elif moves is not None:
        args["moves"] = str(moves)
    return args


def read_lines(lines: Lines) -> bytes:
    if not isinstance(lines, str | os.PathLike):
        return "".join(str(line).rstrip("\r\n") + "\n" for line in lines).encode()
    try:
        return Path(lines).read_bytes()
    except OSError as error:
        hint = "for lines of text, give a list"
        raise BadInput(f"can't open {os.fspath(lines)!r}: {error.strerror}; {hint}") from None


def deliver(
    pieces: Iterator[bytes], out: FilePath | None, format: str, input: str | None = None
) -> str | None:
    """The whole text; or else writes it to `out`, unless that is the `input` or is not ours."""
    if out is None:
        return b"".join(pieces).decode()
    _native.Output(out, format, input).write(pieces)
    return None
