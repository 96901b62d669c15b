// Curves against steps. One that passes the axis's range leaves the chart.
import { fill } from "./dom.js";
import { clamp, range, whole } from "./numbers.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [340, 170, 52, 22, 24, 22];
const [ACROSS, DOWN] = [WIDTH - LEFT - RIGHT, HEIGHT - TOP - BOTTOM];
const svg = (tag, ...rest) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), ...rest);
const label = (x, y, anchor, text) => svg("text", { x, y, "text-anchor": anchor }, text);
const line = (x1, y1, x2, y2) => svg("line", { class: "grid", x1, y1, x2, y2 });

/** An axis from 10^low to 10^high. */
export function logAxis(low, high) {
  const every = Math.ceil((high - low) / 5);
  const powers = range(high - low + 1).map((n) => low + n);
  return {
    share: (value) => (Math.log10(value) - low) / (high - low),
    ticks: powers.filter((power) => power % every === 0).map((power) => Number(`1e${power}`)),
    name: (value) => (value < 1e-3 || value > 1e4 ? value.toExponential(0) : whole(value)),
  };
}

export const countAxis = (top) => ({
  share: (value) => value / top,
  ticks: range(5).map((n) => Math.round((top * n) / 4)),
  name: whole,
});

/** The steps at which a curve is drawn: all of the first few hundred, then ever fewer. */
function stepsUpTo(last) {
  const steps = [];
  for (let step = 0; step < last; step += 1 + (step >> 8)) steps.push(step);
  return [...steps, last];
}

/** `draw` takes the `measured` values, perhaps a `ghost`'s, and a `predicted(step)`. */
export function chart(title) {
  const grid = svg("g", {});
  const paths = Object.fromEntries(
    ["ghost", "measured", "predicted"].map((name) => [name, svg("path", { class: name })]),
  );
  const now = svg("circle", { r: 4 });
  const area = { x: LEFT - 5, y: TOP - 5, width: ACROSS + 10, height: DOWN + 10 };
  const viewBox = Object.values(area).join(" ");
  const clipped = svg("svg", { ...area, viewBox }, ...Object.values(paths), now);
  const view = svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title },
    grid,
    label(LEFT, 14, "start", title),
    clipped,
  );

  view.draw = (axis, planned, { measured, ghost = [], predicted }) => {
    const last = Math.max(planned, measured.length - 1);
    const x = (step) => LEFT + (ACROSS * Math.log1p(step)) / Math.log1p(last);
    const y = (value) => {
      const share = Number.isNaN(value) ? Number.POSITIVE_INFINITY : axis.share(value);
      return TOP + DOWN * (1 - clamp(share, -100, 100)); // far outside, but still a number
    };
    const trace = (name, steps, valueAt) => {
      const points = stepsUpTo(steps).map((n) => `${x(n).toFixed(1)},${y(valueAt(n)).toFixed(1)}`);
      paths[name].setAttribute("d", steps < 0 ? "" : `M${points.join("L")}`);
    };
    const stepTicks = [0, ...range(7).map((n) => 10 ** (n + 1))].filter((step) => step <= last);
    grid.replaceChildren(
      ...axis.ticks.flatMap((tick) => [
        line(LEFT, y(tick), LEFT + ACROSS, y(tick)),
        label(LEFT - 8, y(tick) + 4, "end", axis.name(tick)),
      ]),
      ...stepTicks.flatMap((step) => [
        line(x(step), TOP, x(step), TOP + DOWN),
        label(x(step), HEIGHT - 5, "middle", step ? whole(step) : "step 0"),
      ]),
    );
    trace("ghost", ghost.length - 1, (step) => ghost[step]);
    trace("measured", measured.length - 1, (step) => measured[step]);
    if (predicted) trace("predicted", last, predicted);
    fill(now, { cx: x(measured.length - 1), cy: y(measured.at(-1)) });
  };
  return view;
}
