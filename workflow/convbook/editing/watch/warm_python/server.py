"""A Python that has imported the large libraries, and forks to run each job that it is handed.

It imports nothing of convbook, since each job brings its own copy.
"""

import gc
import json
import multiprocessing
import os
import runpy
import signal
import socket
import sys
import tempfile
from importlib import import_module
from multiprocessing.connection import wait
from pathlib import Path
from socketserver import ForkingMixIn, StreamRequestHandler, UnixStreamServer
from typing import NamedTuple

LIBRARIES = (
    "matplotlib.figure",
    "nbclient",
    "numba",
    "pandas",
    "pydantic.main",
    "sklearn.linear_model",
    "torch._dynamo",  # which the first optimiser would import
)
# Libraries take their number of threads at import, and a cluster's job must keep to its share.
MUST_MATCH = ("OMP_NUM_THREADS", "SLURM_JOB_ID")
STREAMS = 3  # standard input, output and error


class Job(NamedTuple):
    module: str
    arguments: list[str]
    folder: str
    variables: dict[str, str]

    def run(self, streams: list[int]) -> None:
        """As `python -m` would."""
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
        os.chdir(self.folder)
        os.environ.clear()
        os.environ.update(self.variables)
        sys.path[:0] = map(os.path.abspath, self.variables["PYTHONPATH"].split(os.pathsep))
        sys.argv[1:] = self.arguments
        tempfile.tempdir = None
        import_module("numpy").random.seed()  # or all jobs would make the same unseeded draws
        import_module("torch").default_generator.seed()
        signal.signal(signal.SIGINT, signal.default_int_handler)
        runpy.run_module(self.module, run_name="__main__", alter_sys=True)


class Handler(StreamRequestHandler):
    """It answers with the job's exit code, or not at all if the job is to start as usual."""

    server: "Server"

    def handle(self) -> None:
        self.server.socket.close()  # or, should the server end, clients would queue here
        _, streams, _, _ = socket.recv_fds(self.request, 1, STREAMS)
        job = Job(**json.loads(self.rfile.readline()))
        if any(job.variables.get(name) != os.environ.get(name) for name in MUST_MATCH):
            return
        process = multiprocessing.get_context("fork").Process(target=job.run, args=[streams])
        process.start()
        if self.request in wait([process.sentinel, self.request]):  # the client was stopped
            process.terminate()
            return
        process.join()
        self.wfile.write(str(process.exitcode).encode())


def installed() -> set[Path]:
    """Each package's record, whose name has its version."""
    return {record for folder in sys.path for record in Path(folder).glob("*-info")}


class Server(ForkingMixIn, UnixStreamServer):
    def __init__(self, address: str) -> None:
        self.parent_pid = os.getppid()
        self.packages = installed()
        for library in LIBRARIES:
            import_module(library)
        gc.freeze()  # or each fork's collections would copy all that memory
        super().__init__(address, Handler)

    def verify_request(self, request: object, client_address: object) -> bool:
        if installed() != self.packages:  # a recipe would name other versions than we hold
            sys.exit()
        return True

    def service_actions(self) -> None:
        super().service_actions()
        if os.getppid() != self.parent_pid:
            sys.exit()


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Server(sys.argv[1]).serve_forever()
