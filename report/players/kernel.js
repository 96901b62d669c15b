// Learning the kernel: replays the recorded weights and gradients.
import { chart, logAxis } from "./chart.js";
import { choice, group, loss, whole } from "./dom.js";
import { correlate, part } from "./forward.js";
import { grey, largest, mapPanel, ninePanel, signed } from "./maps.js";
import { player } from "./player.js";

export function kernel({ picture, goal, runs, cutoff, opening }) {
  const [input, target, output] = ["input", "target", "output"].map(mapPanel);
  const [weights, gradients] = [ninePanel("weights", 2), ninePanel("gradients", 3)];
  const [status, forecast] = [group("status"), group("status")];
  const wanted = correlate(picture, goal);
  const colour = signed(largest(wanted.values));
  const start = Math.ceil(Math.log10(runs[0].loss[0]));
  const lastStep = Math.max(...runs.map((run) => run.steps.at(-1)));
  const curve = chart("loss (dotted: predicted)", logAxis(start - 7, start + 4), lastStep);
  const names = runs.map((run) => run.step_size);
  const stepSize = choice("Step size", names, load, opening);
  const run = () => runs[stepSize.menu.selectedIndex];

  const transport = player((frame) => {
    const [now, step] = [part(run().weights, frame, 9), `Step ${whole(run().steps[frame])}`];
    output.view.draw(correlate(picture, now), colour);
    weights.draw(now, largest(goal));
    gradients.draw(part(run().gradients, frame, 9), largest(part(run().gradients, 0, 9)));
    curve.draw(run().steps, run().loss, frame, run().predicted);
    const predicted = loss(run().predicted[frame]);
    status.textContent = `${step}: loss ${loss(run().loss[frame])}, predicted ${predicted}`;
    return step;
  });

  function load() {
    const share = run().step_size / cutoff;
    const fate = share < 1 ? "the loss should fall" : "the loss should blow up";
    forecast.textContent = `This step size is ${share.toFixed(2)} times the predicted cutoff of ${cutoff.toPrecision(3)}, so ${fate}.`;
    transport.load(run().steps.length);
  }

  input.view.draw(picture, grey);
  target.view.draw(wanted, colour);
  transport.prepend(stepSize);
  load();
  const hint = group("hint", "Every early step was recorded; later, Step moves several at once.");
  return [
    transport,
    group("panels", input, target, output, weights, gradients),
    group("panels charts", curve, group("notes", status, forecast, hint)),
  ];
}
