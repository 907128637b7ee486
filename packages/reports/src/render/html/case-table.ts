import { whole } from "../../figures.js";
import { printable } from "../../inert.js";
import { note } from "../blocks.js";
import { drawn } from "./arrange.js";
import { jsonScript } from "./markup.js";
import type { PageBlock, PageOptions } from "./page.js";
import type { CaseRow, Cases } from "./widgets.js";

const MOST_ROWS = 10_000;
const MOST_BYTES = 5_000_000;
const WIDTHS = { id: 80, input: 400, remark: 240, cell: 120 };

export interface CaseGroup<Case> extends Omit<Cases["groups"][number], "total"> {
  /** Those that matter most come first. */
  cases: readonly Case[];
}

type Describe<Case> = (item: Case) => { id: string; input: unknown; remark: string; cells: string[] };

/**
 * A table to search, of as many cases as fit. Earlier groups are served first, but each leaves a tenth of the room to
 * every later one, so that an outage does not crowd out the mistakes.
 */
export function caseTable<Case>(
  all: CaseGroup<Case>[],
  head: string[],
  describe: Describe<Case>,
  { show }: PageOptions,
): PageBlock[] {
  const groups = all.filter(({ cases }) => cases.length > 0);
  const rows: CaseRow[] = [];
  const leftOut: string[] = [];
  let bytes = 0;
  for (const [group, { name, cases }] of groups.entries()) {
    const later = groups.slice(group + 1).map(({ cases }) => Math.min(cases.length / MOST_ROWS, 0.1));
    const room = later.reduce((share, kept) => share - kept, 1);
    const start = rows.length;
    for (const item of cases) {
      if (rows.length >= Math.round(room * MOST_ROWS) || bytes >= room * MOST_BYTES) break;
      const { id, input, remark, cells } = describe(item);
      const text = (value: unknown, part: keyof typeof WIDTHS) => printable(show(value, WIDTHS[part]));
      const row = {
        group,
        id: text(id, "id"),
        input: text(input, "input"),
        remark: text(remark, "remark"),
        cells: cells.map((cell) => text(cell, "cell")),
      };
      bytes += Buffer.byteLength(jsonScript(row).html);
      rows.push(row);
    }
    const rest = cases.length - (rows.length - start);
    if (rest > 0) leftOut.push(`${whole(rest)} ${name}`);
  }
  if (rows.length === 0) return [];
  const totals = groups.map(({ name, tone, cases }) => ({ name, tone, total: cases.length }));
  const omitted = `Left out to keep the page small: ${leftOut.join(", ")}. The search does not see them; the JSON report has every case.`;
  return [...(leftOut.length > 0 ? [note(omitted)] : []), drawn({ kind: "cases", groups: totals, head, rows })];
}
