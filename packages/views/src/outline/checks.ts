// How the checks of a document are ordered, listed and summed up.

import { listOf } from "@decguard/contracts/internal";
import { type Check, isBroken, isUndecided } from "@decguard/judge/internal";
import { counted, whole } from "@decguard/metrics/internal/figures";
import { section } from "./blocks.js";
import type { Block, Section } from "./outline.js";

/** What a view calls a check. An accepted finding passes, but must not look like one that found nothing. */
export const standingOf = ({ status, accepted }: Check) =>
  status === "pass" && accepted !== undefined ? "accepted" : status;

const URGENCY = { fail: 0, warn: 1, accepted: 2, skipped: 3, pass: 4 };
export const MOST_CHECKS_IN_FULL = 40;

const FEWEST_TO_JOIN = 3;

/** For a text view: where several checks were skipped for one reason, one line that names them all. */
export function withSkipsJoined(checks: readonly Check[]): Check[] {
  const skipped = checks.filter(({ status }) => status === "skipped");
  return checks.flatMap((check) => {
    const alike = check.status === "skipped" ? skipped.filter(({ message }) => message === check.message) : [];
    if (alike.length < FEWEST_TO_JOIN) return check;
    if (check !== alike[0]) return [];
    const message = `${check.message.replace(/\.$/, "")}: ${alike.map(({ gate }) => gate).join(", ")}`;
    return { ...check, gate: counted(alike.length, "check"), message };
  });
}

/** What needs attention first. Among the checks that are not met, the definite come before the uncertain. */
export function byUrgency(checks: readonly Check[]): Check[] {
  const doubt = (check: Check) => Number(isBroken(check) && check.uncertain === true);
  return checks.toSorted((a, b) => URGENCY[standingOf(a)] - URGENCY[standingOf(b)] || doubt(a) - doubt(b));
}

/** Every check, what needs attention first. Of very many, those that hold are only counted. */
export function checksSection(checks: readonly Check[], most = MOST_CHECKS_IN_FULL): Section[] {
  const sorted = byUrgency(checks);
  const notable = sorted.filter((check) => standingOf(check) !== "pass" || check.uncertain);
  const shown = (sorted.length > most ? notable : sorted).slice(0, most);
  const rest = sorted.length - shown.length;
  const holding = sorted.filter((check) => standingOf(check) === "pass" && !shown.includes(check)).length;
  const omitted =
    rest === holding ? `${whole(rest)} that hold` : `${whole(rest)} more, of which ${whole(holding)} hold`;
  const block: Block = { kind: "checks", checks: shown, omitted: rest > 0 ? `not shown: ${omitted}` : undefined };
  return section("Checks", checks.length > 0 && block);
}

/** The verdict's reason: the gates that broke, or that all hold, with the skipped and the uncertain counted. */
export function checksReason(checks: readonly Check[]): string {
  const having = (standing: keyof typeof URGENCY) => checks.filter((check) => standingOf(check) === standing);
  const failed = having("fail");
  const warned = having("warn");
  const skipped = having("skipped");
  const undecided = skipped.filter(isUndecided).length;
  const passed = having("pass");
  const accepted = having("accepted");
  const names = (some: Check[]) => listOf([...new Set(some.map(({ gate }) => gate))], 2);
  const doubtful = passed.filter(({ uncertain }) => uncertain).length;
  const all = counted(checks.length - skipped.length, "check");
  const parts = [
    failed.length > 0 && `${checks.length > 1 ? `${whole(failed.length)} of ` : ""}${all} failed (${names(failed)})`,
    warned.length > 0 && `${counted(warned.length, "warning")} (${names(warned)})`,
    failed.length === 0 && (passed.length === 1 ? "1 check holds" : `${counted(passed.length, "check")} hold`),
    failed.length === 0 && doubtful > 0 && `the data cannot tell for ${whole(doubtful)} of them`,
    accepted.length > 0 && `${whole(accepted.length)} accepted (${names(accepted)})`,
    undecided > 0 && `${whole(undecided)} undecided`,
    skipped.length > undecided && `${whole(skipped.length - undecided)} skipped`,
  ];
  return parts.filter(Boolean).join("; ");
}
