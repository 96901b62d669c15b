// Run by convbook/cnn/live.py, which compares the answer with torch's.
import { readFileSync, writeFileSync } from "node:fs";
import { lacking } from "./players/layers.js";
import { forward, newNet } from "./players/net.js";
import { unpacked } from "./players/packing.js";

function answer({ shape, layers, weights, image, pixels, shown }) {
  if (lacking(layers)) return { lacks: lacking(layers) };
  const net = newNet(shape, layers, weights);
  const size = pixels.length / image.length;
  const scoresOf = (n) => [...forward(net, pixels.subarray(n * size, (n + 1) * size))];
  const scores = Array.from(image, (_, n) => scoresOf(n));
  scoresOf(0);
  return { scores, maps: shown.map((number) => [...net[number].output]) };
}

writeFileSync("answer.json", JSON.stringify(answer(unpacked(readFileSync("net.json", "utf8")))));
