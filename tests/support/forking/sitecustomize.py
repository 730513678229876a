"""The fork server's client. With --quick this folder is on PYTHONPATH, so every new Python imports this first.

A Python that was started as quoth or as its reader has the server do the work, passes signals on, and ends as the fork
ends. Any other goes on as usual.
"""

# The modules behind `signal` and `socket`, which would take longer to import than all the rest of this process.
import _signal as signal
import _socket as socket
import marshal
import os
import resource
import struct
import sys

READER = ["-P", "-c", "from quoth.readers.worker import main; main()"]


def run_in_fork(arguments):
    limits = {kind: resource.getrlimit(kind) for name, kind in vars(resource).items() if name.startswith("RLIMIT_")}
    descriptors = struct.pack("4i", 0, 1, 2, os.open(".", os.O_RDONLY))
    server = socket.socket(socket.AF_UNIX)
    server.connect(os.environ["TESTS_FORK_SERVER"])
    server.sendmsg([b"."], [(socket.SOL_SOCKET, socket.SCM_RIGHTS, descriptors)])
    server.sendall(marshal.dumps((arguments, dict(os.environ), os.umask(0), limits)))
    for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(each, lambda number, _: server.send(bytes([number])))
    signal.signal(signal.SIGUSR1, lambda *_: server.send(bytes([signal.SIGKILL])))
    status = int(server.recv(16))
    if status < 0:
        if status != -signal.SIGKILL:
            signal.signal(-status, signal.SIG_DFL)
        signal.raise_signal(-status)
    os._exit(status)


if sys.orig_argv[1:3] == ["-m", "quoth"] or sys.orig_argv[1:] == READER:
    try:
        run_in_fork(sys.orig_argv[1:])
    except (OSError, ValueError) as error:  # Python would print it and run the command, perhaps a second time.
        sys.exit(f"The tests' fork server failed: {error!r}")
