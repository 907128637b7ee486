// Which of the checks that are not met a reader should hear of first.

import { valueFor } from "@decguard/contracts/internal";
import { type Check, foundRisk } from "@decguard/judge/internal";
import { holds } from "@decguard/metrics/internal";
import { byUrgency } from "../outline/checks.js";
import { isAboutErrors, isAboutRightness, type Subject } from "./subject.js";

/** Among checks that are equally urgent, the gravest subject comes first, and then the widest miss. */
export function mostImportantFirst(broken: readonly Check[], subjects: Map<Check, Subject>): Check[] {
  const rank = (check: Check) => rankOf(valueFor(subjects, check));
  const miss = (check: Check) => missOf(check, valueFor(subjects, check));
  return byUrgency(broken.toSorted((a, b) => rank(a) - rank(b) || miss(b) - miss(a)));
}

const RANKS = { unfinished: 0, answers: 1, other: 2, cost: 3 };

function rankOf(subject: Subject): number {
  // An audit check that could not do its work is why the report is not to be relied on.
  if (subject.kind === "finding" && !foundRisk(subject.finding)) return RANKS.unfinished;
  if (isAboutRightness(subject) || isAboutErrors(subject)) return RANKS.answers;
  return subject.kind === "metric" && subject.metric.section === "cost" ? RANKS.cost : RANKS.other;
}

/** How far a value is past its limit, where 1 is the whole range of a share. A finding counts as a whole miss. */
function missOf({ value, comparison, threshold }: Check, subject: Subject): number {
  if (subject.kind === "finding") return 1;
  if (typeof value !== "number" || comparison === undefined || threshold === undefined) return 0;
  if (holds(value, comparison, threshold)) return 0;
  // Milliseconds and the like have no range, so their miss is a share of the larger figure.
  return Math.abs(value - threshold) / Math.max(1, Math.abs(value), Math.abs(threshold));
}

/** Checks of one topic tell much the same: those of one property, or those of one metric in many segments or labels. */
export function topicOf({ gate }: Check, subject: Subject): string {
  if (subject.kind === "property") return subject.property;
  if (subject.kind !== "metric") return gate;
  const isOfGroup = subject.group !== undefined || gate.startsWith("segment[");
  return isOfGroup ? `${subject.metric.name} by group` : subject.metric.name;
}
