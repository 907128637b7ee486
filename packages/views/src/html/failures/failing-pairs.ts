import type { BothAnswered } from "@decguard/fuzz/internal";
import { printable } from "../../inert.js";
import { tableSection } from "../../outline/blocks.js";
import type { ViewOptions } from "../../outline/outline.js";
import { answerChange, type Example, exampleLines } from "../../outline/parts/example.js";
import { fragmentOf, ID } from "../cases/filter.js";
import type { CaseLink, PageSection } from "../page.js";
import { linked } from "../sections/arrange.js";

interface FailingPair {
  id: string;
  /** Before any shrinking. */
  example: Example & BothAnswered;
  /** Set where the page has a table of cases. */
  caseId?: string;
}

/** A line for each failing pair, for a page that can show only some of them in full. */
export function failingPairsSection(
  pairs: readonly FailingPair[],
  labels: readonly string[],
  options: ViewOptions,
): PageSection[] {
  const changeIn = ({ example }: FailingPair) =>
    exampleLines("input", example, { input: example.original_input, labels }, options)
      .map(([name, text], line) => (line === 0 ? text : `${name} ${text}`))
      .join("; ")
      // A page marks doubled spaces, and those around the arrow are no part of the input.
      .replace("  →  ", " → ");
  // Several ids can be masked alike, and a link must not open another case.
  const linkTo = (id: string | undefined): CaseLink | undefined =>
    id !== undefined && options.mask(id) === id
      ? { kind: "link", href: fragmentOf([[ID, printable(id)]]), text: "this case" }
      : undefined;
  return tableSection("Every failing pair", {
    head: ["pair", ...(pairs.some(({ caseId }) => caseId) ? ["case"] : []), "answers", "change"],
    items: pairs,
    row: (pair) => [pair.id, ...(pair.caseId ? [pair.caseId] : []), answerChange(pair.example), changeIn(pair)],
    most: options.rows,
  }).map((section) => ({
    ...linked(section, ({ caseId }) => ({ case: linkTo(caseId) })),
    lead: "Each is shown at its first difference. A pair's name is what decguard replay takes as --id.",
  }));
}
