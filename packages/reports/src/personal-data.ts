import type { Document } from "./kinds.js";

/** Whether an audit found personal data in what the document was made from. Views then mask it. */
export function holdsPersonalData(document: Document): boolean {
  if ("personal_data" in document) return document.personal_data;
  return "findings" in document && (document.findings ?? []).some(({ flag }) => flag === "PII_LEAKAGE_RISK");
}
