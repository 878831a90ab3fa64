"""Prove Connect Four on a Dask scheduler with two workers on loopback, and kill one midway."""

import argparse
import json
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from common import print_table
from distributed import Client

import zermelo

WORKERS = 2
GIGABYTES_EACH = 2


def wait_until(condition: Callable[[], bool]) -> None:
    while not condition():
        time.sleep(0.2)


def recorded_nodes(journal: Path) -> int:
    """The nodes of the tasks so far. A line is a checksum and a record, and the last may be cut."""
    lines = journal.read_text().splitlines()[1:-1] if journal.exists() else []
    records = (json.loads(line.split(" ", 1)[1])[1] for line in lines)
    return sum(record["task"]["report"]["nodes"] for record in records if "task" in record)


def on_cluster(game: str, work: Path, kill_at: int) -> zermelo.Solution:
    with ExitStack() as stack:
        address = Path(stack.enter_context(tempfile.TemporaryDirectory()), "scheduler.json")

        def start(*arguments: str) -> subprocess.Popen[bytes]:
            command = [sys.executable, "-m", "dask", *arguments, "--scheduler-file", str(address)]
            command += ["--host", "127.0.0.1", "--no-dashboard"]
            command += ["--dashboard-address", "127.0.0.1:0"]
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        flags = ["--no-nanny", "--nthreads", "1", "--memory-limit", f"{2 * GIGABYTES_EACH}GiB"]
        workers = [start("worker", *flags) for _ in range(WORKERS)]
        client = stack.enter_context(Client(scheduler_file=str(address)))  # type: ignore[no-untyped-call]
        client.wait_for_workers(WORKERS)

        def kill() -> None:
            wait_until(lambda: recorded_nodes(work / "proof.journal") >= kill_at)
            workers[0].kill()

        threading.Thread(target=kill, daemon=True).start()
        memory = f"{GIGABYTES_EACH}G"
        solved = zermelo.solve(game, weak=True, threads=1, memory=memory, work=work, client=client)
        if workers[0].poll() is None:
            sys.exit("the proof ended before a worker was killed")
        return solved


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/run cluster", description=__doc__)
    parser.add_argument("--board", default="8x6", help="the size of Connect Four")
    game = f"connect4:{parser.parse_args().board}"
    alone = zermelo.solve(game, weak=True, threads=1, memory=f"{WORKERS * GIGABYTES_EACH}G")
    with tempfile.TemporaryDirectory() as folder:
        shared = on_cluster(game, Path(folder, "work"), alone.nodes // 2)
    rows = (
        [name, solved.outcome or "", f"{solved.nodes:,}", f"{solved.nodes / alone.nodes:.2f}×"]
        for name, solved in [("One process", alone), ("Two workers, one killed", shared)]
    )
    print_table([f"`{game} --weak`", "Outcome", "Nodes", "Ratio"], rows)


if __name__ == "__main__":
    main()
