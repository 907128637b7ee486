import { canonicalJson, differingKeys, listOf } from "@decguard/contracts/internal";
import { calibrationLine } from "../documents/calibration.js";
import type { RunDifference } from "../documents/diff.js";
import type { Origin } from "../documents/origin.js";
import type { TestReport } from "../documents/test-report.js";
import { differingSettings } from "../origin/differences.js";

type Finder = (baseline: TestReport, candidate: TestReport) => RunDifference[];

/** What can differ between two runs, in the order in which a diff names it. What a report lacks is never said to differ. */
const DIFFERENCES: Finder[] = [
  wording,
  labels,
  textOf("backend.provider", ({ backend }) => backend.provider),
  textOf("backend.model", ({ backend }) => backend.model ?? undefined),
  textOf("backend.answers", ({ backend }) => backend.answers ?? "distribution"),
  backendSettings,
  textOf("served version", servedVersions),
  textOf("calibration", ({ contract }) => (contract.calibration ? calibrationLine(contract.calibration) : NOT_SET)),
  policy,
];

export function runDifferences(baseline: TestReport, candidate: TestReport): RunDifference[] {
  return DIFFERENCES.flatMap((find) => find(baseline, candidate));
}

/** For what is one text in each run. `read` gives undefined where the report does not say. */
function textOf(what: string, read: (run: TestReport) => string | undefined): Finder {
  return (before, after) => {
    const baseline = read(before);
    const candidate = read(after);
    const isKnown = baseline !== undefined && candidate !== undefined;
    return isKnown && baseline !== candidate ? [{ what, baseline, candidate }] : [];
  };
}

const NOT_SET = "(none)";

/** The description of a label that only one run has is part of that label, and no change of wording. */
function wording(baseline: TestReport, candidate: TestReport): RunDifference[] {
  const inBaseline = new Set(baseline.contract.labels);
  const described = (what: string, read: (words: Origin["question"]) => string | undefined) =>
    textOf(what, ({ origin }) => origin && (read(origin.question) ?? NOT_SET))(baseline, candidate);
  return [
    ...described("decision.description", ({ description }) => description),
    ...candidate.contract.labels
      .filter((label) => inBaseline.has(label))
      .flatMap((label) =>
        described(`decision.descriptions.${label}`, ({ descriptions = {} }) =>
          Object.hasOwn(descriptions, label) ? descriptions[label] : undefined,
        ),
      ),
  ];
}

function labels(baseline: TestReport, candidate: TestReport): RunDifference[] {
  const before = baseline.contract.labels;
  const after = candidate.contract.labels;
  const only = (own: string[], other: string[]) => own.filter((label) => !other.includes(label));
  const removed = only(before, after);
  const added = only(after, before);
  if (removed.length + added.length === 0) {
    return textOf("order of labels", ({ contract }) => contract.labels.join(", "))(baseline, candidate);
  }
  return [
    { what: "labels that the other lacks", baseline: listOf(removed) || NOT_SET, candidate: listOf(added) || NOT_SET },
  ];
}

/**
 * A report keeps a hash of each setting, so that none can leak, and the values of those in its backend's `details`.
 * The settings of two providers have nothing in common to compare.
 */
function backendSettings(baseline: TestReport, candidate: TestReport): RunDifference[] {
  if (baseline.backend.provider !== candidate.backend.provider) return [];
  const before = baseline.backend.details;
  const after = candidate.backend.details;
  const shown = differingKeys(before, after).filter((key) => Object.hasOwn(before, key) && Object.hasOwn(after, key));
  // One file has two paths when it is seen from two folders, so only its hash can tell.
  const keys = new Set(shown.filter((key) => key !== "path"));
  if (baseline.origin?.backend && candidate.origin?.backend) {
    for (const key of differingSettings("backend", baseline.origin, candidate.origin)) keys.add(key);
    const urls = [baseline.origin.url, candidate.origin.url];
    if (!urls.includes(undefined) && urls[0] !== urls[1]) keys.add("url_env");
  }
  // These have entries of their own.
  for (const key of ["model", "model_version", "answers"]) keys.delete(key);

  const text = (value: unknown) => (typeof value === "string" ? value : canonicalJson(value));
  return [...keys].map((key) => ({
    what: `backend.${key}`,
    baseline: shown.includes(key) ? text(before[key]) : null,
    candidate: shown.includes(key) ? text(after[key]) : null,
  }));
}

function servedVersions({ usage, backend }: TestReport): string | undefined {
  const served = usage.model_versions.map(({ version }) => version);
  return served.length > 0 ? served.sort().join(", ") : (backend.model_version ?? undefined);
}

function policy(baseline: TestReport, candidate: TestReport): RunDifference[] {
  const isSame = canonicalJson(baseline.policy) === canonicalJson(candidate.policy);
  return isSame ? [] : [{ what: "policy", baseline: null, candidate: null }];
}
