import { shorten } from "../inert.js";
import { maskAll, maskFor } from "../mask.js";
import type { Shown } from "../view.js";
import type { Outline } from "./outline.js";

/** The document's outline with its sections in a row, and with personal data masked if any was found. */
export function outlineOf({ document, view, path }: Shown, rows: number): Outline {
  const mask = maskFor(document);
  // Masking comes first: half a card number would no longer be recognised.
  const show = (input: unknown, width = 60) =>
    shorten(typeof input === "string" ? mask(input) : JSON.stringify(maskAll(input, mask)), width);
  const outline = view.outline(document, { path, rows, show });
  const sections = Object.values(outline.sections).flat();
  return maskAll({ ...outline, sections: sections.map(({ title, blocks }) => ({ title, blocks })) }, mask);
}
