// Reads what convbook/reporting/packing.py writes.

function bytes(base64) {
  const text = atob(base64);
  return new Uint8Array(text.length).map((_, n) => text.charCodeAt(n));
}

export function unpacked(json) {
  return JSON.parse(json, (_, value) =>
    value?.float32 === undefined ? value : new Float32Array(bytes(value.float32).buffer),
  );
}
