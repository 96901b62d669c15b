// A 3×3 grid of numbers, to read or to edit.
import { choice, numberBox } from "./controls.js";
import { element, group } from "./dom.js";
import { palette, panel, signed } from "./maps.js";
import { largest, range } from "./numbers.js";

const OWN = "your own";
const FITTING = 6; // characters in a cell, before its text has to shrink

function show(cell, text, value, limit) {
  cell.style.background = `rgb(${signed(limit)(value)})`;
  cell.style.color = Math.abs(value) > 0.55 * limit ? "white" : palette.ON_PALE;
  cell.style.setProperty("--fit", Math.min(1, FITTING / text.length));
}

export function ninePanel(title, format) {
  const cells = range(9).map(() => element("span"));
  const draw = (values, limit) => {
    for (const [n, cell] of cells.entries()) {
      cell.textContent = format(values[n]);
      show(cell, cell.textContent, values[n], limit);
    }
  };
  return Object.assign(panel(title, group("nine", ...cells)), { draw });
}

/** A setting for a kernel's nine weights. Its `.presets` is a menu of the named `kernels`. */
export function kernelEditor(title, kernels, changed) {
  const asText = (weight) => (weight % 1 ? `1/${Math.round(1 / weight)}` : String(weight));
  const saved = Object.fromEntries(
    Object.entries(kernels).map(([name, weights]) => [name, Array.from(weights, asText).join("_")]),
  );
  const cells = range(9).map((n) => {
    const label = `Weight in row ${Math.floor(n / 3) + 1}, column ${(n % 3) + 1}`;
    return numberBox(label, { value: 0, low: -1e6, high: 1e6 }, () => {
      tint();
      changed();
    });
  });
  const presets = choice("Kernel", [...Object.keys(kernels), OWN], () => {
    if (presets.read() === OWN) return cells[0].focus();
    load(saved[presets.read()]);
    changed();
  });
  const read = () => cells.map((cell) => cell.read());
  const save = () => cells.map((cell) => cell.save()).join("_");

  function tint() {
    for (const cell of cells) show(cell, cell.value, cell.read(), largest(read()));
    presets.load(Object.keys(saved).find((name) => saved[name] === save()) ?? OWN);
  }

  function load(text) {
    for (const [n, weight] of text.split("_").entries()) cells[n]?.load(weight);
    tint();
  }

  load(Object.values(saved)[0]);
  return Object.assign(panel(title, group("nine", ...cells)), { presets, read, save, load });
}
