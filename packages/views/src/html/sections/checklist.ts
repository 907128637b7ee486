import { valueFor } from "@decguard/contracts/internal";
import { type Check, isBroken } from "@decguard/judge/internal";
import type { Scope } from "../../briefing/briefing.js";
import { auditMeaning } from "../../briefing/plain-check.js";
import { isAboutErrors, type Subject, subjectsOf } from "../../briefing/subject.js";
import { byUrgency, standingOf } from "../../outline/checks.js";
import type { CheckRow, Layout, Link, PlacedSection } from "../page.js";
import { comparesGroups } from "./record.js";

type Place = Pick<PlacedSection, "id" | "title">;

/** What a page has that a check could link to. */
interface Targets extends Pick<Layout<unknown>, "casesBehind"> {
  sections: Place[];
}

/** A row for every check, the most urgent first. One that needs attention links to its evidence. */
export function checkRows(
  checks: readonly Check[],
  scope: Scope,
  { sections, casesBehind }: Targets,
): Map<Check, CheckRow> {
  const subjects = subjectsOf(checks, scope);
  function rowOf(check: Check): CheckRow {
    const { gate, status, message, metric, uncertain = false } = check;
    const subject = valueFor(subjects, check);
    const standing = standingOf(check);
    const needsAttention = isBroken(check) || standing === "accepted";
    const cases = isBroken(check) ? casesBehind?.(check) : undefined;
    const section = needsAttention ? linkTo(placesFor(check, subject, scope), sections) : undefined;
    const meaning = subject.kind === "finding" ? auditMeaning(gate) : undefined;
    return {
      gate,
      status,
      standing,
      message,
      uncertain,
      needsAttention,
      about: subject.kind === "property" ? subject.property : metric,
      meaning,
      evidence: [cases, section].filter((link) => link !== undefined),
    };
  }
  return new Map(byUrgency(checks).map((check) => [check, rowOf(check)]));
}

function linkTo(ids: string[], sections: Place[]): Link | undefined {
  const [section] = ids.flatMap((id) => sections.filter((candidate) => candidate.id === id));
  return section && { text: shortTitle(section), href: `#${section.id}` };
}

/** `Segments` for `Segments, weakest first`. */
export const shortTitle = ({ title }: Place) => title.replace(/, .* first$/, "");

/** Where the checks that limit no metric of the catalogue have their evidence. */
const PLACES = new Map([
  ["choice", ["models"]],
  ["max_error", ["automation", "models", "refusals", "chart"]],
  ["per_label", ["refusals"]],
  ["policy", ["contractPolicy", "routes"]],
  ["regression", ["changes"]],
  ["missing_labels", ["labels"]],
  ["on_change", ["changes", "trend"]],
]);

const FINDING_PLACES = new Map([
  ["performance_thresholds", ["scores", "metrics"]],
  ["calibration", ["reliability"]],
  ["actual_vs_expected", ["bands"]],
  ["risk_discrimination", ["lorenz"]],
]);

/** The sections that may hold a check's evidence, by their names in a layout, the best first. */
function placesFor(check: Check, subject: Subject, { use }: Scope): string[] {
  const own = placesOfSubject(check, subject, use);
  // These hold the figures of a replay, a calibration and a threshold. Every page has the record.
  return [...own, "reproduced", "figures", "chart", "record"];
}

function placesOfSubject({ gate, metric: name, value }: Check, subject: Subject, use: Scope["use"]): string[] {
  if (subject.kind === "finding") {
    const drawnIn = FINDING_PLACES.get(gate);
    if (drawnIn) return [...drawnIn, "findings"];
    return comparesGroups(subject.finding) ? ["comparisons", "groups"] : ["findings"];
  }
  if (subject.kind === "property") {
    if (name === "error_rate") return ["pairErrors", "properties"];
    return value ? ["failures", "properties"] : ["properties"];
  }
  if (gate.startsWith("segment[") || gate.includes("_segment_")) {
    const isDrift = subject.kind === "metric" && subject.isChange;
    return [...(name === undefined ? ["changes"] : []), ...(isDrift ? ["segmentDrift"] : []), "segments"];
  }
  if (subject.kind === "other") {
    return (
      PLACES.get(gate) ?? (name === undefined ? [] : use === "diff" ? ["changes", "metrics"] : ["drift", "metrics"])
    );
  }
  const { metric, isChange } = subject;
  if (isAboutErrors(subject)) return ["metrics", "cases"];
  if (isChange && use === "check") return ["drift", "metrics"];
  if (metric.perLabel) return ["labels", "metrics"];
  if (metric.section === "calibration") return ["reliability", "charts", "metrics"];
  if (metric.section === "routing") return ["routes", "metrics"];
  return metric.section === "classification" ? ["confusions", "metrics"] : ["metrics"];
}
