// The two runs of the duck chapter, as convbook/duck has them. This file knows nothing of the page.
// A map is { rows, columns, values }. `rules` holds the pipeline's thresholds.
import { convolution, Descent, forward, newNet } from "./net.js";

const shapeOf = (map) => [1, map.rows, map.columns];
const oneKernel = (picture, kernel) =>
  newNet(shapeOf(picture), [convolution(1, 0)], { "0.weight": kernel });

/** The picture's map under a kernel, without padding. */
export const correlate = (picture, kernel) => forward(oneKernel(picture, kernel), picture.values);

export const kernelRun = (picture, goal, start, stepSize) =>
  new Descent(oneKernel(picture, start), picture.values, correlate(picture, goal), { stepSize });

/** A run towards an enormous kernel starts with an enormous loss, which must then grow. */
export const blownUp = (run, rules) => !(run.loss < Math.max(rules.blown_up, 100 * run.losses[0]));

export const USUAL_NET = { layers: 3, maps: 4, relu: true, momentum: 0 }; // that of the grid

/** Numbers from −1 to 1 that follow from a seed. The constants are those of Mulberry32. */
function uniform(seed) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let t = Math.imul(state ^ (state >>> 15), state | 1);
    t ^= t + Math.imul(t ^ (t >>> 7), t | 61);
    return ((t ^ (t >>> 14)) >>> 0) / 2 ** 31 - 1;
  };
}

/** Each layer's weights and then its biases, within 1/√(inputs of a unit), as torch starts them. */
function randomStart(widths, seed) {
  const draw = uniform(seed);
  return widths.slice(1).flatMap((filters, n) => {
    const inputs = 9 * widths[n];
    return Array.from({ length: (inputs + 1) * filters }, () => draw() / Math.sqrt(inputs));
  });
}

export class MarkingRun extends Descent {
  /** `start` is a seed, or the weights themselves. */
  constructor(picture, mask, { layers, maps, relu, start, ...optimiser }, rules) {
    const widths = [1, ...Array(layers - 1).fill(maps), 1];
    const values = [...(start.length ? start : randomStart(widths, start))];
    const outline = [];
    const weights = {};
    const ends = []; // of the hidden layers, as places in the net
    for (const [n, filters] of widths.slice(1).entries()) {
      weights[`${outline.length}.weight`] = values.splice(0, 9 * widths[n] * filters);
      weights[`${outline.length}.bias`] = values.splice(0, filters);
      outline.push(convolution(filters, 1));
      if (n === layers - 1) break;
      if (relu) outline.push({ kind: "ReLU" });
      ends.push(outline.length - 1);
    }
    super(newNet(shapeOf(picture), outline, weights), picture.values, mask.values, optimiser);
    this.rules = rules;
    this.hidden = ends.map((end) => this.net[end]);
    this.rights = [this.countRight()];
  }

  step() {
    super.step();
    this.rights.push(this.countRight());
  }

  isRight(pixel) {
    const { threshold } = this.rules;
    return this.output[pixel] > threshold === this.target[pixel] > threshold;
  }

  countRight() {
    let right = 0;
    for (let pixel = 0; pixel < this.target.length; pixel++) right += this.isRight(pixel) ? 1 : 0;
    return right;
  }

  /** Counted from 1; 0 if all are alive. */
  get deadLayer() {
    return this.hidden.findIndex(({ output }) => output.every((value) => value === 0)) + 1;
  }

  /** What the run would be called if it ended now. */
  get outcome() {
    if (blownUp(this, this.rules)) return "diverged";
    if (this.deadLayer) return "dead";
    const pixels = this.target.length;
    const marked = this.target.filter((value) => value > this.rules.threshold).length;
    const allowed = (1 - this.rules.learned_share) * Math.min(marked, pixels - marked);
    return pixels - this.rights.at(-1) <= allowed ? "learned" : "stalled";
  }
}
