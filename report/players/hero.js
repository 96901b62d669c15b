// The first screen: draw a shape, and the marking net learns to find it.
import { button } from "./controls.js";
import { group } from "./dom.js";
import { blownUp, MarkingRun } from "./duck.js";
import { background, netViews } from "./marks.js";
import { easel } from "./painting.js";
import { player } from "./player.js";

export function hero({ starts, usual, steps, rules, ...scene }) {
  const picture = easel("picture: draw on it", scene.picture, (pixels) => {
    for (const painted of [picture, mask]) painted.paint(pixels, () => 1);
    transport.restart();
    transport.play();
  });
  const mask = easel("mask", scene.mask, () => {}); // never on show: it follows the pen
  const views = netViews();
  let run;

  function begin() {
    const chosen = { layers: 3, maps: 4, relu: true, start: starts[0], stepSize: usual };
    run = new MarkingRun(picture.read(), mask.read(), chosen, rules);
    views.lay(run);
  }

  const transport = player({
    run: () => run,
    begin,
    draw: () => views.draw(run),
    isOver: () => blownUp(run, rules),
    isDone: () => run.steps % steps === 0,
  });
  const clear = button("Clear", () => {
    const shade = background(scene.picture, scene.mask);
    picture.paint(null, () => shade);
    mask.paint(null, () => 0);
    transport.reset.click();
  });
  const undo = button("Undo drawing", () => {
    for (const painted of [picture, mask]) painted.load("");
    transport.reset.click();
  });
  transport.step.replaceWith(clear);
  transport.reset.replaceWith(undo);
  return {
    parts: [group("panels", picture, views.hidden, views.output), transport, views.status],
    tools: transport,
    settings: { picture, mask },
    restart: transport.restart,
    play: transport.play,
  };
}
