"""Render one of the pages in report/."""

from convbook.pipeline import quarto
from convbook.pipeline.results import Results
from convbook.reporting.context import Context, Handover, Rendered


def main(results: Results, source: str, context: Context) -> Rendered:
    handover = Handover(context=context, folders=[made.folder.absolute() for made in results.made])
    figures = [path for path in results.paths if path.suffix == ".svg"]
    page = quarto.render(context.tools["quarto"], source, handover.model_dump_json(), figures)
    return Rendered(page)
