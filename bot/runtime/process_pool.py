"""Worker processes, at which servers take turns. Jobs are pure, so a lost one is repeated."""

import asyncio
import logging
import os
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import ParamSpec, TypeVar, cast

from bot.runtime import affinity, jobs
from bot.runtime.fairness import RESTARTING, MemberQueues, RoundRobin, Stopping
from engine.core.refusals import Refusal
from engine.offloading import Call, Memo, NotComputed, Outcome

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

MOST_TRIES = 500  # of one piece of work; only arguments that never compare equal need so many
HUNG = 10  # deadlines of real time, after which a worker is killed though it has time left
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}  # or numpy would take every core for one job

log = logging.getLogger(__name__)


class Overdue(Refusal):
    """A job was stopped at its deadline."""


class WorkerFailed(Exception):
    """A job raised an error, whose traceback is the message, or it killed its worker twice."""


class Worker:
    """One process, which is replaced whenever it ends."""

    def __init__(self, seconds: float, niceness: int) -> None:
        self._seconds, self._niceness = seconds, niceness
        self._process: Process | None = None
        self._starting, self._closed = asyncio.Lock(), False

    async def start(self) -> Process:
        async with self._starting:
            if not self._closed and (not self._process or self._process.returncode is not None):
                self._process = await asyncio.create_subprocess_exec(
                    *(sys.executable, "-P", "-c", f"from {jobs.__name__} import main; main()"),
                    *(str(self._seconds), str(self._niceness)),
                    stdin=PIPE,
                    stdout=PIPE,
                    limit=1 << 20,
                    env=os.environ | ONE_THREAD | {"PYTHONPATH": os.pathsep.join(sys.path)},
                )
                affinity.allow_every_core(self._process.pid)
        if self._closed or not self._process:
            await self._kill()
            raise Stopping(RESTARTING)
        return self._process

    async def run(self, call: Call) -> Outcome:
        question = pickle.dumps(call)
        for _ in range(2):
            process = await self.start()
            try:
                async with asyncio.timeout(HUNG * self._seconds + 10):
                    answer: Outcome | str = pickle.loads(await _ask(process, question))
            except TimeoutError:
                await self._kill()
            except (ConnectionError, asyncio.IncompleteReadError):
                await process.wait()
            else:
                if isinstance(answer, str):
                    raise WorkerFailed(answer)
                return answer
            await self.start()  # now, so that it is ready for whoever is next
            if jobs.ran_out_of_time(process.returncode):
                log.warning("A worker was stopped at its deadline, in %s", call.function.__name__)
                raise Overdue(
                    f"That takes more than {self._seconds:g} seconds to work out, so it was "
                    "stopped. Ask for less at a time."
                )
            log.warning("A worker died with status %s, and was replaced", process.returncode)
        raise WorkerFailed(f"Two workers died in {call.function.__name__}.")

    async def close(self) -> None:
        self._closed = True
        await self._kill()

    async def _kill(self) -> None:
        if self._process:
            with suppress(ProcessLookupError):
                self._process.kill()
            await self._process.wait()


async def _ask(process: Process, question: bytes) -> bytes:
    assert process.stdin
    assert process.stdout
    process.stdin.write(question)
    await process.stdin.drain()
    (length,) = jobs.LENGTH.unpack(await process.stdout.readexactly(jobs.LENGTH.size))
    return await process.stdout.readexactly(length)


class ProcessPool:
    """Runs jobs in workers, of which a member has one at a time, and a server all but one.

    Until the pool is started, jobs run in threads and have no deadline: that serves the host's
    tools and a simulated Discord.
    """

    def __init__(self, size: int = 2, seconds: float = 30, niceness: int = 0) -> None:
        self._workers = [Worker(seconds, niceness) for _ in range(size)]
        self._servers, self._members = RoundRobin(self._workers), MemberQueues()
        self._started = False

    async def start(self, *, lazily: bool = False) -> None:
        """Use processes from now on. `lazily`, they wait for the first job."""
        self._started = True
        for worker in () if lazily else self._workers:
            await worker.start()

    def close_to_members(self) -> None:
        self._members.close()

    async def close(self) -> None:
        await asyncio.gather(*(worker.close() for worker in self._workers))

    async def run(
        self,
        server: int,
        function: Callable[Arguments, Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """Call a module's own function in the server's turn. Arguments and result must pickle."""
        return cast(Result, (await self._outcome(server, Call(function, args, kwargs))).unwrap())

    async def complete(self, server: int, work: Callable[[], Result]) -> Result:
        """Do light work in a thread, and the offloaded functions that it calls in the workers."""
        memo = Memo(server)
        return await self.supply(memo, lambda: asyncio.to_thread(memo.run, work))

    async def supply(self, memo: Memo, attempt: Callable[[], Awaitable[Result]]) -> Result:
        """Repeat an attempt until its memo holds all that it needs."""
        for _ in range(MOST_TRIES):
            try:
                return await attempt()
            except NotComputed as missing:
                call = missing.call
            await self.compute(memo, call)
        raise RuntimeError(f"{call.function.__name__} never has the same arguments twice")

    async def compute(self, memo: Memo, call: Call) -> None:
        memo.outcomes.append((call, await self._outcome(memo.server, call)))

    async def _outcome(self, server: int, call: Call) -> Outcome:
        """A job that is cancelled leaves the queue or, once it has begun, finishes unheard."""
        async with self._members.turn():
            worker = await self._servers.take(server)
            job = asyncio.create_task(self._do(worker, call))
            job.add_done_callback(lambda _: self._servers.give_back(server, worker))
            job.add_done_callback(lambda _: job.cancelled() or job.exception())  # it may go unheard
            return await asyncio.shield(job)

    async def _do(self, worker: Worker, call: Call) -> Outcome:
        if not self._started:
            return await asyncio.to_thread(call.outcome)
        for spare in self._servers.idle[-1:]:  # so that the next server need not wait for a start
            await spare.start()
        return await worker.run(call)
