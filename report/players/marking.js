// The net that marks a shape: change anything, and train it.
import { chart, countAxis, logAxis } from "./chart.js";
import { button, choice, labelledNumber, stepSizeSlider, toggle } from "./controls.js";
import { announcement, group } from "./dom.js";
import { blownUp, MarkingRun } from "./duck.js";
import { background, netViews } from "./marks.js";
import { whole } from "./numbers.js";
import { outcomeGrid } from "./outcomes.js";
import { easel, photographButton, saveButtons } from "./painting.js";
import { player } from "./player.js";

const MARKER = "white, and marks it";
const BRUSHES = { [MARKER]: 1, white: 1, grey: 0.5, black: 0 };
const [LAYERS, MAPS] = [3, 4]; // the pipeline's

/** How a run has ended, beside the pipeline's `cell` for the same run, if there is one. */
function ending(run, cell, steps, over) {
  const fragile = cell?.fragile ? " Rounding alone may decide its fate." : "";
  if (!over) return (cell ? `In the pipeline, this run ${fate(cell.outcome)}.` : "") + fragile;
  const layer = run.outcome === "dead" ? `: no map of layer ${run.deadLayer} is left` : "";
  const ours = `It ${fate(run.outcome)}${layer}.`;
  if (!cell || run.steps > steps || cell.outcome === run.outcome) return ours + fragile;
  return `${ours} The pipeline’s ${fate(cell.outcome)}: rounding alone decides its fate.`;
}

const fate = (outcome) => (outcome === "dead" ? "died" : outcome);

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
  const layers = choice("Layers", [1, 2, 3, 4, 5], restart, LAYERS - 1);
  const maps = choice("Maps", [1, 2, 3, 4, 5, 6, 7, 8], restart, MAPS - 1);
  const momentum = labelledNumber("Momentum", { value: 0, low: 0, high: 0.999 }, restart);
  const views = netViews();
  const [losses, rights] = [chart("loss (grey: last run)"), chart("pixels right")];
  const [verdict, note] = [announcement("status verdict-line"), announcement("hint")];
  const grid = outcomeGrid(runs, marks, (picked) => {
    stepSize.load(String(picked.step_size));
    start.load(String(picked.start));
    restart();
    transport.play();
  });
  let run;
  let ghost;
  let cell;

  function begin() {
    if (run?.steps) ghost = run;
    const usualNet = layers.read() === LAYERS && maps.read() === MAPS;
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
    const other = `${whole(parameters)} parameters. The grid is of the original net and picture.`;
    const said = ending(run, cell, steps, run.steps >= steps || blownUp(run, rules));
    const text = said || (grid.classList.contains("aside") ? other : "");
    if (verdict.textContent !== text) verdict.textContent = text; // or it is spoken again
  }

  const transport = player({
    run: () => run,
    begin,
    draw,
    isOver: () => blownUp(run, rules),
    isDone: () => run.steps % steps === 0,
  });
  transport.append(start, stepSize);
  const clear = button("Clear", () => {
    const shade = background(scene.picture, scene.mask);
    picture.paint(null, () => shade);
    mask.paint(null, () => 0);
    restart();
  });
  const undo = button("Undo painting", () => {
    for (const painted of [picture, mask]) painted.load("");
    restart();
  });
  const files = [
    photographButton(picture, restart, note),
    ...saveButtons({ picture, mask }, program, note),
  ];
  const tools = group("bar", brush, clear, undo, ...files);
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
    settings: { step: stepSize, start, relu, layers, maps, momentum, picture, mask },
    restart,
    play: transport.play,
  };
}
