import type { OpenInterval } from "./intervals/interval.js";

// How numbers are written, in checks and in every view.

const NONE = "n/a";

/** Three decimals, fewer for large values. A value that is not 0 is never shown as 0. */
export function figure(value: number | null | undefined): string {
  if (value === null || value === undefined) return NONE;
  const size = Math.abs(value);
  if (size === Infinity) return value > 0 ? "∞" : "-∞";
  if (size > 1e-12 && size < 0.0005) return value.toPrecision(1);
  return (size <= 1e-12 ? 0 : value).toFixed(size >= 100 ? 0 : size >= 10 ? 1 : 3);
}

/** Four decimals, for a figure such as a good ECE, of which three would leave one digit. */
export function fineFigure(value: number): string {
  return Math.abs(value) < 0.00005 ? "0.0000" : value.toFixed(4);
}

/** With as many more digits as it takes to tell the value from a limit that it does not equal. */
export function figureBeside(value: number, limit: number): string {
  let text = figure(value);
  const side = (x: number) => (Math.abs(x - limit) <= 1e-12 ? 0 : Math.sign(x - limit));
  for (let digits = 4; digits <= 15 && side(Number(text)) !== side(value); digits++) text = value.toPrecision(digits);
  return text;
}

/**
 * A threshold, with three digits of its distance from 0 or 1, so that 0.999782 is not 1.000. It is rounded to the side
 * on which what is said of it stays true.
 */
export function cutFigure(cut: number, rounding: "up" | "down"): string {
  const distance = Math.min(cut, 1 - cut);
  const decimals = distance > 0 ? Math.min(12, 2 - Math.floor(Math.log10(distance))) : 3;
  // The product is rounded first, or 0.07 × 100 would count as above 7.
  const scaled = Number((cut * 10 ** decimals).toPrecision(15));
  const rounded = (rounding === "up" ? Math.ceil(scaled) : Math.floor(scaled)) / 10 ** decimals;
  return rounded.toFixed(decimals).replace(/(?<=\.\d{3,})0+$/, "");
}

export function signed(value: number | null | undefined): string {
  const text = figure(value);
  return Number(text) > 0 ? `+${text}` : text;
}

/** Three digits. Floating-point noise is 0%. */
export function percent(share: number | null): string {
  if (share === null || !Number.isFinite(share)) return figure(share);
  return `${Math.abs(share) < 1e-9 ? 0 : Number((share * 100).toPrecision(3))}%`;
}

/** A target as it was given: 0.9995 is 99.95%. */
export function exactPercent(share: number): string {
  return `${Number((share * 100).toPrecision(10))}%`;
}

export function range(interval: OpenInterval | null | undefined, show = figure): string {
  if (!interval) return "";
  return interval[1] === null ? `${show(interval[0])} or more` : `${show(interval[0])} to ${show(interval[1])}`;
}

export function whole(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** `60 of 90`, or `90` when the part is the whole. */
export function partOf(part: number, all: number): string {
  return part === all ? whole(all) : `${whole(part)} of ${whole(all)}`;
}

/** `1 case`, `3,080 cases` */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${whole(count)} ${count === 1 ? noun : plural}`;
}

/** Sorts figures from the lowest up, with those that are not known last. */
export function lowestFirst(a: number | null, b: number | null): number {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  return a - b;
}
