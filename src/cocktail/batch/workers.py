"""Doing tasks here, in a pool of processes or on a Dask cluster, and always in order."""

import multiprocessing
import os
import signal
import threading
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, ProcessPoolExecutor
from contextlib import closing
from typing import Any, NamedTuple, TypeAlias

from cocktail.batch.jobs import Conversion, Task
from cocktail.errors import CocktailError, CocktailWarning

Item: TypeAlias = Task | CocktailError
_BUNDLE = 8_000  # characters that travel together; an item counts for at least a fortieth of that
_AHEAD = 8  # bundles in flight for each worker, which is what bounds memory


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
    return Outcome(text, tuple(str(warning.message) for warning in caught or ()))


def outcomes(job: Conversion, items: Iterable[Item], jobs: int, scheduler: str | None) -> Outcomes:
    if scheduler:
        return _on_cluster(job, items, scheduler)
    if jobs > 1:
        return _in_pool(job, items, jobs)
    return (_attempt(job, item) for item in items)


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
    submit: Callable[[list[Item]], Any], items: Iterable[Item], workers: Callable[[], int]
) -> Outcomes:
    waiting: deque[Any] = deque()
    for bundle in _bundles(items):
        waiting.append(submit(bundle))
        while waiting and (len(waiting) >= _AHEAD * workers() or waiting[0].done()):
            yield from waiting.popleft().result()
    while waiting:
        yield from waiting.popleft().result()


def _in_pool(job: Conversion, items: Iterable[Item], jobs: int) -> Outcomes:
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _follow_parent)

    def submit(bundle: list[Item]) -> Any:
        # A worker is born here, and inherits this: Ctrl-C is for the parent to answer.
        before = signal.signal(signal.SIGINT, signal.SIG_IGN) if _is_short_of(jobs) else None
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
        for worker in multiprocessing.active_children():
            worker.terminate()
        pool.shutdown(cancel_futures=True)


def _is_short_of(jobs: int) -> bool:
    on_main_thread = threading.current_thread() is threading.main_thread()
    return on_main_thread and len(multiprocessing.active_children()) < jobs


def _follow_parent() -> None:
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

    def submit(bundle: list[Item]) -> Any:
        # Dask would walk a list and its tuples, looking for its own tasks.
        return client.submit(_Call(job, bundle), pure=False)

    with closing(client):
        try:
            yield from _in_order(submit, items, lambda: max(len(client.nthreads()), 1))
        except (KilledWorker, CancelledError, OSError) as error:
            cause = type(error).__name__
            raise CocktailError(
                f"--scheduler {address}: the job was lost ({cause}); try --resume"
            ) from None


class _Call:
    def __init__(self, job: Conversion, bundle: list[Item]) -> None:
        self.job, self.bundle = job, bundle

    def __call__(self) -> list[Outcome]:
        # A worker's threads share one record of warnings.
        with _ONE_AT_A_TIME:
            return perform(self.job, self.bundle)


_ONE_AT_A_TIME = threading.Lock()
