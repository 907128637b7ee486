import { listOf } from "@decguard/contracts/internal";
import type { Check } from "../documents/check.js";
import { counted, whole } from "../figures.js";
import type { Block, Section } from "./outline.js";

export const note = (text: string): Block => ({ kind: "note", text });

/** A section, or none when it would be empty. */
export function section(title: string, ...blocks: (Block | Block[] | false | undefined)[]): Section[] {
  const present = blocks.flatMap((block) => block || []);
  return present.length > 0 ? [{ title, blocks: present }] : [];
}

/** The first `most` items as a table that says how many more there are, or nothing when there is no item. */
export function table<Item>(head: string[], items: readonly Item[], row: (item: Item) => string[], most = Infinity) {
  const omitted = items.length > most ? `and ${whole(items.length - most)} more` : undefined;
  const block: Block = { kind: "table", head, rows: items.slice(0, most).map(row), omitted };
  return items.length > 0 && block;
}

const URGENCY = { fail: 0, warn: 1, skipped: 2, pass: 3 };

/** Every check, what needs attention first. Of very many, those that hold are only counted. */
export function checksSection(checks: readonly Check[], most = 40): Section[] {
  const sorted = checks.toSorted((a, b) => URGENCY[a.status] - URGENCY[b.status]);
  const notable = sorted.filter(({ status, uncertain }) => status !== "pass" || uncertain);
  const shown = (sorted.length > most ? notable : sorted).slice(0, most);
  const rest = sorted.length - shown.length;
  const holding = sorted.filter((check) => check.status === "pass" && !shown.includes(check)).length;
  const omitted =
    rest === holding ? `${whole(rest)} that hold` : `${whole(rest)} more, of which ${whole(holding)} hold`;
  const block: Block = { kind: "checks", checks: shown, omitted: rest > 0 ? `not shown: ${omitted}` : undefined };
  return section("Checks", checks.length > 0 && block);
}

/** The verdict's reason: the gates that broke, or that all hold, with the skipped and the uncertain counted. */
export function checksReason(checks: readonly Check[]): string {
  const having = (status: Check["status"]) => checks.filter((check) => check.status === status);
  const [failed, warned, skipped, passed] = [having("fail"), having("warn"), having("skipped"), having("pass")];
  const names = (some: Check[]) => listOf([...new Set(some.map(({ gate }) => gate))], 2);
  const doubtful = passed.filter(({ uncertain }) => uncertain).length;
  const all = counted(checks.length - skipped.length, "check");
  const parts = [
    failed.length > 0 && `${checks.length > 1 ? `${whole(failed.length)} of ` : ""}${all} failed (${names(failed)})`,
    warned.length > 0 && `${counted(warned.length, "warning")} (${names(warned)})`,
    failed.length === 0 && (passed.length === 1 ? "1 check holds" : `${counted(passed.length, "check")} hold`),
    failed.length === 0 && doubtful > 0 && `the data cannot tell for ${whole(doubtful)} of them`,
    skipped.length > 0 && `${whole(skipped.length)} skipped`,
  ];
  return parts.filter(Boolean).join("; ");
}
