// Learning the kernel, beside what theory predicts for the picture as it is now.
import { chart, logAxis } from "./chart.js";
import { choice, stepSizeSlider, toggle } from "./controls.js";
import { announcement, group } from "./dom.js";
import { blownUp, kernelRun } from "./duck.js";
import { mapPanel, mapsOf, signed } from "./maps.js";
import { kernelEditor, ninePanel } from "./nine.js";
import { largest, loss, short, whole } from "./numbers.js";
import { easel, photographButton, saveButtons, undoButtons } from "./painting.js";
import { nextGhost, player } from "./player.js";
import { bowl } from "./theory.js";

const BRUSHES = { black: 0, grey: 0.5, white: 1 };
const MOVE = 2500; // ms for each move of a slow step: time to read its line
const MOVES = [
  "1. Forward: the weights slide over the picture, and make the output.",
  "2. Loss: G is red where the output lies above the target, and blue where below.",
  "3. Backward: a weight’s gradient is the sum of G times the pixel that it met.",
  "4. Step: each weight moves against its gradient.",
];

function forecast({ cutoff, hasOneBottom }, stepSize) {
  if (!Number.isFinite(cutoff)) return "A black picture makes every map zero: nothing to learn.";
  const share = stepSize / cutoff;
  const fate = share < 1 ? "the loss should fall" : "the loss should blow up";
  const times = share.toFixed(Math.abs(share - 1) < 0.01 ? 4 : 2);
  const plain = hasOneBottom ? "" : " The picture is too plain to tell all kernels apart.";
  const prediction = `the predicted cutoff of ${cutoff.toPrecision(3)}`;
  return `This step size is ${times} times ${prediction}, so ${stepSize ? fate : "nothing moves"}.${plain}`;
}

export function kernel({
  picture: original,
  kernels,
  start,
  opening,
  steps,
  goal,
  rules,
  program,
}) {
  const restart = () => transport.restart();
  const brush = choice("Brush", Object.keys(BRUSHES), () => {});
  const picture = easel("picture", original, (pixels) => {
    picture.paint(pixels, () => BRUSHES[brush.read()]);
    restart();
  });
  const wanted = kernelEditor("hidden kernel", kernels, restart);
  const usual = bowl(original).cutoff;
  const stepSize = stepSizeSlider(opening, [usual / 30, usual * 6], restart);
  const slowly = toggle("Slowly", () => {});
  const [target, output, slopes] = ["target", "output", "G"].map(mapPanel);
  const weights = ninePanel("weights", (value) => short(value, 2));
  const gradients = ninePanel("gradients", (value) => short(value, 3));
  const curve = chart("loss (dots: predicted; grey: last run)");
  const panels = group(
    "panels",
    picture,
    wanted,
    target,
    curve,
    weights,
    output,
    slopes,
    gradients,
  );
  const [status, prediction, note] = [group("status"), announcement(), announcement("hint")];
  let run;
  let ghost;
  let theory;
  let first; // the largest sizes at step 0, which fix the colours
  let timer;

  function begin() {
    ghost = nextGhost(ghost, run, run && blownUp(run, rules));
    run = kernelRun(picture.read(), wanted.read(), start, stepSize.read());
    theory = bowl(picture.read());
    const [layer] = run.net;
    first = { g: largest(run.g), gradient: largest(layer.gradients.weight) };
    target.view.draw({ ...mapsOf(layer)[0], values: run.target });
    stepSize.mark(theory.cutoff);
    prediction.textContent = forecast(theory, stepSize.read());
  }

  function draw() {
    clearTimeout(timer);
    delete panels.dataset.move;
    const [layer] = run.net;
    const [map] = mapsOf(layer);
    const sought = wanted.read();
    weights.draw(layer.weights.weight, largest(sought) || 1);
    output.view.draw(map, signed(largest(run.target)));
    slopes.view.draw({ ...map, values: run.g }, signed(first.g));
    gradients.draw(layer.gradients.weight, first.gradient);
    const predicted = (step) => theory.lossAfter(step, start, sought, run.stepSize);
    const top = Math.ceil(Math.log10(run.losses[0] || 1));
    curve.draw(logAxis(top - 7, top + 4), steps, {
      measured: run.losses,
      ghost: ghost?.losses,
      predicted,
    });
    const losses = `loss ${loss(run.loss)}, predicted ${loss(predicted(run.steps))}`;
    const ending = blownUp(run, rules) ? ". It has blown up." : "";
    status.textContent = `Step ${whole(run.steps)}: ${losses}${ending}`;
  }

  /** A press during a slow step finishes it at once. */
  function showStep(take) {
    const show = (move) => {
      if (move === MOVES.length) take();
      panels.dataset.move = move;
      status.textContent = MOVES[move - 1];
      timer = setTimeout(move < MOVES.length ? () => show(move + 1) : draw, MOVE);
    };
    const underWay = panels.dataset.move < MOVES.length;
    draw();
    if (slowly.read() && !underWay) show(1);
    else take();
  }

  const transport = player({
    run: () => run,
    begin,
    draw,
    showStep,
    isOver: () => blownUp(run, rules),
    isDone: () => run.steps % steps === 0 || (run.loss < goal && run.losses.at(-2) >= goal),
  });
  transport.append(slowly, stepSize);
  panels.append(group("bar", brush, ...undoButtons([picture], restart)));
  const photograph = photographButton(picture, restart, note);
  const tools = group(
    "bar",
    wanted.presets,
    photograph,
    ...saveButtons({ picture }, program, note),
  );
  return {
    parts: [group("pinned", transport, status), panels, prediction, tools, note],
    tools,
    settings: { step: stepSize, kernel: wanted, slowly, picture },
    restart,
    play: transport.play,
  };
}
