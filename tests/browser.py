"""What the tests of the live figures share."""

import numpy as np

from convbook.reporting.style import DIVERGING

PIXELS = "c => [c.height, [...c.getContext('2d').getImageData(0, 0, c.width, c.height).data]]"


def player(page, name):
    return page.locator(f'[data-player="{name}"] .live')


def canvas(figure, name):
    return figure.locator(f'canvas[aria-label="{name}"]')


def drawn(figure, name):
    rows, values = canvas(figure, name).evaluate(PIXELS)
    return np.reshape(values, (rows, -1, 4))[..., :3] / 255


def colours(values, limit=None):
    """Those that the static figures would give these values."""
    return DIVERGING((values / (limit or np.abs(values).max() or 1) + 1) / 2)[..., :3]


def assert_shows(figure, name, values, limit=None):
    np.testing.assert_allclose(drawn(figure, name), colours(values, limit), atol=0.02)


def status(figure):
    return " ".join(figure.locator(".status").all_inner_texts()).replace("−", "-")


def press(figure, name, times=1):
    button = figure.locator(f'button:text-is("{name}")')
    button.evaluate("(button, times) => { while (times--) button.click() }", times)


def finish(figure):
    figure.locator('button:text-is("Train")').wait_for(timeout=60_000)


def train(figure):
    press(figure, "Train")
    finish(figure)


def stroke(figure, name, *points):
    """Drag the mouse through points, each (across, down) from 0 to 1."""
    canvas(figure, name).evaluate("canvas => canvas.scrollIntoView({block: 'center'})")
    box, mouse = canvas(figure, name).bounding_box(), figure.page.mouse
    for number, (across, down) in enumerate(points):
        mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"], steps=3)
        if number == 0:
            mouse.down()
    mouse.up()


def in_library(page, body, **given):
    """Run a function's body with the exports of the page's own modules in scope."""
    modules = ("duck", "net", "numbers", "theory", "dom")
    return page.evaluate(
        """async ([modules, body, given]) => {
            const loaded = await Promise.all(modules.map((name) => import(`${name}.js`)));
            const scope = Object.assign({}, ...loaded, given);
            return new Function(...Object.keys(scope), body)(...Object.values(scope));
        }""",
        [modules, body, given],
    )


def as_map(values):
    rows, columns = values.shape
    return {"rows": rows, "columns": columns, "values": np.ravel(values * 1.0).tolist()}
