// Train, pause, step, reset and scrub through a recorded run.
import { button, element, group } from "./dom.js";

const SECONDS = 9; // for a whole run, however many frames it has

/** `show(frame)` draws a frame and returns its name. Call `.load(frames)` to begin a run. */
export function player(show) {
  let timer = null;
  const frame = () => scrubber.valueAsNumber;
  const last = () => Number(scrubber.max);
  const go = (to) => {
    scrubber.value = to;
    scrubber.setAttribute("aria-valuetext", show(frame()));
    if (frame() === last()) pause();
  };
  const pause = () => {
    clearInterval(timer);
    timer = null;
    toggle.textContent = "Train";
  };
  const play = () => {
    if (frame() === last()) go(0);
    timer = setInterval(() => go(frame() + 1), Math.min(250, (1000 * SECONDS) / last()));
    toggle.textContent = "Pause";
  };
  const stopAt = (to) => {
    pause();
    go(to);
  };
  const toggle = button("Train", () => (timer ? pause() : play()));
  toggle.className = "primary";
  const scrubber = element("input", {
    type: "range",
    "aria-label": "Position in the run",
    oninput: () => stopAt(frame()),
  });
  const step = button("Step", () => stopAt(frame() + 1));
  const reset = button("Reset", () => stopAt(0));
  const load = (frames) => {
    scrubber.max = frames - 1;
    stopAt(0);
  };
  return Object.assign(group("controls", toggle, step, reset, scrubber), { load, play });
}
