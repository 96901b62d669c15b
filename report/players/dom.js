// Elements, controls, and the data that Python left in the page.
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

export const button = (label, onclick) => element("button", { type: "button", onclick }, label);

/** A labelled menu. Read and set it through `.menu.selectedIndex` or `.menu.value`. */
export function choice(label, options, onchange, selected = 0) {
  const items = options.map((option) => new Option(option));
  const menu = element("select", { onchange, "aria-label": label }, ...items);
  menu.selectedIndex = selected;
  return Object.assign(element("label", {}, label, menu), { menu });
}

/** The [row, column] step of an arrow key, which then no longer scrolls the page. */
export function arrow(event) {
  const steps = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
  if (steps[event.key]) event.preventDefault();
  return steps[event.key];
}

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export const range = (count) => Array.from({ length: count }, (_, index) => index);

export const whole = (value) => value.toLocaleString("en");

export function short(value, decimals = 2) {
  const text = Math.abs(value) < 1000 ? value.toFixed(decimals) : value.toExponential(0);
  return text.replace(/^-(?=[0.]*$)/, "").replace("-", "−");
}

export const loss = (value) =>
  value < 1e-3 || value >= 1e3 ? value.toExponential(1) : value.toPrecision(3);
