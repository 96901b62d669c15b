"""Run one rule's script: load its inputs, call its `main`, and save what that returns.

`main` names what it wants among the rule's inputs, wildcards and settings. An input arrives
loaded, unless its parameter is annotated as a Path, or as Results for a list read by name.
"""

import inspect
import json
import runpy
import sys
from pathlib import Path
from typing import Any

from convbook.basics import UserError
from convbook.pipeline import files


def run(script: str, inputs: dict[str, Any], values: dict[str, Any], outputs: dict) -> None:
    main = runpy.run_path(script)["main"]
    arguments = {}
    for name, parameter in inspect.signature(main).parameters.items():
        if name in values:
            arguments[name] = values[name]
        elif parameter.annotation is files.Results:
            arguments[name] = files.Results(inputs[name])
        elif isinstance(inputs.get(name), list):
            arguments[name] = [files.load(Path(path)) for path in inputs[name]]
        elif name in inputs:
            path = Path(inputs[name])
            arguments[name] = path if parameter.annotation is Path else files.load(path)
    made = main(**arguments)
    for name, paths in outputs.items():
        for path in paths if isinstance(paths, list) else [paths]:
            files.store(made[name], Path(path))
            print("wrote", path)


if __name__ == "__main__":
    try:
        run(**json.loads(sys.argv[1]))
    except (UserError, OSError) as error:
        sys.exit(f"convbook: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
