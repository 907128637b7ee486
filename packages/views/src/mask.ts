import { maskPersonalData } from "@decguard/audit/internal";
import { type Envelope, holdsPersonalData } from "@decguard/judge/internal";

/** What a view may show of a text from `document`. */
export function maskFor(document: Envelope): (text: string) => string {
  return holdsPersonalData(document) ? maskPersonalData : (text) => text;
}

/** A copy with every string masked: ids, segments and messages can hold personal data too. */
export function maskAll<Value>(value: Value, mask: (text: string) => string): Value {
  return JSON.parse(JSON.stringify(value), (_, member: unknown) => {
    if (typeof member === "string") return mask(member);
    if (!Number.isInteger(member)) return member;
    // A card number may have been stored as a number.
    const masked = mask(String(member));
    return masked === String(member) ? member : masked;
  });
}
