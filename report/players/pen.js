// From pen strokes to an image like the data set's. This file knows nothing of the page.
// A stroke is a list of [x, y] on a square pad.

export const PAD = 64; // its side
const FINE = 4; // the digits were bitmaps of 32×32, whose inked pixels were counted in 4×4 blocks
// As shares of the side, read off the digits: the pen's radius, and the widest that it wanders.
const RADIUS = 0.09;
const WIDEST = 0.5;

function distance([x, y], [x1, y1], [x2, y2]) {
  const [dx, dy] = [x2 - x1, y2 - y1];
  const along = Math.min(
    Math.max(((x - x1) * dx + (y - y1) * dy) / (dx * dx + dy * dy) || 0, 0),
    1,
  );
  return Math.hypot(x - x1 - along * dx, y - y1 - along * dy);
}

/** In the middle and of the full height, as every digit is. A wide one is squeezed. */
function normalised(strokes) {
  const [xs, ys] = [0, 1].map((axis) => strokes.flat().map((point) => point[axis]));
  const span = (values) => Math.max(...values) - Math.min(...values);
  const middle = (values) => (Math.max(...values) + Math.min(...values)) / 2;
  const down = (PAD * (1 - 2 * RADIUS)) / Math.max(span(ys), span(xs) / 2, 1);
  const across = Math.min(down, (PAD * WIDEST) / span(xs));
  const [x0, y0] = [middle(xs), middle(ys)];
  const move = ([x, y]) => [PAD / 2 + (x - x0) * across, PAD / 2 + (y - y0) * down];
  return strokes.map((stroke) => stroke.map(move));
}

/** For each of side × side pixels, the share that lies within `radius` of a stroke. */
export function inked(strokes, side, radius) {
  const fine = side * FINE;
  const covered = new Uint8Array(fine * fine);
  const cell = PAD / fine;
  const near = (a, b) => [
    Math.max(0, Math.floor((Math.min(a, b) - radius) / cell)),
    Math.min(fine - 1, Math.ceil((Math.max(a, b) + radius) / cell)),
  ];
  for (const [from, to] of strokes.flatMap((s) =>
    s.map((point, n) => [s[n - 1] ?? point, point]),
  )) {
    const [[left, right], [top, bottom]] = [0, 1].map((axis) => near(from[axis], to[axis]));
    for (let i = top; i <= bottom; i++) {
      for (let j = left; j <= right; j++) {
        if (distance([(j + 0.5) * cell, (i + 0.5) * cell], from, to) <= radius) {
          covered[i * fine + j] = 1;
        }
      }
    }
  }
  const values = new Float64Array(side * side);
  for (const [n, ink] of covered.entries()) {
    const [row, column] = [n / fine, n % fine].map((place) => Math.floor(place / FINE));
    values[row * side + column] += ink / FINE ** 2;
  }
  return values;
}

/** Other images than the digits were only scaled to their side. */
export const prepared = (strokes, side, digits) =>
  digits ? inked(normalised(strokes), side, RADIUS * PAD) : inked(strokes, side, PAD / 20);
