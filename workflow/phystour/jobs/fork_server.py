"""Imports the libraries once for all the jobs of a local run, which are then forks of one process.

On a small table, a job's imports take longer than its work. A job that finds no server, as on a
cluster or by hand, does the same work in its own process.
"""

import gc
import json
import os
import socket
import socketserver
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

SERVE = "--serve"
_ADDRESS = "PHYSTOUR_FORK_SERVER"
_STREAMS = (1, 2)
_PRELOADED = (
    "phystour.analysis.analysis",
    "scipy.special",
    "matplotlib.figure",
    "matplotlib.backends.backend_pdf",
)


@contextmanager
def fork_server(launcher: str) -> Iterator[None]:
    """Jobs that start within it are forked. Only on Linux is that safe with system libraries."""
    with ExitStack() as stack:
        if sys.platform == "linux":
            # For example, the temporary folder's path can be too long for a socket.
            with suppress(OSError):
                stack.enter_context(_started(launcher))
        yield


@contextmanager
def _started(launcher: str) -> Iterator[None]:
    # Only its owner can enter the folder. Jobs queue at the socket until the imports are done.
    with TemporaryDirectory(prefix="phystour-") as folder:
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(address := f"{folder}/jobs")
            listener.listen()
            server = subprocess.Popen(
                [sys.executable, "-P", launcher, SERVE],
                stdin=listener.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
        os.environ[_ADDRESS] = address
        try:
            yield
        finally:
            del os.environ[_ADDRESS]
            server.kill()
            server.wait()


def dismiss_fork_server() -> None:
    if _ADDRESS in os.environ:
        Path(os.environ[_ADDRESS]).unlink()


def run_in_fork(arguments: list[str]) -> int | None:
    """The job's exit status, or None if no server has taken it."""
    job = {"arguments": arguments, "folder": str(Path.cwd()), "environment": dict(os.environ)}
    with socket.socket(socket.AF_UNIX) as connection:
        try:
            connection.connect(os.environ[_ADDRESS])
            socket.send_fds(connection, [b" "], _STREAMS)
            connection.sendall(json.dumps(job).encode() + b"\n")
            if not connection.recv(1):
                return None
        except (KeyError, OSError):
            return None
        # A fork that was killed says nothing more.
        return (connection.recv(1) or b"\1")[0]


def serve(run: Callable[[list[str]], int]) -> None:
    """At the socket that is standard input, until it is dismissed or its parent has ended."""
    parent = os.getppid()

    class Job(socketserver.StreamRequestHandler):
        def handle(self) -> None:
            server.socket.close()
            given = socket.recv_fds(self.request, 1, len(_STREAMS))[1]
            job = json.loads(self.rfile.readline())
            for theirs, ours in zip(given, _STREAMS, strict=True):
                os.dup2(theirs, ours)
            os.chdir(job["folder"])
            os.environ.update(job["environment"])
            threading.Thread(target=_exit_when_closed, args=[self.request], daemon=True).start()
            self.wfile.write(b" ")
            status = run(job["arguments"])
            sys.stdout.flush()
            self.wfile.write(bytes([status]))

    class Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
        max_children = sys.maxsize

    server = Server("", Job, bind_and_activate=False)
    server.socket, server.timeout = socket.socket(fileno=os.dup(0)), 1
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for module in _PRELOADED:
        import_module(module)
    # A fork would copy every page that the garbage collector visits.
    gc.freeze()
    while os.getppid() == parent and Path(server.socket.getsockname()).exists():
        server.handle_request()
        server.collect_children()


def _exit_when_closed(connection: socket.socket) -> None:
    """Whoever stops a job knows only the process that asked for it."""
    with suppress(OSError):
        connection.recv(1)
    os._exit(1)
