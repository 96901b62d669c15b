"""What the render rule handed to this page: its results, its settings and its command."""

import json
import platform
import shlex
from pathlib import Path

import pandas as pd

from convbook.basics import Settings
from convbook.page.markup import html, table, text
from convbook.pipeline.files import Results


class Page:
    def __init__(self) -> None:
        self.given = json.loads(Path("context.json").read_text())
        self.settings: Settings = self.given["settings"]
        self.results = Results(self.given["paths"])

    @property
    def level(self) -> str:
        return f"{self.settings['statistics']['confidence'] * 100:g}%"

    def rebuild(self, stage: str, *ideas: str) -> None:
        """Name the command behind a section, and settings to try."""
        command = f" {self.given.get('target', stage)} ".join(self.given["command"])
        option = "" if "--config " in command else "--config "
        tries = " or ".join(f"<code>{text(option + shlex.quote(i))}</code>" for i in ideas)
        html(
            f'<p class="rebuild"><b>Rebuild</b> <code>{text(command)}</code>'
            + (f"<br><b>Try adding</b> {tries}" if ideas else "")
            + "</p>"
        )

    def provenance(self) -> None:
        sections = [(name, value) for name, value in self.settings.items() if value is not None]
        settings = pd.DataFrame(
            [(name, _inline(value)) for name, value in sections], columns=["section", "settings"]
        )
        table("settings", "The settings of this build.", settings.map(text), settings)
        packages = {"python": platform.python_version(), **self.given["versions"]}
        versions = pd.DataFrame(packages.items(), columns=["package", "version"])
        table("versions", f"Package versions, on {platform.machine()}.", versions)


def _inline(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{key}: {_inline(v)}" for key, v in value.items() if v is not None)
    return str(value)
