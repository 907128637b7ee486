import { type Finding, isStandard, STANDARD_SETTINGS } from "@decguard/audit/internal";
import { type PropertyName, propertiesSchema } from "@decguard/contracts/internal";
import { type Check, foundRisk, segmentGatePrefix } from "@decguard/judge/internal";
import { holds } from "@decguard/metrics/internal";
import { figureBeside } from "@decguard/metrics/internal/figures";
import { type Scope, sentence } from "./briefing.js";
import type { Subject } from "./subject.js";

/** What the contract's schema says that a property does, such as `Rewords the text.` */
export const propertyMeaning = (property: PropertyName) => propertiesSchema.shape[property].unwrap().description;

/** The question that a standard check of the audit asks, such as `Whether a feature gives an attribute away.` */
export const auditMeaning = (check: string) => (isStandard(check) ? STANDARD_SETTINGS[check].description : undefined);

/** Why a check is not met, with no metric's name in it. Where there are no plainer words, it is the check's message. */
export function plainCheck(check: Check, subject: Subject, scope: Scope): string {
  if (subject.kind === "metric") return sentence(plainMetric(check, subject, scope) ?? check.message);
  if (subject.kind === "property") return sentence(plainProperty(check, subject.property) ?? named(check));
  if (subject.kind === "finding") return sentence(plainFinding(subject.finding) ?? named(check));
  return sentence(check.message);
}

const named = ({ gate, message }: Check) => `${gate}: ${message}`;

/** The first sentence of a text, as a part of another. */
const clause = (text: string) => text.charAt(0).toLowerCase() + text.slice(1).replace(/\.(?: .*)?$/, "");

/** A check's value and limit, times `scale`, with enough digits to tell them apart. */
function figuresOf({ value, threshold, comparison }: Check, scale: number) {
  if (typeof value !== "number" || threshold === undefined || comparison === undefined) return undefined;
  const scaled = (amount: number) => Number((amount * scale).toPrecision(12));
  return {
    value: scaled(Number(figureBeside(value, threshold))),
    limit: scaled(threshold),
    bound: comparison === ">=" ? "at least" : "at most",
    isPast: !holds(value, comparison, threshold),
  };
}

function plainMetric(check: Check, subject: Extract<Subject, { kind: "metric" }>, { segments = [] }: Scope) {
  const { metric, isChange, group } = subject;
  const isShare = metric.range[0] === 0 && metric.range[1] === 1;
  const figures = figuresOf(check, isShare ? 100 : 1);
  // A value within its limit was refused for another reason, which the message gives.
  if (!figures || !(figures.isPast || check.uncertain)) return undefined;

  const segment = segments.findLast((known) => check.gate.startsWith(segmentGatePrefix(known)));
  const groups = [segment && `${segment.key}=${segment.value}`, group].filter(Boolean);
  const what = groups.length > 0 ? `for ${groups.join(" and ")}, ${metric.inWords}` : metric.inWords;
  const { value, limit, bound, isPast } = figures;
  const unit = isShare ? (isChange ? " points" : "%") : "";
  const moved = value >= 0 === (metric.better === "higher") ? "fell" : "rose";
  const worsens = metric.better === "higher" ? "fall" : "rise";
  const found = isChange ? `${what} ${moved} by ${Math.abs(value)}${unit}` : `${what} is ${value}${unit}`;
  const wanted = isChange ? `${worsens} by at most ${limit}${unit}` : `be ${bound} ${limit}${unit}`;
  if (!isPast) return `${found}; it should ${wanted}, and there is too little data to be sure of that`;
  return `${found}, and should ${wanted}${check.uncertain ? "; more data could change that" : ""}`;
}

const OF_TRIES: Record<string, string> = {
  flip_rate: "the answer changes",
  violation_rate: "the answer moves too far",
  error_rate: "there is no answer",
};

function plainProperty(check: Check, property: PropertyName) {
  const figures = figuresOf(check, 100);
  const effect = OF_TRIES[check.metric ?? ""];
  const meaning = propertyMeaning(property);
  if (!figures?.isPast || !effect || !meaning) return undefined;
  const allowed = figures.limit === 0 ? "none is allowed" : `${figures.limit}% is allowed`;
  return `in the test ${property} (${clause(meaning)}), ${effect} in ${figures.value}% of tries, and ${allowed}`;
}

function plainFinding(finding: Finding) {
  const question = auditMeaning(finding.check);
  if (!question || !foundRisk(finding)) return undefined;
  const { attribute, feature } = finding.metadata;
  const columns = Object.entries({ feature, attribute }).flatMap(([role, name]) =>
    typeof name === "string" ? `${role}: ${name}` : [],
  );
  const where = columns.length > 0 ? ` (${columns.join(", ")})` : "";
  const result = finding.flag === "UNCERTAIN" ? "the data cannot tell" : "found a risk";
  return `the audit asked ${clause(question)}, and ${result}${where}`;
}
