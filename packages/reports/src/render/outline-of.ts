import { maskPersonalData } from "@decguard/audit/internal";
import type { Document } from "../documents/document.js";
import { shorten } from "../inert.js";
import { holdsPersonalData } from "../personal-data.js";
import type { Outline, ViewOptions } from "./outline.js";
import { auditView } from "./views/audit.js";
import { runView } from "./views/decision-run.js";
import { diffView } from "./views/diff.js";
import { productionView } from "./views/production.js";
import { replayView } from "./views/replay.js";
import { testView } from "./views/test.js";
import { thresholdView } from "./views/threshold.js";

/** What a view may show of a text from `document`. */
export function maskFor(document: Document): (text: string) => string {
  return holdsPersonalData(document) ? maskPersonalData : (text) => text;
}

export function outlineOf(document: Document, { path, rows }: Omit<ViewOptions, "show">): Outline {
  const mask = maskFor(document);
  // Masking comes first: half a card number would no longer be recognised.
  const show = (input: unknown, width = 60) =>
    shorten(typeof input === "string" ? mask(input) : JSON.stringify(maskAll(input, mask)), width);
  return maskAll(viewOf(document, { path, rows, show }), mask);
}

/** A copy with every string masked: ids, segments and messages can hold personal data too. */
export function maskAll<Value>(value: Value, mask: (text: string) => string): Value {
  return JSON.parse(JSON.stringify(value), (_, member: unknown) => {
    if (typeof member === "string") return mask(member);
    return typeof member === "number" && Number.isInteger(member) && mask(String(member)) !== String(member)
      ? mask(String(member))
      : member;
  });
}

function viewOf(document: Document, options: ViewOptions): Outline {
  if ("report_version" in document) return testView(document, options);
  if ("diff_version" in document) return diffView(document, options);
  if ("replay_version" in document) return replayView(document, options);
  if ("check_version" in document) return productionView(document, options);
  if ("audit_version" in document) return auditView(document, options);
  if ("threshold_version" in document) return thresholdView(document);
  return runView(document, options);
}
