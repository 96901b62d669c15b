// The sliding window and the duck's net, forward only. A map is { rows, columns, values }.
import { range } from "./dom.js";

function build(rows, columns, valueAt) {
  const values = new Float64Array(rows * columns);
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++) values[i * columns + j] = valueAt(i, j);
  }
  return { rows, columns, values };
}

/** A pixel, or zero beyond the border. */
export const at = (map, i, j) =>
  i < 0 || j < 0 || i >= map.rows || j >= map.columns ? 0 : map.values[i * map.columns + j];

export const pad = (map, by) =>
  build(map.rows + 2 * by, map.columns + 2 * by, (i, j) => at(map, i - by, j - by));

/** The nth run of `size` values. */
export const part = (values, n, size) => values.subarray(n * size, (n + 1) * size);

export function correlate(map, kernel, stride = 1, padding = 0) {
  const side = (size) => Math.floor((size + 2 * padding - 3) / stride) + 1;
  return build(side(map.rows), side(map.columns), (i, j) => {
    let sum = 0;
    for (let u = 0; u < 3; u++) {
      for (let v = 0; v < 3; v++) {
        sum += at(map, i * stride - padding + u, j * stride - padding + v) * kernel[3 * u + v];
      }
    }
    return sum;
  });
}

export const pool = (map) =>
  build(map.rows >> 1, map.columns >> 1, (i, j) =>
    Math.max(...range(4).map((n) => at(map, 2 * i + (n >> 1), 2 * j + (n & 1)))),
  );

function layer(maps, kernelOf, biases, floor = 0) {
  return Array.from(biases, (bias, output) => {
    const terms = maps.map((map, input) => correlate(map, kernelOf(input, output), 1, 1));
    return build(maps[0].rows, maps[0].columns, (i, j) => {
      const sum = terms.reduce((total, term) => total + at(term, i, j), bias);
      return Math.max(floor, sum);
    });
  });
}

/** Eight hidden maps and the output. The weights lie as in duck/backprop.py's `layers`. */
export function duckNet(picture, weights) {
  let used = 0;
  let maps = [picture];
  return [4, 4, 1].flatMap((width) => {
    const kernels = weights.subarray(used, used + 9 * maps.length * width);
    used += kernels.length + width;
    const kernelOf = (input, output) => part(kernels, input * width + output, 9);
    maps = layer(maps, kernelOf, weights.subarray(used - width, used), width > 1 ? 0 : -Infinity);
    return maps;
  });
}
