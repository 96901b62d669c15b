// A curve against steps, drawn as far as the current frame.
import { clamp, fill, range, whole } from "./dom.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [380, 190, 56, 18, 26, 38];
const svg = (tag, ...rest) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), ...rest);
const label = (x, y, anchor, text) => svg("text", { x, y, "text-anchor": anchor }, text);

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

export function chart(title, axis, lastStep) {
  const x = (step) => LEFT + ((WIDTH - LEFT - RIGHT) * Math.log1p(step)) / Math.log1p(lastStep);
  const y = (value) => HEIGHT - BOTTOM - (HEIGHT - BOTTOM - TOP) * clamp(axis.share(value), 0, 1);
  const line = (x1, y1, x2, y2) => svg("line", { class: "grid", x1, y1, x2, y2 });
  const stepTicks = [0, ...range(7).map((n) => 10 ** (n + 1))].filter((step) => step <= lastStep);
  const [measured, predicted] = ["measured", "predicted"].map((n) => svg("path", { class: n }));
  const now = svg("circle", { r: 5 });
  const view = svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title },
    ...axis.ticks.flatMap((tick) => [
      line(LEFT, y(tick), WIDTH - RIGHT, y(tick)),
      label(LEFT - 8, y(tick) + 4, "end", axis.name(tick)),
    ]),
    ...stepTicks.flatMap((step) => [
      line(x(step), TOP, x(step), HEIGHT - BOTTOM),
      label(x(step), HEIGHT - BOTTOM + 16, "middle", whole(step)),
    ]),
    label(LEFT, 16, "start", title),
    label((WIDTH + LEFT) / 2, HEIGHT - 6, "middle", "step"),
    measured,
    predicted,
    now,
  );
  view.draw = (steps, values, frame, forecast = []) => {
    const trace = (path, curve) => {
      const points = Array.from(curve, (value, n) => `${x(steps[n])},${y(value)}`);
      path.setAttribute("d", points.length ? `M${points.join("L")}` : "");
    };
    trace(measured, values.subarray(0, frame + 1));
    trace(predicted, forecast);
    fill(now, { cx: x(steps[frame]), cy: y(values[frame]) });
  };
  return view;
}
