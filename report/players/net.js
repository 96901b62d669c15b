// A sequence of layers, and gradient descent on it. This file knows nothing of the page.
import { newLayer } from "./layers.js";

/** `weights` has torch's names, such as "0.bias". The net trains a copy of them. */
export function newNet(shape, outline, weights = {}) {
  const layers = [];
  for (const [number, described] of outline.entries()) {
    const own = Object.entries(weights)
      .filter(([name]) => name.startsWith(`${number}.`))
      .map(([name, values]) => [name.split(".")[1], Float64Array.from(values)]);
    layers.push(newLayer(layers.at(-1)?.shape ?? shape, described, Object.fromEntries(own)));
  }
  return layers;
}

export const convolution = (filters, padding, stride = 1) => ({
  kind: "Conv2d",
  options: { out_channels: filters, kernel_size: 3, padding, stride },
});

export function forward(net, input) {
  let x = Float64Array.from(input);
  for (const layer of net) {
    layer.forward(x);
    x = layer.output;
  }
  return x;
}

function backward(net, input, outputGradient) {
  let g = outputGradient;
  for (let n = net.length - 1; n >= 0; n--) g = net[n].backward(net[n - 1]?.output ?? input, g);
}

/** The pixels of the input that can move one pixel of a layer's maps. */
export function receptiveField(net, number, place) {
  let pixels = [place];
  for (const { pixelsAt } of net.slice(0, number + 1).reverse()) {
    if (pixelsAt) pixels = [...new Set(pixels.flatMap((pixel) => pixelsAt(pixel)))];
  }
  return pixels;
}

/** Training on the mean squared error. The net always holds the maps of its present weights. */
export class Descent {
  constructor(net, input, target, { stepSize, momentum = 0 }) {
    Object.assign(this, { net, input: Float64Array.from(input), target, stepSize, momentum });
    this.losses = []; // before each step, and after the last
    this.g = new Float64Array(target.length);
    this.trained = net.flatMap(({ weights, gradients }) =>
      Object.entries(weights).map(([name, values]) => ({
        values,
        gradient: gradients[name],
        velocity: new Float64Array(values.length),
      })),
    );
    this.measure();
  }

  get steps() {
    return this.losses.length - 1;
  }

  get loss() {
    return this.losses.at(-1);
  }

  /** The first three moves: forward, loss and backward. */
  measure() {
    const { net, input, target, g } = this;
    this.output = forward(net, input);
    let loss = 0;
    for (let n = 0; n < g.length; n++) {
      const error = this.output[n] - target[n];
      loss += error * error;
      g[n] = (2 * error) / g.length;
    }
    this.losses.push(loss / g.length);
    backward(net, input, g);
  }

  /** The fourth move, with momentum as torch has it. */
  step() {
    for (const { values, gradient, velocity } of this.trained) {
      for (let n = 0; n < values.length; n++) {
        velocity[n] = this.momentum * velocity[n] + gradient[n];
        values[n] -= this.stepSize * velocity[n];
      }
    }
    this.measure();
  }
}
