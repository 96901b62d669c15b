// Inside the digits CNN: one forward pass of the saved weights.
import { button, choice, element, fill, group, range } from "./dom.js";
import { digitNet, part } from "./forward.js";
import { ink, largest, mapPanel, mapView, panel, signed } from "./maps.js";

function sheet(title, count) {
  const views = range(count).map((n) => mapView(`${title}, map ${n + 1}`));
  const grid = fill(group("sheet", ...views), { style: `--side: ${Math.ceil(Math.sqrt(count))}` });
  const draw = (maps) => {
    const colour = signed(Math.max(...maps.map((map) => largest(map.values))));
    for (const [n, view] of views.entries()) view.draw(maps[n], colour);
  };
  return Object.assign(panel(`${title}: ${count} maps`, grid), { draw });
}

export function inside({ image, label, predicted, pixels, weights }) {
  const input = mapPanel("input");
  const first = sheet("layer 1", weights["0.bias"].length);
  const second = sheet("layer 2", weights["3.bias"].length);
  const [scores, status] = [group("scores"), fill(group("status"), { "aria-live": "polite" })];
  const names = range(image.length).map((n) => {
    const reading = label[n] === predicted[n] ? "" : `, misread as ${predicted[n]}`;
    return `image ${image[n]}: ${label[n]}${reading}`;
  });
  const digit = choice("Test digit", names, show);
  const percent = (share) => `${(100 * share).toFixed(1)}%`;

  function show() {
    const n = digit.menu.selectedIndex;
    const map = { rows: 8, columns: 8, values: part(pixels, n, 64) };
    const seen = digitNet(map, weights);
    input.view.draw(map, ink);
    first.draw(seen.first);
    second.draw(seen.second);
    scores.replaceChildren(
      ...seen.probabilities.flatMap((share, answer) => [
        element(answer === label[n] ? "b" : "span", {}, answer),
        element("i", { style: `width: ${percent(share)}` }),
        element("span", { class: "share" }, percent(share)),
      ]),
    );
    const top = Math.max(...seen.probabilities);
    const answer = seen.probabilities.indexOf(top);
    status.textContent =
      answer < 0
        ? "This net diverged in training, and gives no scores."
        : `The label is ${label[n]}. The net says ${answer}, and is ${percent(top)} sure.`;
  }

  const move = (by) => () => {
    digit.menu.selectedIndex = (digit.menu.selectedIndex + by + names.length) % names.length;
    show();
  };
  show();
  return [
    group("controls", digit, button("Previous", move(-1)), button("Next", move(1))),
    group("panels", input, first, second, panel("class scores", scores)),
    status,
  ];
}
