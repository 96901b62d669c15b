"""Load and save artefacts by their suffix. A file appears whole or not at all."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from safetensors.numpy import load_file, save_file


def load(path: Path) -> Any:
    match path.suffix:
        case ".csv":
            return pd.read_csv(path)
        case ".json":
            return json.loads(path.read_bytes())
        case ".npz":
            return dict(np.load(path))
        case ".safetensors":
            return load_file(path)
    raise ValueError(f"no reader for {path}")


class Results(dict[str, Any]):
    """A rule's input files by their stems, each loaded when it is first asked for."""

    def __init__(self, paths: Iterable[str | Path]) -> None:
        self.paths = {Path(path).stem: Path(path) for path in paths}

    def __missing__(self, name: str) -> Any:
        return self.setdefault(name, load(self.paths[name]))


def store(content: Any, path: Path) -> None:
    partial = path.with_name(f".partial-{path.name}")
    try:
        _write(content, partial)
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        partial.unlink(missing_ok=True)


def _write(content: Any, path: Path) -> None:
    match path.suffix:
        case ".csv":
            content.to_csv(path, index=False, float_format="%.8g", lineterminator="\n")
        case ".json":
            path.write_text(json.dumps(content, indent=1, default=lambda array: array.tolist()))
        case ".npz":
            np.savez(path, **content)
        case ".safetensors":
            path.touch()
            mode = path.stat().st_mode  # the library writes files that only their owner can read
            save_file({name: np.asarray(a, order="C") for name, a in content.items()}, path)
            path.chmod(mode)
        case ".png" | ".svg":
            content.savefig(path, metadata={"Date": None, "Creator": None})
        case _:
            path.write_text(content, encoding="utf-8")
