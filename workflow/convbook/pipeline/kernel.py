"""Run a notebook's cells through Jupyter, with this Python and this copy of the library."""

import os
import re
import tempfile
from pathlib import Path
from typing import Any

from convbook.errors import UserError
from convbook.pipeline.places import PROJECT

COLOURS = re.compile(r"\x1b\[[\d;]*m")  # of a terminal, in a traceback


def execute(notebook: Any, folder: Path) -> None:
    """Fill in the outputs of an nbformat notebook, whose cells run in `folder`."""
    # Importing Jupyter takes a second, which a render that runs no cell does not have to spend.
    from jupyter_client import AsyncKernelManager
    from jupyter_client.kernelspec import KernelSpecManager
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError

    only_this_python = KernelSpecManager(kernel_dirs=[])
    manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=only_this_python)
    manager.transport_encryption = "auto"  # other users of the machine can reach its ports
    client = NotebookClient(notebook, manager, timeout=None, record_timing=False)
    client.shutdown_kernel = "immediate"
    with tempfile.TemporaryDirectory(prefix="convbook-") as scratch:
        library = Path(scratch, "workflow")  # a link, since the project's path may hold a colon
        library.symlink_to(PROJECT.absolute() / "workflow")
        paths = os.pathsep.join([str(library), os.environ.get("PYTHONPATH", "")])
        try:
            client.execute(cwd=folder, env=os.environ | {"PYTHONPATH": paths}, cleanup_kc=True)
        except CellExecutionError as error:
            cause = COLOURS.sub("", str(error)).replace(f"{scratch}/", "")
            raise UserError(cause.strip()) from None
