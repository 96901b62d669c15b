"""Render one of the pages in report/."""

from convbook.basics import Outputs, Record
from convbook.pipeline import quarto
from convbook.pipeline.files import Results


def main(results: Results, source: str, context: Record) -> Outputs:
    paths = [str(path.absolute()) for path in results.paths.values()]
    return {"page": quarto.render(source, {**context, "paths": paths})}
