// Maps in the colours of the static figures. A map is { rows, columns, values }.
import { arrow, data, element, fill, group } from "./dom.js";
import { clamp, largest, range } from "./numbers.js";

export const palette = data("palette");
export const channels = (hex) => [1, 3, 5].map((n) => Number.parseInt(hex.slice(n, n + 2), 16));
const stops = palette.SIGNED.map(channels);

export const grey = (value) => Array(3).fill(255 * clamp(value, 0, 1));
export const ink = (value) => grey(1 - value);
export const signed = (limit) => (value) => {
  const place = ((clamp(value / (limit || 1) || 0, -1, 1) + 1) / 2) * (stops.length - 1);
  const low = Math.min(Math.floor(place), stops.length - 2);
  return stops[low].map((start, n) => start + (stops[low + 1][n] - start) * (place - low));
};

/** The maps that a layer has made. */
export function mapsOf({ shape: [count, rows, columns], output }) {
  const size = rows * columns;
  return range(count).map((n) => ({
    rows,
    columns,
    values: output.subarray(n * size, (n + 1) * size),
  }));
}

export const panel = (title, content) => group("panel", element("span", {}, title), content);

export function mapView(name) {
  const canvas = element("canvas", { role: "img", "aria-label": name });
  const box = element("div", { class: "outline", hidden: "" });
  /** `colour` gives [red, green, blue], or nothing to leave a pixel out. */
  const draw = (map, colour = signed(largest(map.values))) => {
    const image = new ImageData(map.columns, map.rows);
    for (const [n, value] of map.values.entries()) {
      const shade = colour(value, n);
      if (!shade) continue;
      image.data.set(shade, 4 * n);
      image.data[4 * n + 3] = 255;
    }
    if (canvas.width !== map.columns || canvas.height !== map.rows) {
      Object.assign(canvas, { width: map.columns, height: map.rows });
    }
    canvas.getContext("2d").putImageData(image, 0, 0);
  };
  /** Frames a block of pixels; with no arguments, none. */
  const outline = (row, column, height = 1, width = height) => {
    const across = (pixels) => `${(100 * pixels) / canvas.width}%`;
    const down = (pixels) => `${(100 * pixels) / canvas.height}%`;
    box.hidden = !(row < canvas.height && column < canvas.width);
    Object.assign(box.style, { left: across(column), top: down(row) });
    Object.assign(box.style, { width: across(width), height: down(height) });
  };
  return Object.assign(group("map", canvas, box), { canvas, draw, outline });
}

/** A titled map. `.view` draws it. */
export function mapPanel(title) {
  const view = mapView(title);
  return Object.assign(panel(title, view), { view });
}

/**
 * Lets a mouse, a finger or the keyboard point at a map's pixels, and calls
 * `pointed({ row, column, pressed, began, key })`. Space presses, and Shift drags.
 */
export function pointable(view, label, pointed, { stride = 1, from } = {}) {
  const { canvas } = view;
  let last;
  let wasPressed = false;

  function report(row, column, pressed, key) {
    last = [clamp(row, 0, canvas.height - 1), clamp(column, 0, canvas.width - 1)];
    pointed({ row: last[0], column: last[1], pressed, began: pressed && !wasPressed, key });
    wasPressed = pressed;
  }

  function follow(event) {
    const box = canvas.getBoundingClientRect();
    const row = Math.floor((canvas.height * (event.clientY - box.top)) / box.height);
    const column = Math.floor((canvas.width * (event.clientX - box.left)) / box.width);
    report(row, column, view.hasPointerCapture(event.pointerId), false);
  }

  function press(event) {
    if (event.button !== 0) return; // a right click asks for the menu
    view.setPointerCapture(event.pointerId); // until it is let go
    wasPressed = false;
    follow(event);
  }

  function type(event) {
    const [row, column] = from?.() ?? last ?? [canvas.height >> 1, canvas.width >> 1];
    const step = arrow(event);
    if (step) {
      if (event.shiftKey && !wasPressed) report(row, column, true, true);
      report(row + stride * step[0], column + stride * step[1], event.shiftKey, true);
    } else if (event.key === " " || event.key === "Enter") {
      event.preventDefault();
      wasPressed = false;
      report(row, column, true, true);
    }
  }

  const handlers = { onpointerdown: press, onpointermove: follow, onkeydown: type };
  fill(view, { tabindex: 0, role: "application", "aria-label": label, ...handlers });
}
