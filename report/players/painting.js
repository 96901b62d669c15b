// A picture or a mask that the reader can paint on, replace with a photograph, and save.
import { button } from "./controls.js";
import { element, fill } from "./dom.js";
import { grey, mapPanel, pointable } from "./maps.js";
import { range } from "./numbers.js";

const UNTOUCHED = -1; // in place of a level from 0 to 255, so that the original stays exact
const PAINTING = "Arrow keys move the brush; Space, or Shift with an arrow, paints.";

/** Runs of levels in hexadecimal, as in "ff*3.-*40.0", which is short enough for an address. */
function written(levels) {
  const runs = [];
  for (const level of levels) {
    if (runs.at(-1)?.level === level) runs.at(-1).length++;
    else runs.push({ level, length: 1 });
  }
  const word = (level) => (level === UNTOUCHED ? "-" : level.toString(16));
  return runs.map(({ level, length }) => word(level) + (length > 1 ? `*${length}` : "")).join(".");
}

function readInto(levels, text) {
  let end = 0;
  for (const [, word, length = 1] of text.matchAll(/(?:^|\.)(-|[\da-f]{1,2})(?:\*(\d+))?/g)) {
    levels.fill(word === "-" ? UNTOUCHED : Number.parseInt(word, 16), end, end + Number(length));
    end += Number(length);
  }
}

/** The pixels under a round brush on its way between two points. */
function swept({ rows, columns }, from, to) {
  const radius = Math.max(rows, columns) / 22; // three pixels wide on the duck
  const stops = Math.ceil(Math.hypot(to.row - from.row, to.column - from.column)) + 1;
  const centres = range(stops + 1).map((n) => [
    from.row + ((to.row - from.row) * n) / stops,
    from.column + ((to.column - from.column) * n) / stops,
  ]);
  const within = (pixel) => (centre) =>
    Math.hypot(Math.floor(pixel / columns) - centre[0], (pixel % columns) - centre[1]) <= radius;
  return range(rows * columns).filter((pixel) => centres.some(within(pixel)));
}

/**
 * A setting. `stroked(pixels, first)` says what the brush does, by calling `paint`; `first` is
 * the shade on which a new stroke began. To paint all pixels, give null for them.
 */
export function easel(title, original, stroked) {
  const levels = new Int16Array(original.values.length).fill(UNTOUCHED);
  const framed = mapPanel(title);
  const shade = (level, n) => (level === UNTOUCHED ? original.values[n] : level / 255);
  const read = () => ({ ...original, values: Float64Array.from(levels, shade) });
  const draw = () => framed.view.draw(read(), grey);
  let previous;
  pointable(framed.view, `The ${title}. ${PAINTING}`, (point) => {
    if (point.key) framed.view.outline(point.row, point.column);
    else framed.view.outline();
    const under = read().values[point.row * original.columns + point.column];
    const first = point.began ? under : undefined;
    if (point.began) framed.dispatchEvent(new Event("stroke"));
    if (point.pressed) stroked(swept(original, point.began ? point : previous, point), first);
    previous = point;
  });
  framed.classList.add("easel");
  draw();
  return Object.assign(framed, {
    read,
    untouched: () => levels.every((level) => level === UNTOUCHED),
    paint(pixels, brightnessAt) {
      for (const pixel of pixels ?? levels.keys())
        levels[pixel] = Math.round(255 * brightnessAt(pixel));
      draw();
    },
    save: () => written(levels),
    load(text) {
      levels.fill(UNTOUCHED);
      readInto(levels, text);
      draw();
    },
  });
}

/** Undo, which takes back all that followed the last "stroke" event on any easel; and Original. */
export function undoButtons(easels, changed) {
  const earlier = [];
  const remember = () => earlier.push(easels.map((painted) => painted.save()));
  const restore = (saved = []) => {
    for (const [n, painted] of easels.entries()) painted.load(saved[n] ?? "");
    changed();
  };
  for (const painted of easels) painted.addEventListener("stroke", remember);
  return [
    button("Undo", () => earlier.length && restore(earlier.pop())),
    button("Original", () => {
      remember();
      restore();
    }),
  ];
}

/** The middle of a photograph, in grey as Pillow makes it. */
async function greyOf(file, { rows, columns }) {
  const photograph = await createImageBitmap(file);
  const pen = element("canvas", { width: columns, height: rows }).getContext("2d");
  const scale = Math.max(columns / photograph.width, rows / photograph.height);
  const [width, height] = [photograph.width * scale, photograph.height * scale];
  Object.assign(pen, { fillStyle: "white", imageSmoothingQuality: "high" });
  pen.fillRect(0, 0, columns, rows);
  pen.drawImage(photograph, (columns - width) / 2, (rows - height) / 2, width, height);
  const rgb = pen.getImageData(0, 0, columns, rows).data;
  return (n) => (0.299 * rgb[4 * n] + 0.587 * rgb[4 * n + 1] + 0.114 * rgb[4 * n + 2]) / 255;
}

/** A button that asks for a photograph. One can also be dropped on the picture. */
export function photographButton(picture, changed, note) {
  async function use(file) {
    if (!file) return;
    try {
      const brightnessAt = await greyOf(file, picture.read());
      picture.dispatchEvent(new Event("stroke"));
      picture.paint(null, brightnessAt);
    } catch {
      note.textContent = `This browser cannot read ${file.name} as a picture.`;
      return;
    }
    note.textContent = "";
    changed();
    picture.dispatchEvent(new Event("edited", { bubbles: true }));
  }

  const chooser = element("input", { type: "file", accept: "image/*", hidden: "" });
  chooser.addEventListener("change", async () => {
    await use(chooser.files[0]);
    chooser.value = ""; // so that the same file can be chosen again
  });
  fill(picture, {
    ondragover: (event) => event.preventDefault(),
    ondrop: (event) => {
      event.preventDefault();
      use(event.dataTransfer.files[0]);
    },
  });
  return element(
    "span",
    {},
    button("Photograph…", () => chooser.click()),
    chooser,
  );
}

/** Buttons that download each easel as NAME.png, and name the command that reads them. */
export function saveButtons(easels, program, note) {
  const { rows, columns } = easels.picture.read();
  const files = Object.keys(easels).map((name) => `${name}=${name}.png`);
  const size = `own_picture.size=${Math.max(rows, columns)}`;
  const command = `${program} picture --cores 4 --config ${files.join(" ")} ${size}`;
  return Object.entries(easels).map(([name, { view }]) =>
    button(`Save ${name}`, () => {
      element("a", { href: view.canvas.toDataURL(), download: `${name}.png` }).click();
      note.replaceChildren("For the full lesson on it: ", element("code", {}, command));
    }),
  );
}
