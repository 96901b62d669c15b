"""Bring the store up to date with the folder. Only files that it lacks are decoded."""

import hashlib
from pathlib import Path

import numpy as np
from safetensors.torch import load_file

from convbook.basics import Arrays, Outputs, Record, Settings, UserError
from convbook.pipeline.fingerprint import file_hash
from convbook.study import backbone, folder
from convbook.study.encode import Encoder
from convbook.training.device import choose_device


def known_rows(store: Path, recipe: bytes) -> dict[bytes, Arrays]:
    """The last run's rows by their files' hashes, if they were made in the same way."""
    old = {name: t.numpy() for name, t in load_file(store).items()} if store.exists() else {}
    if not old or old.pop("recipe").tobytes() != recipe:
        return {}
    return {key.tobytes(): {k: v[n] for k, v in old.items()} for n, key in enumerate(old["file"])}


def main(
    images: str, weights: Path, spec: Record, study: Settings, last: str, code: Record, threads: int
) -> Outputs:
    root = Path(images)
    entries = folder.list_images(root)
    hashes = folder.content_hashes(root, entries)
    recipe = hashlib.sha256(repr((code, study, spec, file_hash(weights))).encode()).digest()
    rows, notes = known_rows(Path(last), recipe), {}
    new = {key: root / e.path for key, e in zip(hashes, entries, strict=True) if key not in rows}
    print(f"{len(entries):,} files, {len(new):,} to decode")

    halves = backbone.cut(
        backbone.build(spec["backbone"], load_file(weights)), study["tuned_blocks"]
    )
    encoder = Encoder(*halves, spec, study["scratch_size"], choose_device(study["device"]))
    for key, (row, note) in zip(new, encoder.each(list(new.values()), threads), strict=True):
        if note:
            notes[key] = note
        else:
            rows[key] = {**row, "file": np.frombuffer(key, np.uint8)}
    places = {key: n for n, key in enumerate(sorted(rows.keys() & set(hashes)))}
    if not places:
        raise UserError(f"none of the files in {root} is an image that can be read")
    files = [
        entry._asdict()
        | {"row": places.get(key, -1), "note": notes.get(key, "")}
        | {"pixels": rows[key]["pixels"].tobytes().hex() if key in places else ""}
        for key, entry in zip(hashes, entries, strict=True)
    ]
    store = {name: np.stack([rows[key][name] for key in places]) for name in rows[min(places)]}
    if store["small"].max() <= 16 and not spec["bit_depth"]:
        raise UserError(
            f"every image in {root} is nearly black. If they are 16-bit files that use 10 or 12 "
            f"bits, set bit_depth to that; if they are meant to be so dark, set it to 16."
        )
    return {"files": files, "store": {**store, "recipe": np.frombuffer(recipe, np.uint8)}}
