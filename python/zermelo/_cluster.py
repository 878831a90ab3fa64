"""Hands work to a Dask cluster.

A task is a call of one of our own functions. Each can be repeated, because a folder keeps what is
finished and the system frees a dead worker's locks. So Dask's own retries are all the recovery.
"""

import os
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from ._arguments import folders
from ._errors import BadInput, ClusterError, Error, FileError
from ._shapes import Endgames, Openings

Result = TypeVar("Result")
Arguments = dict[str, Any]

# Tasks differ in length, so each of the cluster's threads gets several.
TASKS_FOR_EACH_THREAD = 4

# A cluster that grows on demand may have no workers yet.
LEAST_TASKS = 16

# Dask pauses a worker at 80% of its limit, and kills it at 95%.
PART_OF_MEMORY_LIMIT = 0.6


class Task:
    """A call. Dask would look inside plain arguments for the keys of other tasks."""

    def __init__(self, function: Callable[..., Any], arguments: Arguments) -> None:
        self.function, self.arguments = function, arguments

    def __call__(self, *_needs: object) -> Any:
        from distributed import get_worker

        worker: Any = get_worker()
        arguments, tasks = dict(self.arguments), worker.state.nthreads
        if arguments["threads"] is None and tasks > 1:
            arguments["threads"] = max(1, (os.cpu_count() or 1) // tasks)
        limit = worker.memory_manager.memory_limit
        if arguments["memory"] is None and limit:
            arguments["memory"] = int(limit * PART_OF_MEMORY_LIMIT / tasks)
        return self.function(**arguments)


class Job:
    """The tasks of one call. Those that haven't begun are cancelled if it fails."""

    def __init__(self, client: Any, arguments: Arguments) -> None:
        if not hasattr(client, "gather"):
            raise BadInput(f"client={client!r}: expected a distributed.Client")
        self.client, self.token = client, uuid.uuid4().hex
        self.address = getattr(client.scheduler, "address", None)
        self.futures: list[Any] = []
        # A worker's own folder is not ours.
        self.arguments = dict(arguments)
        if "library" in arguments:
            self.arguments["library"] = [os.path.abspath(p) for p in folders(arguments["library"])]
        if arguments.get("out") is not None:
            self.arguments["out"] = os.path.abspath(arguments["out"])
            self.check_shared(self.arguments["out"])

    @contextmanager
    def talking(self) -> Iterator[None]:
        """Names the scheduler if it is lost, which Dask reports in many ways."""
        from distributed.comm import CommClosedError

        try:
            yield
        except Error:
            raise
        except Exception as error:
            if self.client.status == "running" and not isinstance(error, CommClosedError):
                raise
            scheduler = "Dask's scheduler" + (f" at {self.address}" if self.address else "")
            remedy = "the same call, with a new client, keeps what is stored"
            raise ClusterError(f"the connection to {scheduler} is lost; {remedy}") from error

    def check_shared(self, folder: str) -> None:
        """Refuses a folder that is not the same one for every worker."""
        try:
            os.makedirs(folder, exist_ok=True)
            # A build takes no notice of a file with such a name, should a kill leave it there.
            mark = tempfile.NamedTemporaryFile(dir=folder, prefix="zermelo.", suffix=".part")  # noqa: SIM115
        except OSError as error:
            raise FileError(f"can't write in {folder!r}: {error.strerror}") from None
        with mark, self.talking():
            sees = self.client.run(os.path.exists, mark.name)
        if blind := [worker for worker, seen in sees.items() if not seen]:
            raise FileError(f"the worker {blind[0]} can't see {folder!r}; choose a shared folder")

    def parts(self) -> int:
        with self.talking():
            threads: int = sum(self.client.nthreads().values())
        return max(LEAST_TASKS, TASKS_FOR_EACH_THREAD * threads)

    def submit(
        self, name: str, function: Callable[..., Any], needs: list[Any], **changes: Any
    ) -> Any:
        task = Task(function, {**self.arguments, **changes})
        key = f"zermelo-{function.__name__}-{self.token}-{name}"
        with self.talking():
            self.futures.append(self.client.submit(task, *needs, key=key))
        return self.futures[-1]

    def results(self) -> list[Any]:
        try:
            with self.talking():
                return list(self.client.gather(self.futures))
        except BaseException:
            # A scheduler that is lost can cancel nothing, and must not hide the first error.
            with suppress(Exception):
                if self.client.status == "running":
                    self.client.cancel(self.futures)
            raise


def whole(client: Any, function: Callable[..., Result], arguments: Arguments) -> Result:
    job = Job(client, arguments)
    job.submit("whole", function, [])
    result: Result = job.results()[0]
    return result


def endgames(client: Any, build: Callable[..., Endgames], arguments: Arguments) -> Endgames:
    started, plan = time.monotonic(), build(**{**arguments, "dry_run": True})
    job = Job(client, arguments)
    tasks: dict[str, Any] = {}
    for piece in plan.slices:
        needs = [tasks[name] for name in piece.needs if name in tasks]
        tasks[piece.name] = job.submit(piece.name, build, needs, material=piece.name, only=True)
    # A task that Dask repeats finds its slice finished, so the plan says which are new.
    slices = [
        type(counts)({**counts, "built": not piece.finished})
        for piece, (counts,) in zip(plan.slices, (r.slices for r in job.results()), strict=True)
    ]
    return Endgames({"slices": slices, "seconds": time.monotonic() - started})


def openings(client: Any, build: Callable[..., Openings], arguments: Arguments) -> Openings:
    started, job = time.monotonic(), Job(client, arguments)
    count = job.parts()
    parts = [job.submit(str(index), build, [], part=(index, count)) for index in range(count)]
    job.submit("whole", build, parts)
    reports = job.results()
    totals = {name: sum(report[name] for report in reports) for name in ("searched", "nodes")}
    return Openings({**reports[-1], **totals, "seconds": time.monotonic() - started})


def batch(
    client: Any, solve: Callable[..., list[Result]], records: list[Any], arguments: Arguments
) -> list[Result]:
    job = Job(client, arguments)
    size = max(1, -(-len(records) // job.parts()))
    for first in range(0, len(records), size):
        job.submit(str(first), solve, [], records=records[first : first + size])
    return [solution for part in job.results() for solution in part]
