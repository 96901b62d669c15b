// Puts a live figure in place of each still that has data.
import { followAddress } from "./address.js";
import { announcement, data, fill, group } from "./dom.js";
import { hero } from "./hero.js";
import { inside } from "./inside.js";
import { kernel } from "./kernel.js";
import { marking } from "./marking.js";
import { slidingWindow } from "./window.js";

// A figure returns its `parts`; `tools`, a row of controls; `settings`, by their names in the
// address; `restart()`, which draws it from those; and `play()`, if it trains.
const FIGURES = {
  hero: { build: hero, source: "marking" },
  window: { build: slidingWindow, source: "window" },
  kernel: { build: kernel, source: "kernel" },
  marking: { build: marking, source: "marking" },
  inside: { build: inside, source: "inside" },
};

/** A slide turns on keys that no field has. So give it a clicker's, and keep those that we use. */
function shareKey(event) {
  const { key, target } = event;
  const turns = key.startsWith("Page") || (key.startsWith("Arrow") && target.type === "checkbox");
  if (turns && target.closest(".reveal")) target.blur();
  else if (event.defaultPrevented || key === " ") event.stopPropagation();
}

for (const place of document.querySelectorAll("[data-player]")) {
  const { build, source } = FIGURES[place.dataset.player];
  const given = data(source);
  if (!given) continue;
  const figure = build(given);
  const fault = announcement("fault");
  const live = group("live", ...figure.parts, fault);
  const showFault = () =>
    fault.replaceChildren(live.querySelector(":invalid")?.validationMessage ?? "");
  place.append(fill(live, { oninput: showFault, onchange: showFault, onkeydown: shareKey }));
  figure.restart();
  const holder = place.closest("#hero, .quarto-float[id]"); // a slide has none
  if (holder) figure.tools.append(followAddress(holder, live, figure));
  showFault();
}
