"""Divide the classes between the source task and the target task."""

import unicodedata

import numpy as np

from convbook.digits.results import Examples
from convbook.digits.splitting import stratified
from convbook.errors import UserError
from convbook.transfer.results import TaskRows
from convbook.transfer.settings import Classes


def split_tasks(examples: Examples, classes: Classes, seed: int) -> TaskRows:
    names = examples.classes.tolist()
    source = _labels("source_classes", classes.source_classes, names)
    target = _labels("target_classes", classes.target_classes, names)
    if both := source & target:
        raise UserError(
            f"settings transfer.source_classes and target_classes both have {names[min(both)]!r}, "
            f"so the source would train on the target's test images; leave it out of one"
        )
    everything = set(range(len(names)))
    source = source or (everything - target if target else set(range(len(names) // 2)))
    target = target or everything - source
    for key, labels in {"source_classes": source, "target_classes": target}.items():
        if len(labels) < 2:
            raise UserError(
                f"setting transfer.{key}: a task needs two classes or more, and this one has "
                f"{len(labels)} of the data's {len(names)}"
            )
    source_rows = np.flatnonzero(np.isin(examples.labels, list(source)))
    target_rows = np.flatnonzero(np.isin(examples.labels, list(target)))
    halves = stratified(examples, target_rows, test_share=0.5, seed=seed)
    return TaskRows(source_rows, halves.train, halves.test)


def _labels(key: str, wanted: list[str], names: list[str]) -> set[int]:
    """Classes go by name or, where no name is a number, also by their place from 0."""
    labels = {name: label for label, name in enumerate(names)}
    if not any(name.isdecimal() for name in names):
        labels |= {str(label): label for label in range(len(names))}
    wanted = [unicodedata.normalize("NFC", name) for name in wanted]
    for name in wanted:
        if name not in labels:
            known = ", ".join(names[:20]) + (", …" if names[20:] else "")
            raise UserError(f"setting transfer.{key}: there is no class {name!r}, only {known}")
    return {labels[name] for name in wanted}
