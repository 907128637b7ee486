import { maskJson, maskPersonalData } from "@decguard/audit/internal";
import { type Envelope, holdsPersonalData } from "@decguard/judge/internal";
import { shorten } from "./inert.js";

/** How a view shows what users wrote. Personal data is masked if the document's audit found any. */
export interface Masking {
  mask(text: string): string;
  /** Any value as masked text of at most `width` characters. */
  show(input: unknown, width?: number): string;
}

export function maskFor(document: Envelope): Masking["mask"] {
  return holdsPersonalData(document) ? maskPersonalData : (text) => text;
}

export function maskingFor(document: Envelope, usualWidth: number): Masking {
  const isMasked = holdsPersonalData(document);
  function show(input: unknown, width = usualWidth): string {
    // Masking comes before the cut: half a card number would no longer be recognised.
    const masked = isMasked ? maskJson(input) : input;
    return shorten(typeof input === "string" ? String(masked) : JSON.stringify(masked), width);
  }
  return { mask: maskFor(document), show };
}
