"""Markdown and HTML for a Quarto cell to print. Nothing here makes the page load a script."""

import re
from collections.abc import Iterable
from html import unescape

import pandas as pd

from convbook.pipeline.bulk import data_address, set_aside
from convbook.spreadsheet import as_text
from convbook.training.interval import Interval


def text(value: object) -> str:
    """Text that stays text in Markdown and in HTML, whoever wrote it."""
    return re.sub(r"[^\w ,%−×]|_", lambda symbol: f"&#{ord(symbol[0])};", str(value))


def say(markdown: str) -> None:
    print(f"\n{markdown}\n")


def html(markup: str) -> None:
    say(f"```{{=html}}\n{markup}\n```")


def table(name: str, caption: str, shown: pd.DataFrame, data: pd.DataFrame | None = None) -> None:
    """A numbered table of HTML cells. It downloads as it is shown, beside any fuller `data`."""
    cells = shown.astype(str)
    numeric = [cells[column].str.match(r"[−+\d–]|not|never").all() for column in cells]
    sides = ["right" if right else "left" for right in numeric]

    def line(tag: str, values: Iterable[str]) -> str:
        pairs = zip(sides, values, strict=True)
        inner = (f'<{tag} style="text-align: {side}">{value}</{tag}>' for side, value in pairs)
        return f"<tr>{''.join(inner)}</tr>"

    body = "".join(line("td", values) for values in cells.to_numpy())
    grid = set_aside(f"<table><thead>{line('th', cells)}</thead><tbody>{body}</tbody></table>")
    links = _download("CSV", name, cells.map(_as_read))
    if data is not None:
        links += _download("all data", f"{name}-data", data)
    links = f"`{set_aside(links)}`{{=html}}"
    say(f"::: {{#tbl-{name}}}\n\n```{{=html}}\n{grid}\n```\n\n{caption} {links}\n:::")


def _as_read(cell: str) -> str:
    return as_text(unescape(re.sub(r"<[^>]*>", "", cell)).strip())


def _download(label: str, name: str, data: pd.DataFrame) -> str:
    address = data_address(data.to_csv(index=False).encode("utf-8-sig"), "text/csv")
    return f' <a class="download" download="{name}.csv" href="{address}">{label}</a>'


def aside(remark: str) -> str:
    """An interval or a prediction, after the number in a table's cell."""
    return f'<span class="range">({remark})</span>'


def percent_range(accuracy: Interval) -> str:
    """An accuracy with its interval: 91.2 (90.1–92.3)."""
    mean, low, high = (f"{share * 100:.1f}".replace("-", "−") for share in vars(accuracy).values())
    return mean if pd.isna(accuracy.low) else f"{mean} {aside(f'{low}–{high}')}"


def percent_ranges(summary: pd.DataFrame) -> pd.Series:
    return summary.apply(lambda row: percent_range(Interval.of(row)), axis=1)
