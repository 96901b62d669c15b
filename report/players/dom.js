// Elements, and the data that Python left in the page.
import { unpacked } from "./packing.js";

/** Undefined if Python left none of this name. */
export function data(name) {
  const holder = document.getElementById(`data-${name}`);
  return holder ? unpacked(holder.textContent) : undefined;
}

export function fill(node, attributes, ...children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

export const element = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, ...children);

export const group = (name, ...children) => element("div", { class: name }, ...children);

/** A line whose changes a screen reader speaks. */
export const announcement = (name = "status") => fill(group(name), { "aria-live": "polite" });

/** The [row, column] step of an arrow key, which then no longer scrolls the page. */
export function arrow(event) {
  const steps = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
  if (steps[event.key]) event.preventDefault();
  return steps[event.key];
}
