import { maskingFor } from "../mask.js";
import type { Shown } from "../view.js";
import type { Outline } from "./outline.js";

const INPUT_WIDTH = 60;

/** The document's outline with its sections in a row, and with personal data masked if any was found. */
export function outlineOf({ document, view, path }: Shown, rows: number): Outline {
  const masking = maskingFor(document, INPUT_WIDTH);
  const named = view.outline(document, { path, rows, ...masking });
  const sections = Object.values(named.sections).flat();
  const outline: Outline = { ...named, sections: sections.map(({ title, blocks }) => ({ title, blocks })) };
  // Ids, segments and messages can hold personal data too.
  return JSON.parse(JSON.stringify(outline), (_, value) => (typeof value === "string" ? masking.mask(value) : value));
}
