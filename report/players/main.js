// Puts a live figure in place of each still that has data.
import { data, element } from "./dom.js";
import { inside } from "./inside.js";
import { kernel } from "./kernel.js";
import { marking } from "./marking.js";
import { slidingWindow } from "./window.js";

const players = { window: slidingWindow, kernel, marking, inside };
for (const place of document.querySelectorAll("[data-player]")) {
  const name = place.dataset.player;
  const given = data(name);
  if (given) place.append(element("div", { class: "live" }, ...players[name](given)));
}
