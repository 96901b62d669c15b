// The first screen: draw a shape, and the marking net learns to find it.
import { group } from "./dom.js";
import { blownUp, MarkingRun, USUAL_NET } from "./duck.js";
import { clearButton, netViews } from "./marks.js";
import { easel, undoButtons } from "./painting.js";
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
    const chosen = { ...USUAL_NET, start: starts[0], stepSize: usual };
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
  const stop = () => transport.reset.click();
  transport.step.replaceWith(clearButton(picture, mask, scene, stop));
  transport.reset.replaceWith(...undoButtons([picture, mask], stop));
  return {
    parts: [group("panels", picture, views.hidden, views.output), transport, views.status],
    tools: transport,
    settings: { picture, mask },
    restart: transport.restart,
    play: transport.play,
  };
}
