"""Install the pinned Quarto from conda-forge into the user's cache."""

import asyncio
import os
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

from rattler import VirtualPackage, install, solve

from convbook.pipeline import disk
from convbook.pipeline.places import CACHE
from convbook.pipeline.quarto import LAUNCHER, OLDEST, PINNED


async def fetch(prefix: Path) -> None:
    host = VirtualPackage.detect()
    records = await solve(["conda-forge"], [f"quarto=={PINNED}"], virtual_packages=host)
    await install(records, prefix, show_progress=False)


def main() -> None:
    # A folder of its own, so that an interrupted or simultaneous install cannot spoil this one.
    prefix = Path(tempfile.mkdtemp(prefix=f"quarto-{PINNED}-", dir=CACHE))
    try:
        asyncio.run(fetch(prefix))
    except Exception as error:  # rattler's errors share no other base
        shutil.rmtree(prefix)
        sys.exit(
            f"convbook: PATH has no Quarto {OLDEST[0]}.{OLDEST[1]} or later, and none could be "
            f"fetched from conda-forge ({str(error).splitlines()[0]}). Connect to the network and "
            f"run again, or install it from https://quarto.org/docs/get-started/ and put `quarto` "
            f"on PATH."
        )
    # This build runs only once activated, and its activation scripts leave their paths unquoted.
    quoted = shlex.quote(str(prefix))
    scripts = sorted(prefix.glob("etc/conda/activate.d/*.sh"))
    activation = "\n".join(script.read_text() for script in scripts).replace(str(prefix), quoted)
    disk.write(LAUNCHER, f'{activation}\nexec {quoted}/bin/quarto "$@"\n')


if __name__ == "__main__":
    main()
    os._exit(0)  # with rattler loaded, Python's own shutdown can crash after the work is done
