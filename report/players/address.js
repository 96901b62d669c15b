// A figure's settings in the page's address, as #fig-marking?step=0.2&start=3.
// With train=1 among them, the figure also starts to train.
import { button, isOn } from "./controls.js";

const SETTLED = 200; // ms; a browser refuses to change the address on every move of a pen
const VISITED = "visited"; // marks an entry of the history, to tell Back from a new link
const EDITS = ["input", "change", "click", "pointerup", "keyup", "edited"];

let tab; // what it remembers
try {
  tab = sessionStorage;
} catch {
  // A browser may refuse that, as within another site's frame.
}

/** Ties a figure to the address, and returns a button that copies its link. */
export function followAddress(holder, live, { settings, restart, play }) {
  const entries = Object.entries(settings);
  const defaults = new Map(entries.map(([name, control]) => [name, control.save()]));
  // The address has room for one figure. The tab keeps them all, so a reload loses no drawing.
  const shelf = `${location.pathname}#${holder.id}`;
  let written = "";
  let timer;

  function changes() {
    const saved = entries.map(([name, control]) => [name, control.save()]);
    return String(new URLSearchParams(saved.filter(([name, text]) => text !== defaults.get(name))));
  }

  function write() {
    written = changes();
    tab?.setItem(shelf, written);
    history.replaceState(VISITED, "", `#${holder.id}?${written}`);
  }

  function load(query) {
    live.querySelector(".easel")?.dispatchEvent(new Event("stroke")); // so that Undo can go back
    const given = new URLSearchParams(query);
    for (const [name, control] of entries) {
      control.load(defaults.get(name)); // which stays, if the address holds nonsense
      if (given.has(name)) control.load(given.get(name));
    }
    written = changes();
    tab?.setItem(shelf, written);
    restart();
  }

  /** After Back or a reload, the browser returns to where the reader was, and nothing starts. */
  function follow(isNew) {
    const [id, query] = location.hash.slice(1).split("?");
    if (id !== holder.id || query === undefined) return;
    load(query);
    history.replaceState(VISITED, "");
    if (!isNew) return;
    holder.scrollIntoView();
    if (isOn(new URLSearchParams(query).get("train") ?? "off")) play?.();
  }

  for (const kind of EDITS) {
    live.addEventListener(kind, () => {
      clearTimeout(timer);
      timer = setTimeout(() => changes() !== written && write(), SETTLED);
    });
  }
  addEventListener("hashchange", () => follow(history.state !== VISITED));
  addEventListener("click", (event) => {
    // A link to the address that the page already has would change nothing by itself.
    if (location.hash && event.target.closest?.("a")?.hash === location.hash) follow(true);
  });
  const arrived = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  if (!arrived && tab?.getItem(shelf)) load(tab.getItem(shelf));
  follow(arrived);

  const copy = button("Copy link", async () => {
    write();
    try {
      await navigator.clipboard.writeText(location.href);
      copy.textContent = "Copied";
    } catch {
      copy.textContent = "It is in the address bar";
    }
    setTimeout(() => copy.replaceChildren("Copy link"), 2000);
  });
  return copy;
}
