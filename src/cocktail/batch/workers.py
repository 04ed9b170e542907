"""Doing tasks here, in a pool of processes or on a Dask cluster, and always in order."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, ProcessPoolExecutor
from contextlib import closing, suppress
from itertools import chain, islice
from multiprocessing.context import SpawnContext, SpawnProcess
from typing import Any, NamedTuple, TypeAlias

from cocktail import __version__
from cocktail.batch.jobs import Conversion, Task
from cocktail.errors import CocktailError, CocktailWarning
from cocktail.files import warn

Item: TypeAlias = Task | CocktailError
_BUNDLE = 8_000  # characters that travel together; an item counts for at least a fortieth of that
_AHEAD = 8  # bundles in flight for each worker, which is what bounds memory
_MOST_ON_WINDOWS = 61  # a pool there can wait on no more processes
_PATIENCE = 60  # seconds that a cluster may go without a worker


class Outcome(NamedTuple):
    text: str = ""
    warnings: tuple[str, ...] = ()
    error: str = ""


Outcomes: TypeAlias = Generator[Outcome, None, None]


def perform(job: Conversion, items: list[Item]) -> list[Outcome]:
    return [_attempt(job, item) for item in items]


def _attempt(job: Conversion, item: Item) -> Outcome:
    if isinstance(item, CocktailError):
        return Outcome(error=str(item))
    with warnings.catch_warnings(record=True, action="always", category=CocktailWarning) as caught:
        try:
            text = job.render(item)
        except CocktailError as error:
            return Outcome(error=str(error))
        except MemoryError:
            return Outcome(error=f"{item.document.where}: out of memory; split it")
    return Outcome(text, tuple(str(warning.message) for warning in caught or ()))


def outcomes(job: Conversion, items: Iterable[Item], jobs: int, scheduler: str | None) -> Outcomes:
    if scheduler:
        return _on_cluster(job, items, scheduler)
    stream = iter(items)
    first = list(islice(stream, jobs)) if jobs > 1 else []
    # Cores that no document needs go to the network, as threads.
    threads = jobs // max(len(first), 1)
    first = [item._replace(threads=threads) if isinstance(item, Task) else item for item in first]
    if first[1:]:
        most = _MOST_ON_WINDOWS if sys.platform == "win32" else jobs
        return _in_pool(job, chain(first, stream), min(jobs, most))
    return (_attempt(job, item) for item in chain(first, stream))


def _bundles(items: Iterable[Item]) -> Iterator[list[Item]]:
    bundle: list[Item] = []
    size = 0
    for item in items:
        bundle.append(item)
        size += max(len(item.document.text) if isinstance(item, Task) else 0, _BUNDLE // 40)
        if size >= _BUNDLE:
            yield bundle
            bundle, size = [], 0
    if bundle:
        yield bundle


def _in_order(
    submit: Callable[[list[Item]], Any],
    items: Iterable[Item],
    workers: Callable[[], int],
    result: Callable[[Any], list[Outcome]] = lambda future: future.result(),
) -> Outcomes:
    waiting: deque[Any] = deque()
    for bundle in _bundles(items):
        waiting.append(submit(bundle))
        while waiting and (len(waiting) >= _AHEAD * workers() or waiting[0].done()):
            yield from result(waiting.popleft())
    while waiting:
        yield from result(waiting.popleft())


class _Spawner(SpawnContext):
    """Remembers the pool's processes, to tell them from its host's other children."""

    def __init__(self) -> None:
        self.started: list[SpawnProcess] = []

    def Process(self, *arguments: Any, **options: Any) -> SpawnProcess:  # type: ignore[override]
        self.started.append(SpawnProcess(*arguments, **options))
        return self.started[-1]


def _in_pool(job: Conversion, items: Iterable[Item], jobs: int) -> Outcomes:
    spawner = _Spawner()
    pool = ProcessPoolExecutor(jobs, spawner, follow_parent)
    on_main_thread = threading.current_thread() is threading.main_thread()

    def submit(bundle: list[Item]) -> Any:
        # A worker is born here, and inherits this: Ctrl-C is for the parent to answer.
        spawning = on_main_thread and len(spawner.started) < jobs
        before = signal.signal(signal.SIGINT, signal.SIG_IGN) if spawning else None
        try:
            return pool.submit(perform, job, bundle)
        finally:
            if before is not None:
                signal.signal(signal.SIGINT, before)

    try:
        yield from _in_order(submit, items, lambda: jobs)
    except BrokenExecutor:
        raise CocktailError(
            "a worker process died, perhaps for want of memory; try --resume"
        ) from None
    finally:
        for worker in filter(SpawnProcess.is_alive, spawner.started):
            worker.terminate()
        # A worker may have ended halfway through a result. The pool would wait for the rest of it
        # for as long as this process held the pipe open.
        pool._result_queue._writer.close()  # type: ignore[attr-defined]
        pool.shutdown(cancel_futures=True)


def follow_parent() -> None:
    """A worker must not outlive a parent that is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _on_cluster(job: Conversion, items: Iterable[Item], address: str) -> Outcomes:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise CocktailError("--scheduler needs Dask: pip install 'cocktail-coref[dask]'") from None
    connect: Any = Client
    try:
        client = connect(address, timeout=15)
    except (OSError, ValueError) as error:
        raise CocktailError(f"--scheduler {address}: cannot connect: {error}") from None

    # A nested function travels by value, and the work as bytes, so that a worker with another
    # cocktail or none can say so.
    def remote(version: str, work: bytes) -> list[Outcome] | str:
        try:
            import cocktail

            if cocktail.__version__ != version:
                return f"has cocktail {cocktail.__version__}"
            from cocktail.batch.workers import perform_pickled
        except ImportError as error:
            return f"cannot import cocktail ({error})"
        return perform_pickled(work)

    def submit(bundle: list[Item]) -> Any:
        return client.submit(remote, __version__, pickle.dumps((job, bundle)), pure=False)

    def result(future: Any) -> list[Outcome]:
        deadline = None
        while not future.done():
            if client.nthreads():
                deadline = None
            elif deadline is None:
                warn(f"--scheduler {address}: no workers; waiting {_PATIENCE} seconds for one")
                deadline = time.monotonic() + _PATIENCE
            elif time.monotonic() > deadline:
                raise CocktailError(f"--scheduler {address}: no workers; start some, and --resume")
            with suppress(TimeoutError):
                future.exception(timeout=1)
        found: list[Outcome] | str = future.result()
        if isinstance(found, str):
            raise CocktailError(
                f"--scheduler {address}: a worker {found}; install {__version__} on every worker"
            )
        return found

    with closing(client):
        try:
            yield from _in_order(submit, items, lambda: max(len(client.nthreads()), 1), result)
        except (KilledWorker, CancelledError, OSError) as error:
            cause = type(error).__name__
            raise CocktailError(
                f"--scheduler {address}: the job was lost ({cause}); try --resume"
            ) from None


def perform_pickled(work: bytes) -> list[Outcome]:
    with _ONE_AT_A_TIME:  # a worker's threads share one record of warnings
        return perform(*pickle.loads(work))


_ONE_AT_A_TIME = threading.Lock()
