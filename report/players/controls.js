// A setting of a figure is a labelled control with `read()`, and with `save()` and `load(text)`
// for the address. Each calls `changed` when the reader changes it.
import { element, group } from "./dom.js";
import { clamp, typed } from "./numbers.js";

const SLIDER_STOPS = 400; // about one percent apart

export const button = (label, onclick) => element("button", { type: "button", onclick }, label);

export function choice(label, options, changed, selected = 0) {
  const items = options.map((option) => new Option(option));
  const menu = element("select", { onchange: changed, "aria-label": label }, ...items);
  menu.selectedIndex = selected;
  return Object.assign(element("label", {}, label, menu), {
    menu,
    read: () => options[menu.selectedIndex],
    save: () => menu.value,
    load(text) {
      if (items.some((item) => item.value === text)) menu.value = text;
    },
  });
}

export const isOn = (text) => !/^(off|0|false|no)$/i.test(text);

export function toggle(label, changed, checked = false) {
  const box = element("input", { type: "checkbox", onchange: changed });
  box.checked = checked;
  return Object.assign(element("label", {}, box, label), {
    read: () => box.checked,
    save: () => (box.checked ? "on" : "off"),
    load(text) {
      box.checked = isOn(text);
    },
  });
}

/** Keeps its last good number while the text is none, and main.js then shows the reason. */
export function numberBox(label, { value, low, high, integer = false }, changed) {
  let text = String(value);
  const box = element("input", { type: "text", "aria-label": label, autocomplete: "off", value });
  const accept = (wanted) => {
    try {
      const number = typed(wanted);
      if (number < low || number > high || (integer && number % 1)) {
        throw new RangeError(`write a ${integer ? "whole " : ""}number from ${low} to ${high}`);
      }
      text = wanted;
      box.setCustomValidity("");
    } catch (reason) {
      box.setCustomValidity(`${label}: ${reason.message}.`);
    }
    return box.validity.valid;
  };
  box.addEventListener("input", () => accept(box.value) && changed());
  return Object.assign(box, {
    read: () => typed(text),
    save: () => text,
    load(wanted) {
      box.value = wanted;
      accept(wanted);
    },
  });
}

export function labelledNumber(label, limits, changed) {
  const box = numberBox(label, limits, changed);
  const { read, save, load } = box;
  return Object.assign(element("label", {}, label, box), { read, save, load });
}

/** A slider on a log scale, beside a box for any other value. `mark(value)` flags the cutoff. */
export function stepSizeSlider(value, [low, high], changed) {
  const share = (size) => Math.log(size / low) / Math.log(high / low);
  const follow = () => {
    slider.value = SLIDER_STOPS * share(box.read());
    slider.setAttribute("aria-valuetext", box.save());
  };
  const box = numberBox("Step size", { value, low: 0, high: 1e6 }, () => {
    follow();
    changed();
  });
  const slide = () => {
    const size = low * (high / low) ** (slider.valueAsNumber / SLIDER_STOPS);
    box.load(String(Number(size.toPrecision(3))));
    slider.setAttribute("aria-valuetext", box.save());
    changed();
  };
  const attributes = { type: "range", max: SLIDER_STOPS, "aria-label": "Step size slider" };
  const slider = element("input", { ...attributes, oninput: slide });
  const flag = element("span", { class: "cutoff", hidden: "" }, "cutoff");
  follow();
  return Object.assign(group("step-size", "Step size", box, group("track", slider, flag)), {
    read: box.read,
    save: box.save,
    load(text) {
      box.load(text);
      follow();
    },
    mark(cutoff) {
      flag.hidden = share(cutoff) !== clamp(share(cutoff), 0, 1);
      flag.style.setProperty("--at", share(cutoff));
    },
  });
}
