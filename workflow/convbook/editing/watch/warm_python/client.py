"""Stands in for `python -Pum MODULE ...`, and asks the server to run that.

If the server is away or declines, this process becomes the Python that it stood in for.
"""

import json
import os
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path


def end_with(code: int) -> None:
    """A negative one is a signal, which the shell will then name as if it had seen the job."""
    if code < 0:
        signal.raise_signal(-code)
    sys.exit(code)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _, address, options, module, *arguments = sys.argv
    job = {
        "module": module,
        "arguments": arguments,
        "folder": str(Path.cwd()),
        "variables": dict(os.environ),
    }
    with suppress(OSError), socket.socket(socket.AF_UNIX) as server:
        server.connect(address)
        socket.send_fds(server, [b"."], [0, 1, 2])
        server.sendall(f"{json.dumps(job)}\n".encode())
        if answer := server.makefile().read():
            end_with(int(answer))
    os.execv(sys.executable, [sys.executable, options, module, *arguments])
