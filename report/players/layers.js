// The forward pass of a sequence of torch's layers, outside training. It knows nothing of the page.
// A tensor is { shape, values }. A layer is { kind, options, shape }, as convbook/cnn/outline.py
// describes it. The build compares this with torch, and shows a still where they differ.

const pair = (value) => (Array.isArray(value) ? value : [value, value]);

/** The output, from a function of (channel, row, column). */
function fill(shape, valueAt) {
  const [channels, rows = 1, columns = 1] = shape;
  const values = new Float64Array(channels * rows * columns);
  for (let c = 0, n = 0; c < channels; c++) {
    for (let i = 0; i < rows; i++) {
      for (let j = 0; j < columns; j++) values[n++] = valueAt(c, i, j);
    }
  }
  return values;
}

/** A function that calls `meet(value, tap)` for each value under a window, padding aside. */
function windowOf(x, { kernel_size, stride = 1, padding = 0, dilation = 1 }) {
  const [, rows, columns] = x.shape;
  const [size, step, gap] = [kernel_size, stride, dilation].map(pair);
  const same = size.map((side, axis) => (gap[axis] * (side - 1)) >> 1);
  const border = { same, valid: [0, 0] }[padding] ?? pair(padding);
  const slide = (channel, i, j, meet) => {
    for (let u = 0; u < size[0]; u++) {
      const row = i * step[0] - border[0] + u * gap[0];
      if (row < 0 || row >= rows) continue;
      for (let v = 0; v < size[1]; v++) {
        const column = j * step[1] - border[1] + v * gap[1];
        if (column < 0 || column >= columns) continue;
        meet(x.values[(channel * rows + row) * columns + column], u * size[1] + v);
      }
    }
  };
  return { slide, area: size[0] * size[1] };
}

function convolution(x, { options, shape }, { weight, bias }) {
  const { slide, area } = windowOf(x, options);
  const groups = options.groups ?? 1;
  const inputs = x.shape[0] / groups;
  return fill(shape, (filter, i, j) => {
    const first = Math.floor(filter / (shape[0] / groups)) * inputs;
    let sum = bias?.[filter] ?? 0;
    for (let c = 0; c < inputs; c++) {
      const kernel = (filter * inputs + c) * area;
      slide(first + c, i, j, (value, tap) => {
        sum += value * weight[kernel + tap];
      });
    }
    return sum;
  });
}

const pooling =
  (reduce) =>
  (x, { options, shape }) => {
    const { slide, area } = windowOf(x, options);
    return fill(shape, (c, i, j) => {
      const met = [];
      slide(c, i, j, (value) => met.push(value));
      return reduce(met, area);
    });
  };

const mean = (values, count) => values.reduce((sum, value) => sum + value) / count;

/** Pooling to a given size, which is plain pooling wherever that size divides the input's. */
const adaptive =
  (pool) =>
  (x, { shape }) => {
    const size = [1, 2].map((axis) => Math.floor(x.shape[axis] / shape[axis]));
    return pool(x, { options: { kernel_size: size, stride: size }, shape });
  };

function batchNorm(x, { options }, { weight, bias, running_mean, running_var }) {
  const each = x.values.length / x.shape[0];
  return x.values.map((value, n) => {
    const c = Math.floor(n / each);
    const spread = Math.sqrt(running_var?.[c] + (options.eps ?? 1e-5));
    return ((value - running_mean?.[c]) / spread) * (weight?.[c] ?? 1) + (bias?.[c] ?? 0);
  });
}

const linear = (x, { shape }, { weight, bias }) =>
  fill(shape, (unit) => {
    const row = unit * x.values.length;
    return x.values.reduce((sum, value, n) => sum + value * weight[row + n], bias?.[unit] ?? 0);
  });

const each =
  (change) =>
  (x, { options }) =>
    x.values.map((value) => change(value, options));
const unchanged = (x) => x.values;
const sigmoid = (value) => 1 / (1 + Math.exp(-value));
const largest = pooling((values) => Math.max(...values));

const KINDS = {
  Conv2d: convolution,
  Linear: linear,
  MaxPool2d: largest,
  AvgPool2d: pooling(mean),
  AdaptiveMaxPool2d: adaptive(largest),
  AdaptiveAvgPool2d: adaptive(pooling(mean)),
  BatchNorm1d: batchNorm,
  BatchNorm2d: batchNorm,
  ReLU: each((value) => Math.max(value, 0)),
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
export const lacking = (layers) => layers.find(({ kind }) => !Object.hasOwn(KINDS, kind))?.kind;

/** Every layer's output for the nth image of a figure's data. Weights have torch's names. */
export function forward({ layers, weights, pixels, shape }, n) {
  const size = shape.reduce((product, side) => product * side);
  let x = { shape, values: Float64Array.from(pixels.subarray(n * size, (n + 1) * size)) };
  const input = x;
  const outputs = layers.map((layer, number) => {
    const names = ["weight", "bias", "running_mean", "running_var"];
    const own = Object.fromEntries(names.map((name) => [name, weights[`${number}.${name}`]]));
    x = { shape: layer.shape, values: KINDS[layer.kind](x, layer, own) };
    return x;
  });
  return { input, outputs };
}
