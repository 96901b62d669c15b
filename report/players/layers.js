// torch's layers, by their names and options. This file knows nothing of the page.
// Values lie flat, as (channel, row, column). Every layer has a `shape`, and `forward(x)`, which
// fills its `output`. Those that are trained here also have `backward(x, g)`: from g, the gradient
// at their output, it fills `gradients` for their weights and returns the gradient at x.

const sizeOf = (shape) => shape.reduce((product, side) => product * side);
const pair = (value) => (Array.isArray(value) ? value : [value, value]);
const PADDING = -1; // in place of a pixel's index

/** Where the windows lie. `taps` has, for each spot in a window, the pixel under it at each place. */
function windowsOf([, rows, columns], options, given) {
  const { kernel_size, stride = 1, padding = 0, dilation = 1 } = options;
  const [size, step, gap] = [kernel_size, stride, dilation].map(pair);
  const reach = size.map((side, axis) => gap[axis] * (side - 1));
  const border = { same: reach.map((r) => r >> 1), valid: [0, 0] }[padding] ?? pair(padding);
  const count = (side, axis) =>
    Math.floor((side + 2 * border[axis] - reach[axis] - 1) / step[axis]) + 1;
  const sides = given?.slice(1) ?? [rows, columns].map(count);
  const pixelUnder = (tap, place) => {
    const i =
      Math.floor(place / sides[1]) * step[0] + Math.floor(tap / size[1]) * gap[0] - border[0];
    const j = (place % sides[1]) * step[1] + (tap % size[1]) * gap[1] - border[1];
    return i < 0 || j < 0 || i >= rows || j >= columns ? PADDING : i * columns + j;
  };
  const taps = Array.from({ length: sizeOf(size) }, (_, tap) =>
    new Int32Array(sizeOf(sides)).map((_, place) => pixelUnder(tap, place)),
  );
  const pixelsAt = (place) => taps.map((tap) => tap[place]).filter((pixel) => pixel !== PADDING);
  return { sides, taps, pixelsAt };
}

/** `count` views of equal length. */
function split(values, count) {
  const length = values.length / count;
  return Array.from({ length: count }, (_, n) => values.subarray(n * length, (n + 1) * length));
}

function gather(met, map, tap) {
  for (let n = 0; n < met.length; n++) met[n] = tap[n] === PADDING ? 0 : map[tap[n]];
}

function scatter(map, passed, tap) {
  for (let n = 0; n < passed.length; n++) if (tap[n] !== PADDING) map[tap[n]] += passed[n];
}

/** Adds rows[k] × scale(k) for every k. Taking four rows in a pass is twice as fast. */
function addRows(sum, rows, scale) {
  let k = 0;
  for (; k + 4 <= rows.length; k += 4) {
    const [a, b, c, d] = rows.slice(k, k + 4);
    const [p, q, r, s] = [scale(k), scale(k + 1), scale(k + 2), scale(k + 3)];
    for (let n = 0; n < sum.length; n++) sum[n] += p * a[n] + q * b[n] + (r * c[n] + s * d[n]);
  }
  for (; k < rows.length; k++) {
    const [a, p] = [rows[k], scale(k)];
    for (let n = 0; n < sum.length; n++) sum[n] += p * a[n];
  }
}

/** Two running sums, so that neither addition waits for the other. */
function dot(a, b) {
  let even = a.length % 2 ? a[0] * b[0] : 0;
  let odd = 0;
  for (let n = a.length % 2; n < a.length; n += 2) {
    even += a[n] * b[n];
    odd += a[n + 1] * b[n + 1];
  }
  return even + odd;
}

function convolution(input, { options, shape }, { weight, bias }) {
  const { sides, taps, pixelsAt } = windowsOf(input, options, shape);
  const { out_channels: filters, groups = 1 } = options;
  const places = sizeOf(sides);
  const output = new Float64Array(filters * places);
  const inputGradient = new Float64Array(sizeOf(input));
  const gradients = { weight: new Float64Array(weight.length), bias: new Float64Array(filters) };
  const [maps, kernels, blames] = [output, weight, gradients.weight].map((v) => split(v, filters));
  // For each weight of a filter, the pixel that it meets at each place.
  const met = split(new Float64Array(input[0] * taps.length * places), input[0] * taps.length);
  const [ones, passed] = [new Float64Array(places).fill(1), new Float64Array(places)];

  function forward(x) {
    const channels = split(x, input[0]);
    for (const [k, row] of met.entries()) {
      gather(row, channels[Math.floor(k / taps.length)], taps[k % taps.length]);
    }
    for (const [filter, kernel] of kernels.entries()) {
      const first = Math.floor(filter / (filters / groups)) * kernel.length;
      maps[filter].fill(bias?.[filter] ?? 0);
      addRows(maps[filter], met.slice(first, first + kernel.length), (k) => kernel[k]);
    }
  }

  // A weight is blamed for g times the pixel that it met, and that pixel for g times the weight.
  // The nets that train here have one group.
  function backward(_, g) {
    const slopes = split(g, filters);
    const channels = split(inputGradient.fill(0), input[0]);
    for (const [filter, slope] of slopes.entries()) gradients.bias[filter] = dot(slope, ones);
    for (const [k, row] of met.entries()) {
      for (const [filter, slope] of slopes.entries()) blames[filter][k] = dot(slope, row);
      addRows(passed.fill(0), slopes, (filter) => kernels[filter][k]);
      scatter(channels[Math.floor(k / taps.length)], passed, taps[k % taps.length]);
    }
    return inputGradient;
  }

  return { shape: [filters, ...sides], output, forward, backward, gradients, pixelsAt };
}

const pooling =
  (reduce) =>
  (input, { options, shape }) => {
    const { sides, taps, pixelsAt } = windowsOf(input, options, shape);
    const [pixels, places] = [input[1] * input[2], sizeOf(sides)];
    const layer = unitByUnit([input[0], ...sides], (x, n) => {
      const first = Math.floor(n / places) * pixels;
      const met = pixelsAt(n % places).map((pixel) => x[first + pixel]);
      return reduce(met, taps.length);
    });
    return { ...layer, pixelsAt };
  };
const largest = pooling((values) => Math.max(...values));
const mean = pooling((values, area) => values.reduce((sum, value) => sum + value) / area);

/** Pooling to a given size, which is plain pooling wherever that size divides the input's. */
const adaptive =
  (pool) =>
  (input, { shape }) => {
    const size = [1, 2].map((axis) => Math.floor(input[axis] / shape[axis]));
    return pool(input, { options: { kernel_size: size, stride: size }, shape });
  };

function unitByUnit(shape, valueAt) {
  const output = new Float64Array(sizeOf(shape));
  const forward = (x) => {
    for (let n = 0; n < output.length; n++) output[n] = valueAt(x, n);
  };
  return { shape, output, forward };
}

function relu(shape) {
  const output = new Float64Array(sizeOf(shape));
  const passed = new Float64Array(output.length);
  const forward = (x) => {
    for (let n = 0; n < x.length; n++) output[n] = Math.max(x[n], 0);
  };
  const backward = (x, g) => {
    for (let n = 0; n < x.length; n++) passed[n] = x[n] > 0 ? g[n] : 0;
    return passed;
  };
  return { shape, output, forward, backward };
}

function batchNorm(shape, { options }, { weight, bias, running_mean, running_var }) {
  const each = sizeOf(shape) / shape[0];
  return unitByUnit(shape, (x, n) => {
    const c = Math.floor(n / each);
    const spread = Math.sqrt(running_var?.[c] + (options.eps ?? 1e-5));
    return ((x[n] - running_mean?.[c]) / spread) * (weight?.[c] ?? 1) + (bias?.[c] ?? 0);
  });
}

const linear = (_, { shape }, { weight, bias }) =>
  unitByUnit(shape, (x, unit) =>
    x.reduce((sum, value, n) => sum + value * weight[unit * x.length + n], bias?.[unit] ?? 0),
  );

const each =
  (change) =>
  (_, { options, shape }) =>
    unitByUnit(shape, (x, n) => change(x[n], options));
const unchanged = each((value) => value); // as dropout is, outside training
const sigmoid = (value) => 1 / (1 + Math.exp(-value));

const KINDS = {
  Conv2d: convolution,
  ReLU: relu,
  Linear: linear,
  MaxPool2d: largest,
  AvgPool2d: mean,
  AdaptiveMaxPool2d: adaptive(largest),
  AdaptiveAvgPool2d: adaptive(mean),
  BatchNorm1d: batchNorm,
  BatchNorm2d: batchNorm,
  LeakyReLU: each((value, { negative_slope = 0.01 }) => (value > 0 ? 1 : negative_slope) * value),
  ELU: each((value, { alpha = 1 }) => (value > 0 ? value : alpha * Math.expm1(value))),
  SiLU: each((value) => value * sigmoid(value)),
  Sigmoid: each(sigmoid),
  Tanh: each(Math.tanh),
  Flatten: unchanged,
  Identity: unchanged,
  Dropout: unchanged,
  Dropout2d: unchanged,
};

/** The first kind of layer that is not written out here, if there is one. */
export const lacking = (outline) => outline.find(({ kind }) => !Object.hasOwn(KINDS, kind))?.kind;

/** A layer for inputs of a shape, from its { kind, options }, as cnn/outline.py describes it. */
export const newLayer = (input, described, weights) => ({
  ...KINDS[described.kind](input, described, weights),
  weights,
});
