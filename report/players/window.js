// The sliding window: edit a kernel, and point at the map to see where a pixel came from.
import { choice } from "./controls.js";
import { announcement, group } from "./dom.js";
import { grey, ink, mapPanel, mapsOf, pointable, signed } from "./maps.js";
import { convolution, forward, newNet } from "./net.js";
import { kernelEditor, ninePanel } from "./nine.js";
import { clamp, largest, range, rounded, writtenSum } from "./numbers.js";

const POOL = { kind: "MaxPool2d", options: { kernel_size: 2, stride: 2 } };
const PALE_BLUE = [214, 235, 248];
const HINT = "Point at the map, and click to keep a pixel. Type into the kernel. Padding is blue.";

/** With NaN for the padding, which is drawn in a colour of its own. */
function padded({ rows, columns, values }, by) {
  const width = columns + 2 * by;
  const wider = new Float64Array((rows + 2 * by) * width).fill(Number.NaN);
  for (const row of range(rows)) {
    wider.set(values.subarray(row * columns, (row + 1) * columns), (row + by) * width + by);
  }
  return { rows: rows + 2 * by, columns: width, values: wider };
}

export function slidingWindow({ pictures, kernels }) {
  const [input, output, pooled] = ["input", "map", "pooled"].map(mapPanel);
  const patch = ninePanel("the window", (value) => rounded(value, 4));
  const [sum, size] = [announcement("status sum"), group("status")];
  const picture = choice("Picture", Object.keys(pictures), restart);
  const kernel = kernelEditor("× the kernel", kernels, restart);
  const stride = choice("Stride", [1, 2, 3], restart);
  const padding = choice("Padding", [0, 1, 2], restart, 1);
  const pooling = choice("Pooling", ["none", "2×2 max"], restart);
  const panels = group("panels", input, patch, kernel, output, pooled);
  let [row, column] = [2, 2];
  let kept = false;
  let shown;
  let map;

  function restart() {
    const { map: chosen, ink: inked } = pictures[picture.read()];
    const [s, p] = [stride.read(), padding.read()];
    const shape = [1, chosen.rows, chosen.columns];
    const net = newNet(shape, [convolution(1, p, s), POOL], { "0.weight": kernel.read() });
    forward(net, chosen.values);
    const [smaller] = mapsOf(net[1]);
    [map] = mapsOf(net[0]);
    shown = padded(chosen, p);
    const shade = inked ? ink : grey;
    input.view.draw(shown, (value) => (Number.isNaN(value) ? PALE_BLUE : shade(value)));
    const colour = signed(largest(map.values));
    output.view.draw(map, colour);
    pooled.view.draw(smaller, colour);
    pooled.hidden = pooling.read() === "none";
    panels.classList.toggle("pooled", !pooled.hidden);
    const sides = ({ rows, columns }) => `${rows}×${columns}`;
    const formula = `⌊(${chosen.columns} + 2·${p} − 3) / ${s}⌋ + 1 = ${map.columns}`;
    const after = pooled.hidden ? "" : `, and ${sides(smaller)} after pooling`;
    size.textContent = `Width: ${formula}. The map is ${sides(map)}${after}.`;
    point(row, column);
  }

  function point(i, j) {
    [row, column] = [clamp(i, 0, map.rows - 1), clamp(j, 0, map.columns - 1)];
    const [top, left] = [row, column].map((n) => n * stride.read());
    const pixel = (n) => (top + Math.floor(n / 3)) * shown.columns + left + (n % 3);
    const values = range(9).map((n) => shown.values[pixel(n)] || 0);
    input.view.outline(top, left, 3);
    output.view.outline(row, column);
    pooled.view.outline(row >> 1, column >> 1);
    output.classList.toggle("kept", kept);
    patch.draw(values, 2);
    const terms = kernel.read().map((weight, n) => weight * values[n]);
    sum.textContent = `S(${row}, ${column}) = ${writtenSum(terms)}`;
  }

  function pointed(at) {
    const again = kept && at.row === row && at.column === column;
    if (at.began) kept = !again;
    else if (at.key) kept = true;
    if (at.pressed || at.key || !kept) point(at.row, at.column);
  }

  const pixel = {
    save: () => (kept ? `${row}_${column}` : ""),
    load(text) {
      const found = text.match(/^(\d+)_(\d+)$/);
      kept = Boolean(found);
      if (found) [row, column] = found.slice(1).map(Number);
    },
  };
  const from = () => [row, column];
  pointable(output.view, "The map. Arrow keys move the window.", pointed, { from });
  const choices = group("bar", picture, kernel.presets, stride, padding, pooling);
  const tools = group("bar", group("hint", HINT));
  return {
    parts: [choices, panels, sum, size, tools],
    tools,
    settings: { picture, kernel, stride, padding, pooling, pixel },
    restart,
  };
}
