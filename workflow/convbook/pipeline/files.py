"""Save and load one file of a result: by its suffix, as the type that its field names."""

import json
from dataclasses import is_dataclass
from pathlib import Path
from typing import Annotated, Any, TypeAlias

import numpy as np
from pydantic import BaseModel, PlainValidator, TypeAdapter
from safetensors.numpy import load_file, save_file

Array: TypeAlias = Annotated[np.ndarray, PlainValidator(np.asarray)]  # one that may lie in JSON
Weights: TypeAlias = dict[str, np.ndarray]  # under torch's names


def load(path: Path, kind: Any) -> Any:
    match path.suffix:
        case ".csv":
            from convbook.tables import read_table  # half a second, which many jobs can save

            return read_table(path, kind)
        case ".json":
            return TypeAdapter(kind).validate_python(json.loads(path.read_bytes()))
        case ".npz":
            return kind(**np.load(path))
        case ".npy":
            return np.load(path, mmap_mode="c")  # mapped, not read: jobs share its memory
        case ".safetensors":
            return load_file(path)
        case ".onnx" | ".html" | ".pdf":
            return path.read_bytes()
    return path.read_text(encoding="utf-8")


def save(content: Any, path: Path) -> None:
    match path.suffix:
        case ".csv":
            content.to_csv(path, index=False, float_format="%.8g", lineterminator="\n")
        case ".json":
            path.write_text(json.dumps(content, indent=1, default=_plain))
        case ".npz":
            arrays = vars(content).items()
            np.savez(path, **{name: array for name, array in arrays if array is not None})
        case ".npy":
            np.save(path, content)
        case ".safetensors":
            path.touch()
            mode = path.stat().st_mode  # the library writes files that only their owner can read
            save_file({name: np.asarray(a, order="C") for name, a in content.items()}, path)
            path.chmod(mode)
        case ".onnx" | ".html" | ".pdf":
            path.write_bytes(content)
        case ".png" | ".svg":
            content.savefig(path, metadata={"Date": None, "Creator": None})
            content.set_layout_engine(None)  # its next format can keep this layout
        case _:
            path.write_text(content, encoding="utf-8")


def _plain(value: Any) -> Any:
    """What JSON can hold of a model, a dataclass, an array or one of NumPy's numbers."""
    if isinstance(value, BaseModel):
        return value.model_dump()
    return vars(value) if is_dataclass(value) else value.tolist()
