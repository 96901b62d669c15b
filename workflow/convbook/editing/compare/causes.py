"""Why two folders may differ: their settings, code and versions."""

from dataclasses import dataclass

from convbook.editing.compare.folders import Folder
from convbook.pipeline.changes import Change, changed_code, changed_settings, changed_versions

# A page's recipe has these among its settings. They follow from changes that are found anyway.
OF_THE_PAGE = {"builder", "commands", "model", "program", "source"}
TOOLS = "tools."  # and under this, the versions of Quarto and Snakemake


@dataclass(frozen=True)
class Causes:
    settings: list[Change]
    code: list[str]
    versions: list[Change]


def causes(first: Folder, second: Folder) -> Causes:
    given: set[Change] = set()
    code: set[str] = set()
    versions: set[Change] = set()
    for step in first.recipes.keys() & second.recipes.keys():
        old, new = first.recipes[step], second.recipes[step]
        given.update(changed_settings(old, new))
        code.update(changed_code(old, new))
        versions.update(changed_versions(old, new))
    settings = []
    for name, before, after in sorted(given):
        if name.startswith(TOOLS):
            versions.add(Change(name.removeprefix(TOOLS), before.strip('"'), after.strip('"')))
        elif "/" in name:  # a file that the page quotes
            code.add(name)
        elif name.partition(".")[0] not in OF_THE_PAGE:
            settings.append(Change(name, before, after))
    return Causes(settings, sorted(code), sorted(versions))
