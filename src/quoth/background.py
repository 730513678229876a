"""Work that must not hold up the event loop: threads that never delay an exit, and children that can be killed."""

import asyncio
import contextlib
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from concurrent.futures import Future
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def in_thread(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> asyncio.Future[T]:
    """Like asyncio.to_thread, but starts at once, and Ctrl-C does not have to wait for it."""
    outcome: Future[T] = Future()

    def work() -> None:
        if outcome.set_running_or_notify_cancel():
            try:
                outcome.set_result(function(*args, **kwargs))
            except BaseException as error:  # noqa: BLE001 (raised again in the waiting task)
                outcome.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return asyncio.wrap_future(outcome)


def threadsafe(function: Callable[[T], object]) -> Callable[[T], object]:
    """Wrap `function` so that a call from any thread runs it on the current event loop."""
    loop = asyncio.get_running_loop()
    return lambda argument: loop.call_soon_threadsafe(function, argument)


def run_blocking(work: Coroutine[Any, Any, T]) -> T:
    """Run to the end on a loop of its own, in another thread, because this one may have a loop running."""
    outcome: Future[T] = Future()
    started: Future[Callable[[], object]] = Future()

    async def main() -> None:
        task, loop = asyncio.create_task(work), asyncio.get_running_loop()
        started.set_result(lambda: loop.call_soon_threadsafe(task.cancel))
        try:
            outcome.set_result(await task)
        except BaseException as error:  # noqa: BLE001 (raised again in the calling thread)
            outcome.set_exception(error)

    thread = threading.Thread(target=asyncio.run, args=(main(),), daemon=True)
    thread.start()
    try:
        return outcome.result()
    except KeyboardInterrupt:
        started.result()()
        thread.join()
        raise


async def gather_or_cancel(work: Iterable[Awaitable[T]]) -> list[T]:
    """Like asyncio.gather, but the first failure stops the rest."""
    tasks = [asyncio.ensure_future(each) for each in work]
    try:
        return await asyncio.gather(*tasks)
    finally:
        await cancel_all(tasks)


async def cancel_all(tasks: Iterable[asyncio.Future[Any]]) -> None:
    """Cancel tasks whose results nobody wants any more, and let them clean up."""
    tasks = list(tasks)
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


class ChildDied(Exception):
    """The child ended without answering: it crashed, or ran out of memory."""


class ChildProcess:
    """A module whose `main` calls `run_child`, running in a process of its own.

    Not multiprocessing, which would import the user's script a second time.
    """

    def __init__(self, module: str, environment: dict[str, str] | None = None) -> None:
        # Ctrl-C is for the parent, which decides what becomes of its children.
        self._process = _start(
            module, stdout=subprocess.PIPE, start_new_session=True, env=os.environ | (environment or {})
        )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    async def ask(self, job: object) -> Any:
        """The child's answer to one job. Cancelling kills the child, whatever it is in the middle of."""
        try:
            return await in_thread(self.exchange, job)
        except asyncio.CancelledError:
            self.kill()
            raise

    def exchange(self, job: object) -> Any:
        """The blocking form of `ask`."""
        assert self._process.stdin and self._process.stdout
        try:
            pickle.dump(job, self._process.stdin)
            self._process.stdin.flush()
            answer = pickle.load(self._process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise ChildDied(f"exit status {self._process.wait()}") from None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()


def start_detached(module: str, job: object) -> None:
    """Run a module's `main` at the lowest priority. It reads the pickled job from its input, and may outlive us."""
    # Not in a session of its own, to which Linux would give a full share of the processor whatever its priority.
    process = _start(module, stdout=subprocess.DEVNULL, process_group=0 if os.name == "posix" else None)
    if hasattr(os, "setpriority"):
        os.setpriority(os.PRIO_PROCESS, process.pid, 19)
    assert process.stdin
    with process.stdin:
        pickle.dump(job, process.stdin)
    threading.Thread(target=process.wait, daemon=True).start()  # Or a server would collect dead children.


def _start(module: str, **options: Any) -> "subprocess.Popen[bytes]":
    command = [sys.executable, "-P", "-c", f"from {module} import main; main()"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL, **options)


def run_child(handle: Callable[[Any], object]) -> None:
    """The child's side: answer jobs until the parent goes. An exception that `handle` returns is raised there."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows has no sessions.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What native libraries print must not land among the answers.
    with contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            pickle.dump(handle(pickle.load(sys.stdin.buffer)), answers)
            answers.flush()
