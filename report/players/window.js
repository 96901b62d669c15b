// The sliding window: edit a kernel, and point at the map to see where a pixel came from.
import { arrow, choice, clamp, element, fill, group, range, short } from "./dom.js";
import { at, correlate, pad, pool } from "./forward.js";
import { grey, ink, largest, mapPanel, ninePanel, panel, signed, tint } from "./maps.js";

export function slidingWindow({ pictures, kernels }) {
  const [input, output, pooled] = ["input", "map", "pooled"].map(mapPanel);
  const patch = ninePanel("the window", 2);
  const [sum, size] = [group("status"), group("status")];
  const weights = new Float64Array(9);
  const cells = range(9).map((n) =>
    element("input", {
      type: "number",
      step: "any",
      "aria-label": `Weight in row ${Math.floor(n / 3) + 1}, column ${(n % 3) + 1}`,
      oninput: () => {
        weights[n] = clamp(cells[n].valueAsNumber || 0, -1e6, 1e6);
        preset.menu.value = "your own";
        redraw();
      },
    }),
  );
  const picture = choice("Picture", Object.keys(pictures), redraw);
  const preset = choice("Kernel", [...Object.keys(kernels), "your own"], usePreset);
  const stride = choice("Stride", [1, 2, 3], redraw);
  const padding = choice("Padding", [0, 1, 2], redraw, 1);
  const pooling = choice("Pooling", ["none", "2×2 max"], redraw);
  const kernel = panel("× the kernel", group("nine", ...cells));
  const panels = group("panels", input, patch, kernel, output, pooled);
  let [row, column] = [2, 2];
  let padded;
  let map;

  function usePreset() {
    weights.set(kernels[preset.menu.value] ?? weights);
    for (const [n, cell] of cells.entries()) cell.value = Number(weights[n].toFixed(2));
    redraw();
  }

  function redraw() {
    const chosen = pictures[picture.menu.value];
    const [s, p] = [stride, padding].map((control) => Number(control.menu.value));
    padded = pad(chosen.map, p);
    map = correlate(padded, weights, s);
    const inside = pad({ ...chosen.map, values: chosen.map.values.map(() => 1) }, p).values;
    const shade = chosen.ink ? ink : grey;
    input.view.draw(padded, (value, n) => (inside[n] ? shade(value) : [214, 235, 248]));
    const colour = signed(largest(map.values));
    output.view.draw(map, colour);
    pooled.view.draw(pool(map), colour);
    pooled.hidden = pooling.menu.selectedIndex === 0;
    panels.classList.toggle("pooled", !pooled.hidden);
    for (const [n, cell] of cells.entries()) tint(cell, weights[n], largest(weights));
    const sides = (m) => `${m.rows}×${m.columns}`;
    const formula = `⌊(${chosen.map.columns} + 2·${p} − 3) / ${s}⌋ + 1 = ${map.columns}`;
    const after = pooled.hidden ? "" : `, and ${sides(pool(map))} after pooling`;
    size.textContent = `Width: ${formula}. The map is ${sides(map)}${after}.`;
    point(row, column);
  }

  function point(i, j) {
    [row, column] = [clamp(i, 0, map.rows - 1), clamp(j, 0, map.columns - 1)];
    const [top, left] = [row, column].map((n) => n * Number(stride.menu.value));
    const values = range(9).map((n) => at(padded, top + Math.floor(n / 3), left + (n % 3)));
    input.view.outline(top, left, 3);
    output.view.outline(row, column, 1);
    pooled.view.outline(row >> 1, column >> 1, 1);
    patch.draw(values, 2);
    const terms = values.map((value, n) => value * weights[n]).filter((term) => term);
    const written = terms.map((term) => short(term)).join(" + ") || "0";
    const total = short(at(map, row, column));
    sum.textContent = `S(${row}, ${column}) = ${written.replaceAll("+ −", "− ")} = ${total}`;
  }

  function follow(event) {
    const box = output.view.getBoundingClientRect();
    const down = (event.clientY - box.top) / box.height;
    const across = (event.clientX - box.left) / box.width;
    point(Math.floor(down * map.rows), Math.floor(across * map.columns));
  }

  fill(output.view, {
    tabindex: 0,
    role: "application",
    "aria-label": "The map. Arrow keys move the window.",
    onpointermove: follow,
    onpointerdown: follow,
    onkeydown: (event) => {
      const step = arrow(event);
      if (step) point(row + step[0], column + step[1]);
    },
  });
  fill(sum, { "aria-live": "polite" });
  usePreset();
  const hint =
    "Point at the map, or use the arrow keys on it. Type into the kernel. Padding is blue.";
  const controls = group("controls", picture, preset, stride, padding, pooling);
  return [controls, panels, sum, size, group("hint", hint)];
}
