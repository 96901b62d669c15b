"""The one error that is the user's to mend."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager


class UserError(Exception):
    """A problem that the user can fix. It is shown as one line, without a traceback."""


@contextmanager
def refusing() -> Iterator[None]:
    """Stop before any job, with one line. Snakemake would wrap an exception in a traceback."""
    try:
        yield
    except (UserError, OSError) as error:
        print(f"convbook: {error}", file=sys.stderr, flush=True)
        os._exit(1)
