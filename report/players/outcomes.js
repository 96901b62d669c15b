// The pipeline's grid of runs: a button for each, all in one tab stop.
import { button } from "./controls.js";
import { arrow, element, fill, group } from "./dom.js";
import { clamp } from "./numbers.js";

export const nameOf = (run) => `start ${run.start} at step size ${run.step_size}`;

export function outcomeGrid(runs, marks, pick) {
  const sizes = [...new Set(runs.map((run) => run.step_size))];
  const rows = sizes.map((size) => runs.filter((run) => run.step_size === size));
  const cells = rows.map((row, i) =>
    row.map((run, j) => {
      const { background, sign, colour } = marks[run.outcome];
      const cell = button(sign, () => pick(run));
      Object.assign(cell.style, { backgroundColor: background, color: colour });
      const title = `${nameOf(run)}: ${run.outcome}${run.fragile ? ", but rounding may decide" : ""}`;
      const onkeydown = (event) => {
        const step = arrow(event);
        const next = step && cells[clamp(i + step[0], 0, rows.length - 1)];
        next?.[clamp(j + step[1], 0, next.length - 1)].focus();
      };
      cell.classList.toggle("fragile", run.fragile);
      return fill(cell, { title, "aria-label": title, onkeydown });
    }),
  );
  const lines = sizes.flatMap((size, i) => [element("span", {}, size), ...cells[i]]);
  const grid = fill(group("outcomes", ...lines), { style: `--starts: ${rows[0].length}` });

  /** Frames the run that is on show, if it is one of these. */
  const mark = (shown) => {
    for (const [n, cell] of cells.flat().entries()) {
      const tabindex = runs[n] === (shown ?? runs[0]) ? 0 : -1;
      fill(cell, { "aria-pressed": runs[n] === shown, tabindex });
    }
  };
  const signs = Object.entries(marks).map(([outcome, { sign }]) => `${sign} ${outcome}`);
  const corner = runs.some((run) => run.fragile) ? "; pink: rounding may decide" : "";
  const key = `Pick a step size (down) and start (across). ${signs.join(", ")}${corner}.`;
  return Object.assign(group("grid", grid, group("hint", key)), { mark });
}
