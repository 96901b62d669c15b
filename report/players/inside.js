// Inside the CNN: one forward pass of the saved weights.
import { button, choice, element, fill, group, range } from "./dom.js";
import { part } from "./forward.js";
import { forward } from "./layers.js";
import { grey, ink, largest, mapPanel, mapView, panel, signed } from "./maps.js";

const CLASSES_SHOWN = 10; // with more classes, the likeliest

function mapsOf({ shape: [count, rows, columns], values }) {
  return range(count).map((n) => ({ rows, columns, values: part(values, n, rows * columns) }));
}

function sheet(title, count) {
  const views = range(count).map((n) => mapView(`${title}, map ${n + 1}`));
  const grid = fill(group("sheet", ...views), { style: `--side: ${Math.ceil(Math.sqrt(count))}` });
  const draw = (tensor) => {
    const colour = signed(largest(tensor.values));
    for (const [n, map] of mapsOf(tensor).entries()) views[n].draw(map, colour);
  };
  return Object.assign(panel(`${title}: ${count} maps`, grid), { draw });
}

function softmax(scores) {
  const top = Math.max(...scores);
  const powers = Array.from(scores, (score) => Math.exp(score - top));
  const total = powers.reduce((sum, power) => sum + power);
  return powers.map((power) => power / total);
}

export function inside(data) {
  const { image, label, predicted, classes, layers, shown } = data;
  const picture = mapPanel("input");
  const sheets = shown.map((number, n) => sheet(`block ${n + 1}`, layers[number].shape[0]));
  const scores = group("scores");
  const status = fill(group("status"), { "aria-live": "polite" });
  const names = range(image.length).map((n) => {
    const reading = label[n] === predicted[n] ? "" : `, misread as ${classes[predicted[n]]}`;
    return `image ${image[n]}: ${classes[label[n]]}${reading}`;
  });
  const example = choice("Test image", names, show);
  const percent = (share) => `${(100 * share).toFixed(1)}%`;

  function show() {
    const n = example.menu.selectedIndex;
    const { input, outputs } = forward(data, n);
    picture.view.draw(mapsOf(input)[0], data.inked ? ink : grey);
    for (const [place, number] of shown.entries()) sheets[place].draw(outputs[number]);
    const shares = softmax(outputs.at(-1).values);
    const likeliest = range(classes.length).sort((a, b) => shares[b] - shares[a]);
    const listed = likeliest.slice(0, CLASSES_SHOWN).sort((a, b) => a - b);
    scores.replaceChildren(
      ...listed.flatMap((answer) => [
        element(answer === label[n] ? "b" : "span", { class: "name" }, classes[answer]),
        element("i", { style: `width: ${percent(shares[answer])}` }),
        element("span", { class: "share" }, percent(shares[answer])),
      ]),
    );
    const [answer] = likeliest;
    const saying = `The net says ${classes[answer]}, and is ${percent(shares[answer])} sure.`;
    status.textContent = `The label is ${classes[label[n]]}. ${saying}`;
  }

  const move = (by) => () => {
    example.menu.selectedIndex = (example.menu.selectedIndex + by + names.length) % names.length;
    show();
  };
  show();
  const panels = group("panels", picture, ...sheets, panel("class scores", scores));
  const room = classes.some((name) => name.length > 2) ? "2.6fr" : "1.5fr"; // for the scores
  panels.style.setProperty("--columns", `1fr ${"1.6fr ".repeat(sheets.length)} ${room}`);
  return [
    group("controls", example, button("Previous", move(-1)), button("Next", move(1))),
    panels,
    status,
  ];
}
