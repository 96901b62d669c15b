// A figure's settings in the page's address, as #fig-marking?step=0.2&start=3.
// With `train` among them, the figure also starts to train.
import { button } from "./controls.js";

const SETTLED = 200; // ms; a browser refuses to change the address on every move of a pen

/** Ties a figure to the address, and returns a button that copies its link. */
export function followAddress(holder, live, { settings, restart, play }) {
  const entries = Object.entries(settings);
  const defaults = new Map(entries.map(([name, control]) => [name, control.save()]));
  const changes = () => {
    const saved = entries.map(([name, control]) => [name, control.save()]);
    return String(new URLSearchParams(saved.filter(([name, text]) => text !== defaults.get(name))));
  };
  let written = "";
  let timer;

  function write() {
    written = changes();
    history.replaceState(null, "", `#${holder.id}${written && `?${written}`}`);
  }

  function read(fragment, scroll) {
    const [id, query] = fragment.slice(1).split("?");
    if (id !== holder.id || query === undefined) return;
    const given = new URLSearchParams(query);
    for (const [name, control] of entries) {
      control.load(defaults.get(name)); // which stays, if the address holds nonsense
      if (given.has(name)) control.load(given.get(name));
    }
    written = changes();
    restart();
    if (scroll) holder.scrollIntoView();
    if (given.has("train")) play?.();
  }

  for (const kind of ["input", "change", "click", "pointerup", "keyup", "edited"]) {
    live.addEventListener(kind, () => {
      clearTimeout(timer);
      timer = setTimeout(() => changes() !== written && write(), SETTLED);
    });
  }
  addEventListener("hashchange", () => read(location.hash, true));
  addEventListener("click", ({ target }) => {
    // A link to the address that the page already has changes nothing by itself.
    if (target.closest?.("a")?.hash === location.hash) read(location.hash, true);
  });
  // On a reload the browser goes back to where the reader was.
  read(location.hash, performance.getEntriesByType("navigation")[0]?.type !== "reload");

  const copy = button("Copy link", async () => {
    write();
    copy.textContent = await navigator.clipboard?.writeText(location.href).then(
      () => "Copied",
      () => "It is in the address bar",
    );
    setTimeout(() => copy.replaceChildren("Copy link"), 2000);
  });
  return copy;
}
