import type { Document } from "../../documents/document.js";
import { printable, shorten } from "../../inert.js";
import { maskAll, maskFor } from "../outline-of.js";
import type { Page, PageContent, PageOptions } from "./page.js";
import { auditPage } from "./pages/audit.js";
import { runPage } from "./pages/decision-run.js";
import { diffPage } from "./pages/diff.js";
import { productionPage } from "./pages/production.js";
import { replayPage } from "./pages/replay.js";
import { testPage } from "./pages/test.js";
import { thresholdPage } from "./pages/threshold.js";

const ROWS = 25;
const LONGEST_TEXT = 1500;

export function pageOf(document: Document, path: string | undefined): Page {
  const mask = maskFor(document);
  // Masking comes before any cut: half a card number would no longer be recognised. The second pass is for keys.
  const show = (input: unknown, width = 200) =>
    shorten(mask(typeof input === "string" ? input : JSON.stringify(maskAll(input, mask))), width);
  const content = contentOf(document, { path, rows: ROWS, show, mask });
  const stamp = `${document.created_at.slice(0, 16).replace("T", " ")} UTC · version ${document.decguard_version}`;
  // Every string of the page passes here.
  return maskStrings({ ...content, stamp }, (text) => shorten(printable(show(text, LONGEST_TEXT)), LONGEST_TEXT));
}

/** Unlike `maskAll` it leaves numbers alone, which here are counts and times. */
function maskStrings(page: Page, clean: (text: string) => string): Page {
  return JSON.parse(JSON.stringify(page, (_, value: unknown) => (typeof value === "string" ? clean(value) : value)));
}

function contentOf(document: Document, options: PageOptions): PageContent {
  if ("report_version" in document) return testPage(document, options);
  if ("diff_version" in document) return diffPage(document, options);
  if ("replay_version" in document) return replayPage(document, options);
  if ("check_version" in document) return productionPage(document, options);
  if ("audit_version" in document) return auditPage(document, options);
  if ("threshold_version" in document) return thresholdPage(document);
  return runPage(document, options);
}
