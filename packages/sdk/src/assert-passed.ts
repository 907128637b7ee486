import { AssertionError } from "node:assert";
import type { Document } from "@decguard/reports";
import { textView } from "@decguard/reports/internal";

/** For any test runner: throws, with the text view as the message, unless the document passed. A part never has. */
export function assertPassed(
  document: Document,
  { failOnWarn = document.fail_on_warn }: { failOnWarn?: boolean } = {},
): void {
  if (document.status === "pass" || (document.status === "warn" && !failOnWarn)) return;
  throw new AssertionError({ message: textView(document), stackStartFn: assertPassed });
}
