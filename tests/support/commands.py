"""Starts `quoth` in a process of its own. With --quick, that is a fork of a Python that has done its imports."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

FORKING = Path(__file__).with_name("forking")
ADDRESS = "TESTS_FORK_SERVER"


class Command(subprocess.Popen):
    """A running `quoth`. Its output is piped, as text."""

    def __init__(self, *arguments, **options):
        piped = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        super().__init__([sys.executable, "-m", "quoth", *map(str, arguments)], **piped | options)

    def send_signal(self, number):
        if ADDRESS in os.environ and number == signal.SIGKILL:
            # A killed client would be gone before its fork, which could still hold a lock or a port. This has it
            # kill the fork first.
            super().send_signal(signal.SIGUSR1)
            self.wait()
        else:
            super().send_signal(number)


@contextlib.contextmanager
def fork_server():
    """While this is open, commands and readers are forked. The first ones wait for the imports."""
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address := f"{folder}/socket")
        listener.listen()
        with subprocess.Popen(
            [sys.executable, FORKING / "fork_server.py", str(listener.fileno())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=[listener.fileno()],
            start_new_session=True,
        ):
            listener.close()  # If the server dies, commands fail instead of hanging.
            with pytest.MonkeyPatch.context() as patch:
                patch.setenv(ADDRESS, address)
                patch.setenv("PYTHONPATH", str(FORKING), prepend=os.pathsep)
                yield
