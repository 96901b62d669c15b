"""Put the static figures into a finished page, in both widths and both themes."""

import re
from pathlib import Path

from convbook.pipeline.bulk import data_address
from convbook.pipeline.widths import NARROW
from convbook.reporting.palette import DARK_PAPER, IN_THE_DARK

PHONE = "(max-width: 600px)"  # as in page.css
STAND_IN = "data:image/png,convbook-figure-"
IMAGE = re.compile(rf'<img\b[^>]*?"({STAND_IN}([^"]+))"[^>]*>')


def with_stand_ins(markdown: str, figures: dict[str, Path]) -> str:
    """Quarto leaves such an address alone, and so does not spend time on embedding the file."""
    for name in figures:
        markdown = markdown.replace(f"]({name})", f"]({STAND_IN}{name})")
    return markdown


def put_in(page: str, figures: dict[str, Path], for_phones: bool) -> str:
    def picture(image: re.Match) -> str:
        tag, stand_in, name = image.group(0, 1, 2)
        wide = figures[name]
        tag = tag.replace(stand_in, _address(wide))
        if not for_phones:
            return tag
        narrow = f'<source media="{PHONE}" srcset="{_address(wide.with_suffix(NARROW))}">'
        return f"<picture>{narrow}{tag}</picture>"

    return IMAGE.sub(picture, page)


def _address(figure: Path) -> str:
    """An image follows the theme of the page around it, if it brings its own rules for that."""
    rules = "".join(
        f'[style*="{part}: {light}"]{{{part}:{dark}!important}}'
        for light, dark in IN_THE_DARK.items()
        for part in ("fill", "stroke")
    )
    rules += f'path[style="fill: #ffffff"]{{fill:{DARK_PAPER}!important}}'
    style = f"<style>@media (prefers-color-scheme: dark){{{rules}}}</style>"
    svg = figure.read_text(encoding="utf-8").replace("<defs>", f"<defs>{style}", 1)
    return data_address(" ".join(svg.split()).encode(), "image/svg+xml")
