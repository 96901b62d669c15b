"""Render one of the pages in report/."""

import shutil
import tempfile
from pathlib import Path

from convbook.pipeline import bulk, cells, quarto
from convbook.pipeline.places import PROJECT
from convbook.pipeline.results import Results
from convbook.pipeline.sources import PROSE
from convbook.pipeline.widths import NARROW
from convbook.reporting import stills
from convbook.reporting.context import Context, Handover, Rendered

REPORT = PROJECT / "report"


def main(results: Results, source: str, context: Context, earlier: list[Rendered]) -> Rendered:
    page = cells.read_source(REPORT, source)
    same = [render.executed for render in earlier if render.executed.cells == page.cells]
    executed = same[0] if same else run_cells(page, results, context)
    drawn = (path for path in results.paths if path.suffix == ".svg")
    figures = {path.name: path for path in drawn if not path.name.endswith(NARROW)}
    notebook = stills.with_stand_ins(cells.as_notebook(page, executed), figures)
    html = quarto.render(context.tools["quarto"], source, notebook, figures).decode()
    html = bulk.put_back(stills.put_in(html, figures), executed.bulk)
    return Rendered(html.encode(), executed)


def run_cells(page: cells.Source, results: Results, context: Context) -> cells.Executed:
    """Away from the prose, so that what they print stays true when only that is edited."""
    handover = Handover(context=context, folders=[made.folder.absolute() for made in results.made])
    prose = shutil.ignore_patterns(*(f"*{suffix}" for suffix in PROSE))
    with tempfile.TemporaryDirectory(prefix="convbook-") as scratch:
        folder = shutil.copytree(REPORT, Path(scratch) / "report", ignore=prose)
        (folder / "context.json").write_text(handover.model_dump_json(), encoding="utf-8")
        return cells.execute(page.cells, folder)
