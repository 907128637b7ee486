import { AssertionError } from "node:assert";
import type { Document } from "@decguard/reports";
import { textView } from "@decguard/reports/internal";
import { anyValue, checkSharedOptions } from "./option-schema.js";

/** For any test runner: throws, with the text view as the message, unless the document passed. A partial one throws. */
export function assertPassed(
  document: Document,
  options: {
    /** Whether a warning throws too. Default the document's `fail_on_warn`. */
    failOnWarn?: boolean;
  } = {},
): void {
  checkSharedOptions(options, { failOnWarn: anyValue });
  const { failOnWarn = document.fail_on_warn } = options;
  if (document.status === "pass" || (document.status === "warn" && !failOnWarn)) return;
  throw new AssertionError({ message: textView(document), stackStartFn: assertPassed });
}
