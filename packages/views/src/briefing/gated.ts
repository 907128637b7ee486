import { valueFor } from "@decguard/contracts/internal";
import { type Check, foundRisk, isBroken, type Verdict } from "@decguard/judge/internal";
import { firstOfEach } from "@decguard/metrics/internal";
import { counted, whole } from "@decguard/metrics/internal/figures";
import { standingOf } from "../outline/checks.js";
import { type Briefing, type Reason, type Scope, stated } from "./briefing.js";
import { mostImportantFirst, topicOf } from "./importance.js";
import { plainCheck } from "./plain-check.js";
import { isAboutErrors, isAboutRightness, type Subject, subjectsOf } from "./subject.js";

const MOST_REASONS = 3;

/** How a kind of document that gates a model words its verdict. */
export interface Wording {
  /** The answer when a check fails. */
  stop: string;
  /** What a pass allows, as the start of a sentence: `This may ship`. */
  go: string;
  /** What to do after a pass. */
  afterPass: string;
  /** What to do about answers that are not good enough. */
  afterFail: string;
  /** Set when the checks cannot support `go`, even if all of them hold. */
  unproven?: Pick<Briefing, "answer" | "next"> | undefined;
}

/** The part of a briefing that follows from the checks. */
export function gatedBriefing(verdict: Verdict, scope: Scope, wording: Wording): Omit<Briefing, "sources"> {
  const { checks } = verdict;
  const subjects = subjectsOf(checks, scope);
  const broken = mostImportantFirst(checks.filter(isBroken), subjects);
  const [worst] = broken;
  const { unproven, afterPass } = wording;
  const steps = stated(worst && remedyFor(worst, valueFor(subjects, worst), wording), unproven?.next);
  return {
    answer: answerOf(verdict, wording),
    why: worst ? reasonsFor(broken, subjects, scope) : [{ text: allHold(checks) }],
    limits: limitsOf(checks),
    next: steps.join(" ") || afterPass,
    scope,
  };
}

function answerOf({ status, exit_code, checks }: Verdict, { stop, go, unproven }: Wording): string {
  if (exit_code === 2) return "Do not rely on this report: not everything could be checked.";
  if (status === "fail") return `${stop}.`;
  if (exit_code === 1) return `${stop}: this run counts a warning as a failure.`;
  if (unproven) return unproven.answer;
  if (status === "warn") return "No requirement failed, but someone should read the warnings first.";
  const accepted = checks.filter((check) => standingOf(check) === "accepted").length;
  return accepted > 0 ? `${go}, with ${counted(accepted, "accepted risk")}.` : `${go}, as far as these checks go.`;
}

/** `broken` comes with the most important first. A warning is no reason for a failure, so it is then only counted. */
function reasonsFor(broken: Check[], subjects: Map<Check, Subject>, scope: Scope): Reason[] {
  const worst = broken.filter(({ status }) => status === broken[0]?.status);
  // A limit on every segment, or an audit check with many findings, would crowd out the other topics.
  const gates = firstOfEach(worst, ({ gate }) => gate);
  const topics = firstOfEach(gates, (check) => topicOf(check, valueFor(subjects, check)));
  const shown = [...new Set([...topics, ...gates])].slice(0, MOST_REASONS);
  const rest = broken.filter((check) => !shown.includes(check));
  const failed = rest.filter(({ status }) => status === "fail").length;
  const warned = rest.length - failed;
  const more = stated(failed > 0 && counted(failed, "failure"), warned > 0 && counted(warned, "warning"));
  return [
    ...shown.map((check) => ({ check, text: plainCheck(check, valueFor(subjects, check), scope) })),
    ...(rest.length > 0 ? [{ text: `Besides that, the checks below have ${more.join(" and ")}.` }] : []),
  ];
}

function allHold(checks: readonly Check[]): string {
  const held = checks.filter((check) => standingOf(check) === "pass").length;
  if (held < checks.length) return `${whole(held)} of ${counted(checks.length, "check")} held, and none failed.`;
  if (held === 1) return "The only check holds.";
  return held === 2 ? "Both checks hold." : `All ${whole(held)} checks hold.`;
}

function limitsOf(checks: readonly Check[]): string[] {
  const count = (wanted: (check: Check) => boolean | undefined) => checks.filter(wanted).length;
  const accepted = count((check) => standingOf(check) === "accepted");
  const doubtful = count((check) => standingOf(check) === "pass" && check.uncertain);
  const skipped = count(({ status }) => status === "skipped");
  return stated(
    accepted > 0 && `${counted(accepted, "risk was", "risks were")} found and accepted, not mended.`,
    doubtful > 0 && `${counted(doubtful, "check holds", "checks hold")} too narrowly to be sure of on this much data.`,
    skipped > 0 && `${counted(skipped, "check was", "checks were")} skipped or left undecided.`,
  );
}

function remedyFor(check: Check, subject: Subject, { afterFail }: Wording): string {
  if (check.value === null) return "Give that check the data or the setting that it lacks, and run it again.";
  if (isAboutErrors(subject)) return "Find out why those cases got no answer, and run them again.";
  if (check.uncertain && check.status === "warn")
    return "Gather more data to settle it, or decide that the doubt is acceptable.";
  if (subject.kind === "metric") {
    const isCalibration = subject.metric.section === "calibration" && !subject.isChange;
    return isCalibration ? "Try decguard calibrate, which can make the model's confidence honest." : afterFail;
  }
  if (subject.kind === "property" && check.metric !== undefined && check.metric !== "error_rate")
    return "Read the smallest failures, mend the model, and try them again with decguard replay.";
  if (subject.kind === "finding" && foundRisk(subject.finding))
    return "Have someone review each finding. Mend its cause, or record why it is acceptable under audit.accepted.";
  return "Deal with what each check that is not met says, and run it again.";
}

/** Whether some check that was decided holds the answers against the truth. */
export function gatesRightness(checks: readonly Check[], scope: Scope): boolean {
  return [...subjectsOf(checks, scope)].some(
    ([{ status }, subject]) => status !== "skipped" && isAboutRightness(subject),
  );
}
