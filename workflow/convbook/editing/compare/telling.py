"""A comparison in words for the terminal, and as one page that works offline."""

from collections.abc import Iterator
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from convbook.editing.compare.comparison import Comparison
from convbook.editing.compare.seeds import CONFIDENCE, Shift
from convbook.pipeline.bulk import data_address
from convbook.pipeline.changes import Change
from convbook.pipeline.places import PROJECT
from convbook.reporting.words import count, points, some_of

MOST_LINES = 8  # under one heading, so that the summary fits a screen; the page has them all
MOST_CELLS = 200  # of one table on the page; a study's predictions can run to 100,000
STYLES = ("theme.css", "page.css")  # the report's
SAME = "The tables and figures that both folders have are the same."


def summary(found: Comparison) -> Iterator[str]:
    yield f"From {found.first.path} to {found.second.path}"
    yield from found.notes
    yield from _section("Settings", [_arrow(change) for change in found.causes.settings])
    yield from _section("Code", found.causes.code)
    yield from _section("Versions", [_arrow(change) for change in found.causes.versions])
    if found.same_results:
        yield SAME
        return
    if found.verdicts:
        verdicts = [_arrow(claim.verdict._replace(name=claim.name)) for claim in found.verdicts]
        yield from _section("Verdicts", verdicts)
    if found.headlines:
        yield from _section("Main numbers", [_arrow(change) for change in found.headlines])
    if found.moved:
        yield from _section(f"Seed by seed, {_tally(found)}", list(map(_shift, found.moved)))
    if found.tables:
        yield f"Other tables: {some_of(Path(table.name).stem for table in found.tables)}"
    if found.figures:
        yield f"Figures: {some_of(Path(name).stem for name in found.figures)}"


def _section(heading: str, lines: list[str]) -> Iterator[str]:
    yield f"{heading}:" if lines else f"{heading}: the same"
    yield from (f"  {line}" for line in lines[:MOST_LINES])
    if len(lines) > MOST_LINES:
        yield f"  and {len(lines) - MOST_LINES:,} more"


def _arrow(change: Change) -> str:
    return f"{change.name}: {change.before} → {change.after}"


def _shift(shift: Shift) -> str:
    scores = f"{shift.first:.1%} → {shift.second:.1%}"
    seeds = count(shift.seeds, "seed")
    return f"{shift.table}, {shift.condition}: {scores}, {points(shift.gap)}, {seeds}"


def _tally(found: Comparison) -> str:
    clear = sum(shift.clear for shift in found.moved)
    return (
        f"{len(found.moved):,} of {count(len(found.shifts), 'score')} moved, "
        f"and for {clear:,} the {CONFIDENCE:.0%} interval excludes zero"
    )


def page(found: Comparison) -> str:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters["points"] = points
    environment.filters["embedded"] = lambda path: data_address(path.read_bytes(), "image/png")
    template = Path(__file__).with_name("page.html.jinja").read_text(encoding="utf-8")
    return environment.from_string(template).render(
        found=found,
        style="".join((PROJECT / "report" / name).read_text(encoding="utf-8") for name in STYLES),
        tally=_tally(found),
        by_chance=round(1 / (1 - CONFIDENCE)),
        most_cells=MOST_CELLS,
        same=SAME,
    )
