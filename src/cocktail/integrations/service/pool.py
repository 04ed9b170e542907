"""Worker processes that each do one request at a time, so that a death touches no other."""

import asyncio
import logging
import multiprocessing
from collections.abc import AsyncIterator, Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import asynccontextmanager

from cocktail.integrations.service import answers

log = logging.getLogger("cocktail.service")


class Pool:
    def __init__(self, settings: str, jobs: int, queue: int) -> None:
        self._settings, self._jobs = settings, jobs
        self._places = jobs + queue
        self._idle: asyncio.Queue[ProcessPoolExecutor] = asyncio.Queue()

    @property
    def full(self) -> bool:
        return self._places <= 0

    def _new_worker(self) -> ProcessPoolExecutor:
        context = multiprocessing.get_context("spawn")
        return ProcessPoolExecutor(1, context, answers.start_worker, (self._settings,))

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Entered once every worker has loaded its network."""
        for _ in range(self._jobs):
            self._idle.put_nowait(self._new_worker())
        try:
            await asyncio.gather(*(self.run(answers.warm_up) for _ in range(self._jobs)))
            yield
        finally:
            for _ in range(self._jobs):
                (await self._idle.get()).shutdown()

    async def run(self, work: Callable[[], bytes | None]) -> bytes | None:
        """Raises BrokenExecutor if two workers die of it. The first may have died while idle."""
        self._places -= 1
        try:
            worker = await self._idle.get()
            try:
                for _ in range(2):
                    try:
                        return await asyncio.wrap_future(worker.submit(work))
                    except BrokenExecutor:
                        log.warning("a worker died; starting another")
                        worker.shutdown(wait=False)
                        worker = self._new_worker()
                raise BrokenExecutor
            finally:
                self._idle.put_nowait(worker)
        finally:
            self._places += 1
