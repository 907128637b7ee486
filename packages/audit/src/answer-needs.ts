import { type Answering, type AuditSettings, answerShortfall, type Issue } from "@decguard/contracts/internal";
import { metricsIn } from "@decguard/metrics/internal";
import { isSelected } from "./selection.js";

const CALIBRATION_CHECKS = [
  ["calibration", "performance"],
  ["subgroup_calibration", "fairness"],
] as const;

/**
 * What an audit asks for by name and a backend's answers cannot give. A check that runs only by default is skipped in
 * plain sight instead. Paths start at the audit's settings, and `name` is what messages call the backend.
 */
export function auditBeyond(settings: AuditSettings, backend: Answering, name: string): Issue[] {
  const { checks, only, require } = settings;
  const issues: Issue[] = [];

  for (const [check, category] of CALIBRATION_CHECKS) {
    const isNamed = Object.hasOwn(checks, check) || require.includes(check) || only.includes(check);
    const message = isNamed && isSelected(settings, check, category) && answerShortfall("confidence", backend, name);
    if (message) issues.push({ path: ["checks", check], message });
  }

  const metric = metricsIn("audit").find((known) => known.name === checks.performance_thresholds?.metric);
  const shortfall =
    isSelected(settings, "performance_thresholds", "performance") &&
    answerShortfall(metric?.needs.answer, backend, name);
  if (shortfall) issues.push({ path: ["checks", "performance_thresholds", "metric"], message: shortfall });
  return issues;
}
