"""What the names in a user's folder, or their table, say about each file."""

import os
import re
import unicodedata
from dataclasses import dataclass, field

SPLITS = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["val", "valid", "validation", "dev", "eval"], "val"),
    **dict.fromkeys(["test", "testing"], "test"),
}


@dataclass
class Listed:
    path: str  # below the user's folder
    label: str  # empty for a file outside every class
    subfolder: str  # the folders between its class's and itself
    split: str  # empty unless the folder comes split
    note: str = ""  # why its label cannot be used


@dataclass
class Listing:
    files: list[Listed]
    remarks: list[str]  # what was assumed, in sentences
    cautions: list[str] = field(default_factory=list)  # and what may have been misread


def printable(name: str) -> str:
    """One spelling for accents, however the file system stores them."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="backslashreplace"))


def split_named(name: str) -> str:
    """The split that a name like "Train", "seg_test" or "val2017" stands for, if any."""
    words = re.findall("[a-z]+", name.lower())
    return next((SPLITS[word] for word in words if word in SPLITS), "")
