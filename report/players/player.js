// Train, pause, step and reset. Training takes turns with the browser, so the page stays awake.
import { button } from "./controls.js";
import { group } from "./dom.js";

const TURN = 25; // ms of training between two drawings; a pause over 50 can be felt
const SLOWEST = 0.3; // steps in a frame, so that the first ones can be followed
const GROWTH = 0.05; // and then this share of those already taken
const WORTH_KEEPING = 30; // steps, or about a second

let pauseTheLast; // one figure trains at a time

/** The run to keep for comparison. Dragging a slider begins many, which take only a few steps. */
export const nextGhost = (ghost, run, over) =>
  over || run?.steps >= Math.min(ghost?.steps ?? 1, WORTH_KEEPING) ? run : ghost;

/**
 * `figure` has `run()`, its present Descent; `begin()`, which makes a new one; `draw()`;
 * `isOver()`, when no step can follow; `isDone()`, when Train is to pause; and perhaps
 * `showStep(take)`, which takes one step in its own time.
 */
export function player(figure) {
  let frame = null;
  let owed = 0;

  function pause() {
    cancelAnimationFrame(frame);
    frame = null;
    train.textContent = "Train";
  }

  function turn() {
    const until = performance.now() + TURN;
    let done = false;
    owed = (owed % 1) + Math.max(SLOWEST, GROWTH * figure.run().steps);
    for (; owed >= 1 && !done && performance.now() < until; owed--) {
      figure.run().step();
      done = figure.isOver() || figure.isDone();
    }
    if (done) pause();
    else frame = requestAnimationFrame(turn);
    figure.draw();
  }

  function play() {
    if (figure.isOver()) figure.begin();
    pauseTheLast?.();
    pauseTheLast = pause;
    frame = requestAnimationFrame(turn);
    train.textContent = "Pause";
  }

  /** After a change. A figure that was training goes on, from its first step. */
  function restart() {
    figure.begin();
    figure.draw();
  }

  function takeStep() {
    if (!figure.isOver()) figure.run().step();
    figure.draw();
  }

  const train = button("Train", () => (frame === null ? play() : pause()));
  train.className = "primary";
  const step = button("Step", () => {
    pause();
    if (figure.showStep) figure.showStep(takeStep);
    else takeStep();
  });
  const reset = button("Reset", () => {
    pause();
    restart();
  });
  return Object.assign(group("bar", train, step, reset), { play, restart, step, reset });
}
