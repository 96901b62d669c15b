"""Render one of the pages in report/."""

import json
import shutil
import tempfile
from functools import partial
from pathlib import Path

from convbook.pipeline import bulk, cells, quarto
from convbook.pipeline.places import PROJECT
from convbook.pipeline.results import Results
from convbook.pipeline.sources import PROSE
from convbook.pipeline.widths import NARROW
from convbook.reporting import stills
from convbook.reporting.context import Context, Handover, Rendered

REPORT = PROJECT / "report"


def main(
    results: Results, source: str, form: str, context: Context, earlier: list[Rendered]
) -> Rendered:
    page = cells.read_source(REPORT, source)
    same = [render.executed for render in earlier if render.executed.cells == page.cells]
    executed = same[0] if same else run_cells(page, results, context)
    notebook = cells.as_notebook(page, executed)
    drawn = (path for path in results.paths if path.suffix == ".svg")
    figures = {path.name: path for path in drawn if not path.name.endswith(NARROW)}
    render = partial(quarto.render, context.tools["quarto"], source, form)
    if form == "typst":  # its columns are as narrow as a phone, and it typesets the tables itself
        narrow = {name: path.with_suffix(NARROW) for name, path in figures.items()}
        in_json = {name: json.dumps(piece)[1:-1] for name, piece in executed.bulk.items()}
        return Rendered(render(bulk.put_back(notebook, in_json), narrow), executed)
    html = render(stills.with_stand_ins(notebook, figures), figures).decode()
    html = stills.put_in(html, figures, for_phones=form == "html")
    return Rendered(bulk.put_back(html, executed.bulk).encode(), executed)


def run_cells(page: cells.Source, results: Results, context: Context) -> cells.Executed:
    """Away from the prose, so that what they print stays true when only that is edited."""
    handover = Handover.of(context, results)
    prose = shutil.ignore_patterns(*(f"*{suffix}" for suffix in PROSE))
    with tempfile.TemporaryDirectory(prefix="convbook-") as scratch:
        folder = shutil.copytree(REPORT, Path(scratch) / "report", ignore=prose)
        (folder / "context.json").write_text(handover.model_dump_json(), encoding="utf-8")
        return cells.execute(page, folder)
