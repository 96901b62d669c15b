// The three-layer net: replays recorded weights, and recomputes the maps from them.
import { chart, countAxis, logAxis } from "./chart.js";
import { arrow, button, choice, clamp, element, fill, group, loss, range, whole } from "./dom.js";
import { duckNet, part } from "./forward.js";
import { channels, grey, largest, mapPanel, palette } from "./maps.js";
import { player } from "./player.js";

const name = (run) => `start ${run.start} at step size ${run.step_size}`;

function fate(run) {
  if (run.outcome === "dead") return `dead: layer ${run.dead_layer}, from step ${run.dead_step}`;
  return run.outcome === "diverged" ? `diverged at step ${run.steps_run + 1}` : run.outcome;
}

/** A button for each run, in one tab stop. */
function outcomeGrid(rows, marks, pick) {
  const cells = rows.map((row, i) =>
    row.map((run, j) => {
      const { background, sign, colour } = marks[run.outcome];
      const cell = button(sign, () => pick(run));
      Object.assign(cell.style, { background, color: colour });
      const title = `${name(run)}: ${fate(run)}`;
      const onkeydown = (event) => {
        const step = arrow(event);
        const next = step && cells[clamp(i + step[0], 0, rows.length - 1)];
        next?.[clamp(j + step[1], 0, next.length - 1)].focus();
      };
      const kind = run.frames ? "recorded" : "";
      return fill(cell, { class: kind, title, "aria-label": title, onkeydown });
    }),
  );
  const lines = rows.flatMap((row, i) => [
    element("span", {}, row[0].step_size),
    group("row", ...cells[i]),
  ]);
  const mark = (playing) => {
    const runs = rows.flat();
    for (const [n, cell] of cells.flat().entries()) {
      fill(cell, { "aria-pressed": runs[n] === playing, tabindex: runs[n] === playing ? 0 : -1 });
    }
  };
  return Object.assign(group("outcomes", ...lines), { mark });
}

export function marking({ picture, mask, runs, marks }) {
  const [input, target, output, errors] = ["input", "target", "output", "wrong pixels"].map(
    mapPanel,
  );
  const hidden = range(8).map((n) => mapPanel(`layer ${(n >> 2) + 1}, map ${(n % 4) + 1}`));
  const [status, playing] = [group("status"), fill(group("status"), { "aria-live": "polite" })];
  const lastStep = Math.max(1, ...runs.map((run) => run.steps_run));
  const losses = chart("loss", logAxis(-3, 2), lastStep);
  const rights = chart("pixels right", countAxis(mask.length), lastStep);
  const sizes = [...new Set(runs.map((run) => run.step_size))];
  const rows = sizes.map((size) => runs.filter((run) => run.step_size === size));
  const recorded = (row) => row.filter((run) => run.frames);
  const chosenRow = () => rows[stepSize.menu.selectedIndex];
  const stepSize = choice("Step size", sizes, () =>
    load(chosenRow().find((other) => other.start === run.start) ?? chosenRow()[0]),
  );
  const start = choice("Start", [], () => load(recorded(chosenRow())[start.menu.selectedIndex]));
  const grid = outcomeGrid(rows, marks, (picked) => {
    load(picked);
    transport.play();
  });
  let run;

  const transport = player((frame) => {
    const { step, weights, right } = run.frames;
    const maps = duckNet(picture, part(weights, frame, weights.length / step.length));
    for (const [n, panel] of hidden.entries()) {
      panel.view.draw(maps[n]);
      panel.classList.toggle("dead", largest(maps[n].values) === 0);
    }
    output.view.draw(maps[8], grey);
    errors.view.draw(maps[8], (value, n) =>
      value > 0.5 === mask[n] > 0.5 ? grey(0.75 + mask[n] / 4) : channels(palette.RED),
    );
    losses.draw(step, run.frames.loss, frame);
    rights.draw(step, right, frame);
    const count = `${whole(right[frame])} of ${whole(mask.length)} pixels right`;
    status.textContent = `Step ${whole(step[frame])}: loss ${loss(run.frames.loss[frame])}, ${count}`;
    return `Step ${whole(step[frame])}`;
  });

  // Every outcome at a step size has a recorded run, so the stand-in ends the same way.
  function load(wanted) {
    stepSize.menu.selectedIndex = sizes.indexOf(wanted.step_size);
    const choices = recorded(chosenRow());
    const distance = (other) => Math.abs(other.start - wanted.start);
    const alike = choices.filter((other) => other.outcome === wanted.outcome);
    run = alike.reduce((best, other) => (distance(other) < distance(best) ? other : best));
    start.menu.replaceChildren(...choices.map((other) => new Option(other.start)));
    start.menu.selectedIndex = choices.indexOf(run);
    const standIn = `Start ${wanted.start} was not recorded; this is the nearest that ends alike. `;
    playing.textContent = `${run === wanted ? "" : standIn}Showing ${name(run)} (${fate(run)}).`;
    grid.mark(run);
    transport.load(run.frames.step.length);
  }

  input.view.draw(picture, grey);
  target.view.draw({ ...picture, values: mask }, grey);
  transport.prepend(stepSize, start);
  load(runs.find((candidate) => candidate.usual));
  const signs = Object.entries(marks).map(([outcome, { sign }]) => `${sign} ${outcome}`);
  const key = `Pick a run: step sizes go down and starts across. ${signs.join(", ")}. Recorded runs are underlined.`;
  return [
    transport,
    group("panels", input, ...hidden.slice(0, 4), output, target, ...hidden.slice(4), errors),
    status,
    group("panels charts", losses, rights),
    playing,
    grid,
    group("hint", key),
  ];
}
