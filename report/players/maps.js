// Draws maps and 3×3 grids in the colours of the static figures.
import { clamp, data, element, group, range, short } from "./dom.js";

export const palette = data("palette");
export const channels = (hex) => [1, 3, 5].map((n) => Number.parseInt(hex.slice(n, n + 2), 16));
const stops = palette.SIGNED.map(channels);

export const largest = (values) => values.reduce((top, x) => Math.max(top, Math.abs(x)), 0);

export const grey = (value) => Array(3).fill(255 * clamp(value, 0, 1));
export const ink = (value) => grey(1 - value);
export const signed = (limit) => (value) => {
  const place = ((clamp(value / (limit || 1) || 0, -1, 1) + 1) / 2) * (stops.length - 1);
  const low = Math.min(Math.floor(place), stops.length - 2);
  return stops[low].map((start, n) => start + (stops[low + 1][n] - start) * (place - low));
};

export const panel = (title, content) => group("panel", element("span", {}, title), content);

export function mapView(name) {
  const canvas = element("canvas", { role: "img", "aria-label": name });
  const box = group("outline");
  box.hidden = true;
  const view = group("map", canvas, box);
  view.draw = (map, colour = signed(largest(map.values))) => {
    Object.assign(canvas, { width: map.columns, height: map.rows });
    const image = new ImageData(map.columns, map.rows);
    for (const [n, value] of map.values.entries())
      image.data.set([...colour(value, n), 255], 4 * n);
    canvas.getContext("2d").putImageData(image, 0, 0);
  };
  view.outline = (row, column, side) => {
    const [across, down] = [canvas.width, canvas.height].map(
      (size) => (n) => `${(100 * n) / size}%`,
    );
    box.hidden = row >= canvas.height || column >= canvas.width;
    const place = { left: across(column), top: down(row), width: across(side), height: down(side) };
    Object.assign(box.style, place);
  };
  return view;
}

/** A titled map. `.view` draws it. */
export function mapPanel(title) {
  const view = mapView(title);
  return Object.assign(panel(title, view), { view });
}

export function tint(cell, value, limit) {
  cell.style.background = `rgb(${signed(limit)(value)})`;
  cell.style.color = Math.abs(value) > 0.55 * limit ? "white" : palette.INK;
}

export function ninePanel(title, decimals) {
  const cells = range(9).map(() => element("span"));
  const draw = (values, limit) => {
    for (const [n, cell] of cells.entries()) {
      cell.textContent = short(values[n], Math.abs(values[n]) < 10 ? decimals : 0);
      tint(cell, values[n], limit);
    }
  };
  return Object.assign(panel(title, group("nine", ...cells)), { draw });
}
