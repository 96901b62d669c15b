// Reads what convbook/reporting/packing.py writes.

export function unpacked(json) {
  const bytes = (text) => Uint8Array.from(atob(text), (symbol) => symbol.charCodeAt(0));
  return JSON.parse(json, (_, value) =>
    value?.float32 === undefined ? value : new Float32Array(bytes(value.float32).buffer),
  );
}
