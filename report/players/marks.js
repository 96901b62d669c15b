// What the two figures of the marking net share: its maps, its score, and Clear.
import { button } from "./controls.js";
import { group } from "./dom.js";
import { channels, grey, mapPanel, mapsOf, mapView, palette, panel } from "./maps.js";
import { largest, loss, whole } from "./numbers.js";

const WRONG = channels(palette.RED);

export function netViews() {
  const sheet = group("hidden-maps");
  const output = mapPanel("output");
  const status = group("status");
  let views = [];

  function lay(run) {
    views = run.hidden.map((layer, i) =>
      mapsOf(layer).map((_, j) => mapView(`layer ${i + 1}, map ${j + 1}`)),
    );
    const [, rows, columns] = run.net[0].shape;
    sheet.style.cssText = `--down: ${views.length}; --across: ${views[0]?.length}`;
    sheet.style.setProperty("--wide", columns / rows);
    const lines = views.map((row) => group("layer", ...row));
    sheet.replaceChildren(...(lines.length ? lines : ["One layer has no hidden maps."]));
  }

  function draw(run) {
    for (const [i, layer] of run.hidden.entries()) {
      for (const [j, map] of mapsOf(layer).entries()) {
        views[i][j].draw(map);
        views[i][j].classList.toggle("dead", largest(map.values) === 0);
      }
    }
    const [last] = mapsOf(run.net.at(-1));
    output.view.draw(last, (value, pixel) => (run.isRight(pixel) ? grey(value) : WRONG));
    const count = `${whole(run.rights.at(-1))} of ${whole(run.target.length)} pixels right`;
    status.textContent = `Step ${whole(run.steps)}: loss ${loss(run.loss)}, ${count}`;
  }

  const hidden = panel("hidden maps, a row for each layer", sheet);
  hidden.classList.add("between");
  return { hidden, output, status, lay, draw };
}

/** It empties the mask, and paints the picture in the middle shade of its background. */
export function clearButton(picture, mask, original, changed) {
  const outside = original.picture.values.filter((_, pixel) => !original.mask.values[pixel]).sort();
  return button("Clear", () => {
    picture.dispatchEvent(new Event("stroke"));
    picture.paint(null, () => outside[outside.length >> 1]);
    mask.paint(null, () => 0);
    changed();
  });
}
