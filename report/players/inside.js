// Inside the CNN: a test image or a drawing, on its way through the trained net.
import { button, choice } from "./controls.js";
import { announcement, element, group } from "./dom.js";
import { grey, ink, mapPanel, mapsOf, panel, pointable, signed } from "./maps.js";
import { forward, newNet, receptiveField } from "./net.js";
import { largest, range } from "./numbers.js";
import { inked, PAD, prepared } from "./pen.js";

const CLASSES_SHOWN = 10; // with more classes, the likeliest
const DRAWING = "The pad. Arrow keys move the pen, and with Shift it draws.";
const percent = (share) => `${(100 * share).toFixed(1)}%`;

/** A layer's maps in a square, with a blank line between neighbours. */
function sheet(title, layer, pointed) {
  const [count, rows, columns] = layer.shape;
  const side = Math.ceil(Math.sqrt(count));
  const [height, width] = [Math.ceil(count / side) * (rows + 1) - 1, side * (columns + 1) - 1];
  const unitAt = (i, j) => {
    const map = Math.floor(i / (rows + 1)) * side + Math.floor(j / (columns + 1));
    const [row, column] = [i % (rows + 1), j % (columns + 1)];
    if (map < count && row < rows && column < columns)
      return { map, place: row * columns + column };
  };
  const units = range(height * width).map((n) => unitAt(Math.floor(n / width), n % width));
  const framed = mapPanel(`${title}: ${count} maps`);
  pointable(framed.view, `The maps of ${title}. Arrow keys pick a unit.`, ({ row, column }) => {
    if (!unitAt(row, column)) return;
    pointed(unitAt(row, column));
    framed.view.outline(row, column);
  });
  const draw = () => {
    const maps = mapsOf(layer);
    const colour = signed(largest(layer.output));
    const values = units.map((unit) => unit && maps[unit.map].values[unit.place]);
    const tiles = { rows: height, columns: width, values };
    framed.view.draw(tiles, (value) => value !== undefined && colour(value));
  };
  framed.classList.add("sheet");
  return Object.assign(framed, { draw });
}

/** A setting for the pen's strokes. In the address, each coordinate takes two characters. */
function pad(title, shade, changed) {
  const framed = mapPanel(title);
  let strokes = [];
  const draw = () => {
    const values = inked(strokes, PAD, PAD / 20);
    framed.view.draw({ rows: PAD, columns: PAD, values }, shade);
  };
  const pointed = ({ row, column, pressed, began, key }) => {
    if (key) framed.view.outline(row, column);
    if (began) strokes.push([]);
    if (!pressed || String(strokes.at(-1)?.at(-1)) === String([column, row])) return;
    strokes.at(-1)?.push([column, row]);
    draw();
    changed();
  };
  pointable(framed.view, DRAWING, pointed, { stride: PAD / 16 });
  framed.classList.add("easel");
  draw();
  const written = (point) => point.map((n) => n.toString(16).padStart(2, "0")).join("");
  const point = ([, ...words]) => words.map((word) => Number.parseInt(word, 16));
  return Object.assign(framed, {
    read: () => strokes,
    save: () => strokes.map((stroke) => stroke.map(written).join("")).join("."),
    load(text) {
      const parts = text.split(".").map((part) => part.matchAll(/([0-3][\da-f])([0-3][\da-f])/g));
      strokes = parts.map((found) => Array.from(found, point)).filter((stroke) => stroke.length);
      draw();
    },
  });
}

function softmax(scores) {
  const top = Math.max(...scores);
  const powers = Array.from(scores, (score) => Math.exp(score - top));
  const total = powers.reduce((sum, power) => sum + power);
  return powers.map((power) => power / total);
}

export function inside(data) {
  const { image, label, predicted, classes, shown, pixels, shape, digits } = data;
  const [, side] = shape;
  const net = newNet(shape, data.layers, data.weights);
  const shade = digits ? ink : grey;
  const drawing = pad(digits ? "draw a digit" : "draw here", shade, restart);
  const picture = mapPanel("input");
  const sheets = shown.map((number, n) =>
    sheet(`block ${n + 1}`, net[number], (unit) => showField(n, unit)),
  );
  const scores = group("scores");
  const status = announcement();
  const field = announcement("hint");
  field.textContent = "Point at a unit of a map, to see which pixels of the input reach it.";
  const names = range(image.length).map((n) => {
    const reading = label[n] === predicted[n] ? "" : `, misread as ${classes[predicted[n]]}`;
    return `image ${image[n]}: ${classes[label[n]]}${reading}`;
  });
  const example = choice("Test image", names, () => move(0));

  function showField(block, { map, place }) {
    const reached = receptiveField(net, shown[block], place);
    const extent = (values) => [Math.min(...values), Math.max(...values) - Math.min(...values) + 1];
    const [top, height] = extent(reached.map((pixel) => Math.floor(pixel / side)));
    const [left, width] = extent(reached.map((pixel) => pixel % side));
    for (const { view } of sheets) view.outline();
    picture.view.outline(top, left, height, width);
    const unit = `This unit of block ${block + 1}, map ${map + 1}`;
    field.textContent = `${unit}, has a receptive field of ${height}×${width} pixels of the input.`;
  }

  function restart() {
    const n = example.menu.selectedIndex;
    const drawn = drawing.read().length > 0;
    const values = drawn
      ? prepared(drawing.read(), side, digits)
      : pixels.subarray(n * side * side, (n + 1) * side * side);
    const shares = softmax(forward(net, values));
    picture.view.draw({ rows: side, columns: side, values }, shade);
    for (const block of sheets) block.draw();
    const likeliest = range(classes.length).sort((a, b) => shares[b] - shares[a]);
    const listed = likeliest.slice(0, CLASSES_SHOWN).sort((a, b) => a - b);
    const [answer] = likeliest;
    scores.replaceChildren(
      ...listed.flatMap((one) => [
        element(one === answer ? "b" : "span", { class: "name" }, classes[one]),
        element("i", { style: `width: ${percent(shares[one])}` }),
        element("span", { class: "share" }, percent(shares[one])),
      ]),
    );
    const truth = drawn ? "This is your drawing." : `The label is ${classes[label[n]]}.`;
    const saying = `The net says ${classes[answer]}, and is ${percent(shares[answer])} sure.`;
    status.textContent = `${truth} ${saying}`;
  }

  function move(by) {
    example.menu.selectedIndex = (example.menu.selectedIndex + by + names.length) % names.length;
    drawing.load("");
    restart();
  }

  const moves = Object.entries({ Clear: 0, Previous: -1, Next: 1 });
  const [clear, ...others] = moves.map(([name, by]) => button(name, () => move(by)));
  const tools = group("bar", clear, example, ...others);
  const panels = group("panels", drawing, picture, panel("class scores", scores), ...sheets);
  panels.style.setProperty("--blocks", sheets.length);
  return {
    parts: [tools, panels, status, field],
    tools,
    settings: { image: example, drawing },
    restart,
  };
}
