import { maskJson, maskPersonalData } from "@decguard/audit/internal";
import { isObject, itemAt } from "@decguard/contracts/internal";
import { jsonScript } from "../markup/markup.js";
import type { CaseData } from "../page.js";
import { type CaseIndex, distinctly, type Indexed } from "./case-index.js";
import type { Answer, CaseContent, CaseRow, Cases, LeftOut } from "./data.js";

const MOST_ROWS = 10_000;
const MOST_BYTES = 10_000_000;
/** One case may not take the room of a thousand others. */
const LARGEST_CASE = MOST_BYTES / 10;

interface Contents<Case> extends Pick<Cases, "tones" | "labels" | "elsewhere" | "isMasked"> {
  describe(item: Case): CaseContent;
}

/**
 * As many whole cases as fit, by outcome and then in the index's order. Earlier outcomes are served first, but each
 * leaves a tenth of the room to every later one, so that an outage does not crowd out the mistakes.
 */
export function caseData<Case>(index: CaseIndex<Case>, contents: Contents<Case>): CaseData[] {
  if (index.cases.length === 0) return [];
  const { describe, tones, elsewhere, isMasked } = contents;
  const showLabel = distinctly(isMasked ? maskPersonalData : String);
  const labels = contents.labels.map(showLabel);
  const masked = isMasked ? masker(showLabel) : (content: CaseContent) => content;
  const groups = tones.map((_, outcome) => index.cases.filter(({ positions }) => itemAt(positions, 0) === outcome));

  const rows: CaseRow[] = [];
  const rest: Indexed<Case>[] = [];
  let bytes = 0;
  for (const [outcome, group] of groups.entries()) {
    const later = groups.slice(outcome + 1).map(({ length }) => Math.min(length / MOST_ROWS, 0.1));
    const room = later.reduce((share, kept) => share - kept, 1);
    for (const indexed of group) {
      const hasRoom = rows.length < Math.round(room * MOST_ROWS) && bytes < room * MOST_BYTES;
      const row = hasRoom && { ...masked(describe(indexed.item)), positions: indexed.positions };
      const size = row ? Buffer.byteLength(jsonScript(row).html) : 0;
      if (row && size <= LARGEST_CASE) {
        rows.push(row);
        bytes += size;
      } else rest.push(indexed);
    }
  }
  const cases: Cases = { facets: index.facets, tones, labels, rows, leftOut: tallied(rest), elsewhere, isMasked };
  return [{ kind: "cases", html: jsonScript(cases).html }];
}

/** What it takes to count the cases under any filter. */
function tallied<Case>(cases: readonly Indexed<Case>[]): LeftOut[] {
  const groups = new Map<string, LeftOut>();
  for (const { positions, confidence } of cases) {
    const key = positions.join();
    const group = groups.get(key) ?? { positions, confidences: [] };
    groups.set(key, group);
    group.confidences.push(confidence);
  }
  return [...groups.values()];
}

/** Ids stay distinct when they are masked, or a download would be no dataset. */
function masker(showLabel: (label: string) => string) {
  const showId = distinctly(maskPersonalData);
  const label = (name: string | null) => (name === null ? null : showLabel(name));
  const object = (value: Record<string, unknown>) => {
    const copy = maskJson(value);
    return isObject(copy) ? copy : {};
  };
  const side = ({ selected, confidence, error }: Answer): Answer => ({
    selected: label(selected),
    confidence,
    error: error && { kind: error.kind, message: maskPersonalData(error.message) },
  });
  return ({ id, input, expected, metadata, answer, baseline, distribution }: CaseContent): CaseContent => ({
    id: showId(id),
    input: typeof input === "string" ? maskPersonalData(input) : object(input),
    expected: label(expected),
    metadata: object(metadata),
    answer: side(answer),
    ...(baseline && { baseline: side(baseline) }),
    distribution,
  });
}
