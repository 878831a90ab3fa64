"""What the benchmarks share: the binary, its costs, the reference files and the table."""

import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
ZERMELO = ROOT / "target" / "release" / "zermelo"
RULES = ROOT / "examples" / "rules"


@dataclass(frozen=True)
class Measured:
    reports: list[Any]
    seconds: float
    mebibytes: int


def measure(arguments: list[str], text: str = "") -> Measured:
    """Runs Zermelo on a short input, and gives its reports, its time and its peak memory."""
    command, started = [str(ZERMELO), *arguments, "--json"], time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        assert child.stdin is not None
        assert child.stdout is not None
        child.stdin.write(text.encode())
        child.stdin.close()
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - started
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    reports = [json.loads(line) for line in output.splitlines()]
    return Measured(reports, seconds, usage.ru_maxrss >> 10)


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def reference_lines(name: str) -> list[str]:
    """The lines of a reference file, or none, with a notice, if the folder isn't named."""
    folder = os.environ.get("ZERMELO_REFERENCE")
    if folder is None:
        print(f"{name} is left out: ZERMELO_REFERENCE is unset", file=sys.stderr)
        return []
    path = Path(folder, name)
    if not path.is_file():
        sys.exit(f"{path} is missing: see docs/project/testing.md")
    return [line for line in path.read_text().splitlines() if line.strip()]


def print_table(headings: list[str], rows: Iterable[list[str]]) -> None:
    """Prints Markdown, each row as soon as it is measured."""
    print(f"| {' | '.join(headings)} |")
    print("|---|" + "--:|" * (len(headings) - 1), flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
