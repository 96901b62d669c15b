"""What a rule tells its page, besides the results."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, JsonValue

from convbook.pipeline.cells import Executed
from convbook.pipeline.results import Results


class Context(BaseModel):
    settings: dict[str, JsonValue]  # only the sections that the page rests on
    builder: str = ""  # what the reader types to start a build
    commands: dict[str, str] = {}  # by stage: how to build it again
    tools: dict[str, str] = {}  # the versions of Snakemake and Quarto
    code: dict[str, str] = {}  # the text of the modules that the page quotes, by their paths
    name: str = ""  # of the user's picture or folder
    model: str = ""  # the folder of a study's model
    program: str = ""  # the command that uses it
    missing: str = ""  # a backbone that could not be downloaded


class Handover(BaseModel):
    """The file context.json, through which the render job reaches the page's cells."""

    context: Context
    folders: list[Path]  # of the results

    @classmethod
    def of(cls, context: Context, results: Results) -> "Handover":
        return cls(context=context, folders=[made.folder.absolute() for made in results.made])


@dataclass
class Rendered:
    page: bytes
    executed: Executed
