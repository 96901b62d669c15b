// The net that marks a shape: change anything, and train it.
import { chart, countAxis, logAxis } from "./chart.js";
import { button, choice, labelledNumber, stepSizeSlider, toggle } from "./controls.js";
import { announcement, group } from "./dom.js";
import { blownUp, MarkingRun, USUAL_NET } from "./duck.js";
import { clearButton, netViews } from "./marks.js";
import { whole } from "./numbers.js";
import { outcomeGrid } from "./outcomes.js";
import { easel, photographButton, saveButtons, undoButtons } from "./painting.js";
import { nextGhost, player } from "./player.js";

const MARKER = "white, and marks it";
const BRUSHES = { [MARKER]: 1, white: 1, grey: 0.5, black: 0 };
const fate = (outcome) => (outcome === "dead" ? "died" : outcome);

/** How a run has ended, beside the grid's `cell` for the same run, if there is one. */
function ending(run, cell, over) {
  const fragile = cell?.fragile ? " Rounding alone may decide its fate." : "";
  if (!run.target.some(Boolean)) return "The mask is empty, so there is nothing to learn.";
  if (!over) return (cell ? `In the grid, this run ${fate(cell.outcome)}.` : "") + fragile;
  const layer = run.outcome === "dead" ? `: no map of layer ${run.deadLayer} is left` : "";
  const ours = `It ${fate(run.outcome)}${layer}.`;
  if (!cell || cell.outcome === run.outcome) return ours + fragile;
  const cause = cell.fragile ? "rounding alone decides its fate" : "the two round differently";
  return `It ${fate(run.outcome)}, but in the grid it ${fate(cell.outcome)}: ${cause}.`;
}

export function marking({ starts, runs, marks, usual, steps, rules, program, ...scene }) {
  const restart = () => transport.restart();
  const brush = choice("Brush", Object.keys(BRUSHES), () => {});
  const picture = easel("picture", scene.picture, (pixels) => {
    picture.paint(pixels, () => BRUSHES[brush.read()]);
    if (brush.read() === MARKER) mask.paint(pixels, () => 1);
    restart();
  });
  let erasing;
  const mask = easel("mask", scene.mask, (pixels, first) => {
    if (first !== undefined) erasing = first > rules.threshold;
    mask.paint(pixels, () => (erasing ? 0 : 1));
    restart();
  });
  const stepSize = stepSizeSlider(usual, [0.005, 2], restart);
  const start = labelledNumber("Start", { value: 0, low: 0, high: 1e9, integer: true }, restart);
  const relu = toggle("ReLU", restart, true);
  const layers = choice("Layers", [1, 2, 3, 4, 5], restart, USUAL_NET.layers - 1);
  const maps = choice("Maps", [1, 2, 3, 4, 5, 6, 7, 8], restart, USUAL_NET.maps - 1);
  const momentum = labelledNumber("Momentum", { value: 0, low: 0, high: 0.999 }, restart);
  const settings = { step: stepSize, start, relu, layers, maps, momentum, picture, mask };
  const views = netViews();
  const [losses, rights] = [chart("loss (grey: last run)"), chart("pixels right")];
  const [verdict, note] = [announcement("status verdict-line"), announcement("hint")];
  const grid = outcomeGrid(runs, marks, (picked) => {
    const wanted = { ...USUAL_NET, step: picked.step_size, start: picked.start };
    for (const [name, value] of Object.entries(wanted)) settings[name].load(String(value));
    restart();
    transport.play();
  });
  let run;
  let ghost;
  let cell;

  function begin() {
    ghost = nextGhost(ghost, run, run && blownUp(run, rules));
    const usualNet = layers.read() === USUAL_NET.layers && maps.read() === USUAL_NET.maps;
    const chosen = {
      layers: layers.read(),
      maps: maps.read(),
      relu: relu.read(),
      start: (usualNet && starts[start.read()]) || start.read(),
      stepSize: stepSize.read(),
      momentum: momentum.read(),
    };
    run = new MarkingRun(picture.read(), mask.read(), chosen, rules);
    const usualScene = picture.untouched() && mask.untouched();
    const asInGrid = usualNet && usualScene && chosen.relu && !chosen.momentum;
    const same = (other) => other.step_size === chosen.stepSize && other.start === start.read();
    cell = asInGrid ? runs.find(same) : undefined;
    grid.mark(cell);
    grid.classList.toggle("aside", !asInGrid);
    views.lay(run);
  }

  function draw() {
    views.draw(run);
    losses.draw(logAxis(-4, 1), steps, { measured: run.losses, ghost: ghost?.losses });
    const pixels = countAxis(run.target.length);
    rights.draw(pixels, steps, { measured: run.rights, ghost: ghost?.rights });
    const parameters = run.trained.reduce((sum, { values }) => sum + values.length, 0);
    const other = `${whole(parameters)} parameters; not a run of the grid.`;
    const over = run.steps >= steps || blownUp(run, rules);
    const said = ending(run, run.steps > steps ? undefined : cell, over);
    const text = grid.classList.contains("aside") ? `${said} ${other}` : said;
    if (verdict.textContent !== text) verdict.textContent = text; // or it is spoken again
  }

  function maskLightParts() {
    const { values } = picture.read();
    const mean = values.reduce((sum, value) => sum + value) / values.length;
    mask.paint(null, (pixel) => (values[pixel] > mean ? 1 : 0));
    note.textContent =
      "The mask is now the photograph’s lighter parts. Paint on it to change that.";
    restart();
  }

  function clearMask() {
    mask.dispatchEvent(new Event("stroke"));
    mask.paint(null, () => 0);
    restart();
  }

  const transport = player({
    run: () => run,
    begin,
    draw,
    isOver: () => blownUp(run, rules),
    isDone: () => run.steps % steps === 0,
  });
  transport.append(start, stepSize);
  const photograph = photographButton(picture, maskLightParts, note);
  const tools = group(
    "bar",
    brush,
    clearButton(picture, mask, scene, restart),
    button("Clear mask", clearMask),
    ...undoButtons([picture, mask], restart),
    photograph,
    ...saveButtons({ picture, mask }, program, note),
  );
  const panels = group("panels", picture, mask, views.hidden, views.output);
  return {
    parts: [
      group("pinned", transport, panels, group("lines", views.status, verdict)),
      grid,
      group("bar", relu, layers, maps, momentum),
      group("panels charts", losses, rights),
      tools,
      note,
    ],
    tools,
    settings,
    restart,
    play: transport.play,
  };
}
