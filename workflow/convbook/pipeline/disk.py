"""Digests of files, and writing a file so that it appears whole or not at all."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any


def digest(content: bytes | str) -> str:
    """64 bits of SHA-256: among a million results, a clash has a chance of one in 30 million."""
    data = content.encode(errors="surrogateescape") if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:16]


def file_digest(path: Path | str) -> str:
    """Empty for a file that cannot be read."""
    try:
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return ""


def partial_name(path: Path) -> Path:
    """Where a file is written before it takes its name. Each process has its own."""
    return path.with_name(f".partial-{os.getpid()}-{path.name}")


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial_name(path).write_text(text, encoding="utf-8", errors="surrogateescape")
    partial_name(path).replace(path)


def recall(path: Path) -> dict[str, Any]:
    """Notes that only save time, so one that is missing or damaged is just empty."""
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}


def note(path: Path, notes: dict[str, Any]) -> None:
    write(path, json.dumps(notes))
