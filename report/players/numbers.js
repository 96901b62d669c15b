// Numbers, as people type and read them.

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export const range = (count) => Array.from({ length: count }, (_, index) => index);

export const largest = (values) => values.reduce((top, x) => Math.max(top, Math.abs(x)), 0);

/** Reads 0.5, 0,5, −2, 1e-3 and 1/9. Throws the reason if the text is not one clear number. */
export function typed(text) {
  const parts = text.replaceAll("−", "-").split("/");
  const [top, bottom = 1] = parts.map((part) => {
    if (/^\s*[+-]?[1-9]\d{0,2},\d{3}\s*$/.test(part)) {
      const readings = `${part.replace(",", "")} or ${part.replace(",", ".")}`;
      throw new RangeError(`${part} can be read two ways; write ${readings}`);
    }
    return /^[\s\d.,e+-]+$/i.test(part) && part.trim()
      ? Number(part.replace(",", "."))
      : Number.NaN;
  });
  if (parts.length > 2 || !Number.isFinite(top / bottom)) {
    throw new RangeError("write a number, such as 0.5 or 1/9");
  }
  return top / bottom;
}

const withMinus = (text) => text.replace(/^-(?=[0.]*$)/, "").replace(/^-/, "−");

export const whole = (value) => value.toLocaleString("en");

/** With at most so many decimals. */
export const rounded = (value, decimals) => withMinus(String(Number(value.toFixed(decimals))));

/** For a small cell: just so many decimals, or fewer where the number is large. */
export function short(value, decimals) {
  const size = Math.abs(value);
  return withMinus(size < 1e5 ? value.toFixed(size < 10 ? decimals : 0) : value.toExponential(0));
}

export function loss(value) {
  if (!Number.isFinite(value)) return "past all bounds";
  return value && (value < 1e-3 || value >= 1e3) ? value.toExponential(1) : value.toPrecision(3);
}

/** "a + b − c = d", with decimals at which the printed terms add up to the printed sum. */
export function writtenSum(terms) {
  const sum = (values) => values.reduce((total, value) => total + value, 0);
  const asPrinted = (decimals) => terms.map((term) => Number(term.toFixed(decimals)));
  const addsUp = (decimals) =>
    rounded(sum(asPrinted(decimals)), decimals) === rounded(sum(terms), decimals);
  const decimals = [4, 5, 3, 6, 7, 2, 8].find(addsUp); // the digits' sixteenths take four
  const printed = asPrinted(decimals ?? 4).filter((term) => term);
  const written = printed.map((term) => rounded(term, 8)).join(" + ") || "0";
  const total = rounded(sum(terms), decimals ?? 4);
  return `${written.replaceAll("+ −", "− ")} ${decimals ? "=" : "≈"} ${total}`;
}
