import { type Finding, type FindingMeasure, measuresOf, NOT_RUN } from "@decguard/audit/internal";
import { type Acceptance, fold, isObject, quote } from "@decguard/contracts/internal";
import { holds } from "@decguard/metrics/internal";
import { figure, figureBeside } from "@decguard/metrics/internal/figures";
import type { Check } from "../documents/check.js";

/** A check that did not do its work has found nothing that a team could have reviewed. */
const UNFINISHED = ["CHECK_ERROR", NOT_RUN, "NOT_APPLICABLE"];

/** Whether a finding is a risk or a doubt, and not a clean result or a check that did not do its work. */
export const foundRisk = ({ flag }: Finding) => flag !== "OK" && !UNFINISHED.includes(flag);

/** The check of a finding, once `audit.accepted` has had its say. `createdAt` is when the document was made. */
export function underAccepted(
  check: Check,
  finding: Finding,
  entries: readonly Acceptance[],
  createdAt: string,
): Check {
  if (check.status !== "fail" && check.status !== "warn") return check;
  const stated = check.message.replace(/\.$/, "");
  const matching = entries.filter((entry) => isAbout(entry, finding));
  const objections = matching.map((entry) => objectionTo(entry, finding, createdAt));
  const standing = matching.find((_, index) => objections[index] === undefined);
  if (standing) {
    const message = `accepted${termsOf(standing, finding)}: ${standing.reason} (${stated})`;
    return { ...check, status: "pass", message, accepted: standing.reason };
  }
  return objections.length === 0 ? check : { ...check, message: `${stated}; ${objections[0]}` };
}

/** A skipped check for each entry that has no finding to accept, so that stale entries get cleared away. */
export function unusedAcceptances(entries: readonly Acceptance[], findings: readonly Finding[]): Check[] {
  return entries.flatMap((entry, index): Check[] => {
    const about = findings.filter((finding) => isAbout(entry, finding));
    if (about.some(({ flag }) => flag !== "OK" && flag !== "NOT_APPLICABLE")) return [];
    const subject = [entry.check, entry.attribute && `by ${entry.attribute}`, entry.feature && `of ${entry.feature}`];
    const why = about.length > 0 ? "there is no risk to accept" : "there is no such finding";
    const message = `entry ${index + 1} (${subject.filter(Boolean).join(" ")}) matches nothing: ${why}`;
    return [{ gate: "audit.accepted", level: "warning", status: "skipped", message }];
  });
}

function isAbout(entry: Acceptance, { check, metadata }: Finding): boolean {
  const names = (wanted: string | undefined, found: unknown) =>
    wanted === undefined || [found].flat().some((name) => typeof name === "string" && fold(name) === fold(wanted));
  return (
    entry.check === check &&
    names(entry.attribute, metadata.attribute) &&
    names(entry.feature, metadata.feature ?? metadata.features)
  );
}

/** Why an entry that is about a finding does not cover it. */
function objectionTo(entry: Acceptance, finding: Finding, createdAt: string): string | undefined {
  const { up_to, until } = entry;
  if (UNFINISHED.includes(finding.flag)) return "a check that did not run to its end cannot be accepted";
  if (finding.metadata.value === null) return "a check that measured nothing cannot be accepted";
  if (until !== undefined && createdAt.slice(0, until.length) > until) return `it was accepted only until ${until}`;
  return unreviewedFaults(entry, finding) ?? (up_to === undefined ? undefined : beyondBounds(up_to, finding));
}

type Bounds = NonNullable<Acceptance["up_to"]>;

/** Why a finding is not within `up_to`. A bound on one measure says nothing of another, so each at fault needs its own. */
function beyondBounds(upTo: Bounds, finding: Finding): string | undefined {
  const measures = boundedMeasures(upTo, finding);
  for (const { name, value, comparison, bound } of measures) {
    if (bound === undefined || holds(value, comparison, bound)) continue;
    const terms = `it is accepted only up to ${boundInWords(upTo, name, bound)}`;
    if (value === null) return `${terms}, and has no value to compare`;
    return `${terms}, and ${Number.isInteger(value) ? value : figureBeside(value, bound)} is worse`;
  }
  const needed = measures.filter(({ needs_bound }) => needs_bound);
  const hasSomeBound = measures.some(({ bound }) => bound !== undefined);
  if (hasSomeBound && needed.every(({ bound }) => bound !== undefined)) return undefined;
  const found = (needed.length > 0 ? needed : measures).map(({ name, value }) => `${name}: ${figure(value)}`);
  return `to accept it, up_to must name each measure with its bound, and they now stand at { ${found.join(", ")} }`;
}

/** Each measure of a finding, with the bound that `up_to` puts on it. A plain number is about the main measure alone. */
function boundedMeasures(upTo: Bounds, finding: Finding) {
  return (measuresOf(finding) ?? [onlyMeasureOf(finding)]).map((measure) => {
    if (typeof upTo === "number") return { ...measure, bound: measure.main ? upTo : undefined };
    return { ...measure, bound: Object.hasOwn(upTo, measure.name) ? upTo[measure.name] : undefined };
  });
}

function onlyMeasureOf(finding: Finding): FindingMeasure {
  const value = typeof finding.metadata.value === "number" ? finding.metadata.value : null;
  const comparison = value !== null && isWorseWhenLower(finding, value) ? ">=" : "<=";
  return { name: "value", value, comparison, main: true, needs_bound: true };
}

const boundInWords = (upTo: Bounds, name: string, bound: number) =>
  typeof upTo === "number" ? `${bound}` : `${bound} in ${name}`;

/** One finding may stand for several faults, of which a team has seen only some. */
function unreviewedFaults({ covers, up_to }: Acceptance, { flag, metadata }: Finding): string | undefined {
  const faults = Array.isArray(metadata.faults) ? metadata.faults.map(String) : [];
  if (covers === undefined) {
    // A number of rows was agreed for one kind of personal data, and says nothing of another.
    const kinds = flag === "PII_LEAKAGE_RISK" && isObject(metadata.kinds) ? Object.keys(metadata.kinds) : [];
    const isMixed = up_to !== undefined && kinds.length > 1;
    return isMixed ? "up_to alone accepts one kind of personal data, so list what was reviewed in covers" : undefined;
  }
  if (faults.length === 0) return "its entry has covers, and the finding lists no faults to compare";
  const others = faults.filter((fault) => !covers.some((covered) => fold(covered) === fold(fault)));
  return others.length === 0 ? undefined : `its entry does not cover ${others.map((fault) => quote(fault)).join(", ")}`;
}

/** A finding may say how its value is held to its limit. Otherwise a risk shows it by the side of the limit that it is on. */
function isWorseWhenLower({ flag, metadata: { comparison, limit } }: Finding, value: number): boolean {
  if (comparison !== undefined) return comparison === ">=";
  return flag !== "UNCERTAIN" && typeof limit === "number" && value < limit;
}

function termsOf({ up_to, until }: Acceptance, finding: Finding): string {
  const untilWhen = until === undefined ? "" : ` until ${until}`;
  if (up_to === undefined) return untilWhen;
  const bounds = boundedMeasures(up_to, finding).flatMap(({ name, bound }) =>
    bound === undefined ? [] : boundInWords(up_to, name, bound),
  );
  return ` up to ${bounds.join(" and ")}${untilWhen}`;
}
