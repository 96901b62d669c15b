"""A page's view of its build: the results, the settings, and the commands that made them."""

import ast
import platform
import shlex
from pathlib import Path
from typing import get_type_hints

import pandas as pd
from pydantic import TypeAdapter

from convbook.pipeline.results import Made, Results
from convbook.pipeline.schema import Config
from convbook.reporting.context import Handover
from convbook.reporting.markup import html, say, table, text


class Page:
    def __init__(self, given: Handover | None = None) -> None:
        """A Quarto cell gives nothing: the render job has left it all in a file."""
        given = given or Handover.model_validate_json(Path("context.json").read_bytes())
        self.context = given.context
        self.results = Results(map(Made.stored_in, given.folders))
        kinds = get_type_hints(Config)
        sections = {
            name: TypeAdapter(kinds[name]).validate_python(value)
            for name, value in self.context.settings.items()
        }
        # The other sections are absent, so a page cannot show one that is not in its recipe.
        self.settings = Config.model_construct(**sections)

    @property
    def level(self) -> str:
        return f"{self.settings.statistics.confidence * 100:g}%"

    def quote(self, module: str, *functions: str) -> None:
        """Show some functions of a module as they are in this build."""
        source = self.context.code[module]
        found = (node for node in ast.parse(source).body if getattr(node, "name", "") in functions)
        code = "\n\n\n".join(ast.get_source_segment(source, node) or "" for node in found)
        say(f"~~~~~~~~ python\n# {module}\n{code or source}\n~~~~~~~~")

    def rebuild(self, stage: str, *ideas: str) -> None:
        """Name the command behind a section, and settings to try."""
        commands = self.context.commands
        command = commands.get(stage) or next(iter(commands.values()))
        tries = " or ".join(f"<code>--config {text(shlex.quote(idea))}</code>" for idea in ideas)
        html(
            f'<p class="rebuild"><b>Rebuild</b> <code>{text(command)}</code>'
            + (f"<br><b>Try adding</b> {tries}" if ideas else "")
            + "</p>"
        )

    def provenance(self) -> None:
        sections = [(name, _inline(value)) for name, value in self.context.settings.items()]
        settings = pd.DataFrame(sections, columns=["section", "settings"])
        table("settings", "The settings of this build.", settings.map(text))
        software = dict(self.context.tools)
        for made in self.results.made:
            software |= made.record.recipe.software
        versions = pd.DataFrame(sorted(software.items()), columns=["package", "version"])
        table("versions", f"Package versions, on {platform.machine()}.", versions.map(text))


def _inline(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{key}: {_inline(v)}" for key, v in value.items() if v is not None)
    return str(value)
