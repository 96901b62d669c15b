// Run by convbook/cnn/live.py, which compares the answer with torch's.
import { readFileSync, writeFileSync } from "node:fs";
import { forward, lacking } from "./players/layers.js";
import { unpacked } from "./players/packing.js";

function answer(data) {
  if (lacking(data.layers)) return { lacks: lacking(data.layers) };
  const scores = Array.from(data.image, (_, n) => [...forward(data, n).outputs.at(-1).values]);
  const { outputs } = forward(data, 0);
  return { scores, maps: data.shown.map((number) => [...outputs[number].values]) };
}

writeFileSync("answer.json", JSON.stringify(answer(unpacked(readFileSync("net.json", "utf8")))));
