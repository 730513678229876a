"""Imports quoth and its slow libraries once, then forks a command or a reader for each client."""

import atexit
import contextlib
import gc
import importlib
import marshal
import os
import pkgutil
import resource
import runpy
import select
import signal
import socket
import sys
import threading
from pathlib import Path

# Not huggingface_hub, which reads the environment as it is imported, nor onnxruntime, which starts threads.
LIBRARIES = (
    "anyio._backends._asyncio",
    "genai_prices.data",
    "httpcore2",
    "mcp",
    "openai.resources.chat.chat",
    "pydantic_ai.models.openai",
    "pydantic_ai.providers.openai_compatible",
    "sqlalchemy.dialects.sqlite",
    "uvloop",
)
LEFT_OUT = ("quoth.__main__", "quoth.runs.migrations", "quoth.hosting.postgres")


def preload():
    gc.disable()
    import quoth
    from quoth.readers.worker import ParseJob, as_split_document

    own = [each.name for each in pkgutil.walk_packages(quoth.__path__, "quoth.") if not each.name.startswith(LEFT_OUT)]
    for name in (*own, *LIBRARIES):
        importlib.import_module(name)
    as_split_document(ParseJob(b"<html><p>What a reader loads on first use.", "about:blank"))
    gc.freeze()  # A collection in a fork would copy every page.
    gc.enable()


def reap(*_):
    """Ignoring SIGCHLD would do, but `time` would then miss what the commands used."""
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def accept(listener):
    """Returns in a new process for each client. The server itself exits when pytest closes its standard input."""
    signal.signal(signal.SIGCHLD, reap)
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        client, _ = listener.accept()
        if not os.fork():
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            listener.close()
            return client
        client.close()
    os._exit(0)


def supervise(pid, client, signals):
    """Passes the client's signals to the command, and the command's exit status to the client."""

    def pass_signals():
        with contextlib.suppress(ProcessLookupError):
            with contextlib.suppress(ConnectionError):
                while number := signals.read(1):
                    os.kill(pid, number[0])
            os.kill(pid, signal.SIGKILL)

    threading.Thread(target=pass_signals, daemon=True).start()
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    with contextlib.suppress(ConnectionError):
        client.send(b"%d" % status)
    os._exit(0)


def take_over(descriptors, environment, umask, limits):
    """Gives this process what a child of the client would inherit."""
    *streams, folder = descriptors
    for target, descriptor in enumerate(streams):
        os.dup2(descriptor, target)
    os.fchdir(folder)
    for descriptor in descriptors:
        os.close(descriptor)
    # The server's streams remember whether they were terminals, and whether they could seek.
    sys.stdin = sys.__stdin__ = os.fdopen(0, closefd=False)
    sys.stdout = sys.__stdout__ = os.fdopen(1, "w", closefd=False)
    sys.stderr = sys.__stderr__ = os.fdopen(2, "w", buffering=1, errors="backslashreplace", closefd=False)
    for name in ("stdin", "stdout", "stderr"):
        getattr(sys, name).buffer.raw.name = f"<{name}>"
    os.environ.clear()
    os.environ.update(environment)
    os.umask(umask)
    for kind, limit in limits.items():
        resource.setrlimit(kind, limit)
    signal.signal(signal.SIGINT, signal.default_int_handler)


def run(arguments):
    match arguments:
        case ["-m", module, *rest]:
            sys.argv[1:], sys.path[0] = rest, str(Path.cwd())
            runpy.run_module(module, run_name="__main__", alter_sys=True)
        case ["-P", "-c", code]:
            exec(code, {})


def exit_early(statuses):
    """Skips the last step of an exit, the freeing of every module, which takes longer than most commands."""
    if statuses and isinstance(statuses[0], int):
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(statuses[0])


def main():
    atexit.register(exit_early, statuses := [])  # First, so that it runs after those of the libraries.
    preload()
    with accept(socket.socket(fileno=int(sys.argv[1]))) as client, client.makefile("rb") as reader:
        descriptors = socket.recv_fds(client, 1, 4)[1]
        arguments, *inherited = marshal.load(reader)
        if pid := os.fork():
            supervise(pid, client, reader)
    take_over(descriptors, *inherited)
    try:
        run(arguments)
    except SystemExit as ending:
        statuses.append(ending.code)
        raise
    statuses.append(0)


if __name__ == "__main__":
    main()
