"""Markdown and HTML for a Quarto cell to print. Nothing here makes the page load a script."""

import base64
import re

import pandas as pd

from convbook.pipeline.bulk import set_aside
from convbook.training.interval import Interval


def text(value: object) -> str:
    """Text that stays text in Markdown and in HTML, whoever wrote it."""
    return re.sub(r"[^\w ,%−×]|_", lambda symbol: f"&#{ord(symbol[0])};", str(value))


def say(markdown: str) -> None:
    print(f"\n{markdown}\n")


def html(markup: str) -> None:
    say(f"```{{=html}}\n{markup}\n```")


def data_address(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def table(name: str, caption: str, shown: pd.DataFrame, data: pd.DataFrame | None = None) -> None:
    """A numbered table of Markdown cells, with a link that downloads `data` or else the cells."""
    cells = shown.astype(str)
    numeric = [cells[column].str.match(r"[−+\d–]|not|never").all() for column in cells]
    rules = ["--:" if right else ":--" for right in numeric]
    lines = "\n".join(f"| {' | '.join(row)} |" for row in [cells.columns, rules, *cells.to_numpy()])
    content = (shown if data is None else data).to_csv(index=False).encode("utf-8-sig")
    address = set_aside(data_address(content, "text/csv"))
    link = f'[CSV]({address}){{download="{name}.csv" .download}}'
    say(f"::: {{#tbl-{name}}}\n\n{lines}\n\n{caption} {link}\n:::")


def percent_range(accuracy: Interval) -> str:
    """An accuracy with its interval: 91.2 (90.1–92.3)."""
    mean, low, high = (f"{share * 100:.1f}".replace("-", "−") for share in vars(accuracy).values())
    return mean if pd.isna(accuracy.low) else f"{mean} [({low}–{high})]{{.range}}"


def percent_ranges(summary: pd.DataFrame) -> pd.Series:
    return summary.apply(lambda row: percent_range(Interval.of(row)), axis=1)
