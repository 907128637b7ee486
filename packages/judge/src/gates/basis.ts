import type { Evaluation } from "@decguard/contracts/internal";
import type { OnUncertain } from "@decguard/metrics/internal";
import { counted, whole } from "@decguard/metrics/internal/figures";
import type { Basis, Check } from "../documents/check.js";

/** What a contract asks of the evidence behind every check. */
export interface Standards {
  onUncertain: OnUncertain;
  /** A requirement that rests on fewer rows fails. */
  minEvidence: number;
  /** What a row is called, such as `record`. */
  noun: string;
}

export function standardsOf(
  evaluation: Partial<Pick<Evaluation, "on_uncertain" | "min_evidence">>,
  noun: string,
): Standards {
  return { onUncertain: evaluation.on_uncertain ?? "point", minEvidence: evaluation.min_evidence ?? 0, noun };
}

const FEW_ROWS = 30;
const SMALL_SHARE = 0.1;

/** A small dataset that is used whole is what its owner meant. A sliver of a large one is an accident. */
export const isThin = ({ n, of }: Basis) => n < FEW_ROWS && n < SMALL_SHARE * of;

export const isPartial = ({ n, of }: Basis) => n < of;

/** `on 1 of 1,000 records` */
export const onBasis = ({ n, of }: Basis, noun: string) => `on ${whole(n)} of ${counted(of, noun)}`;

/** The check with what it rests on. Every check that measures rows comes through here, whatever its command. */
export function restingOn(basis: Basis, check: Check, { minEvidence, noun }: Standards): Check {
  // With nothing measured, the check has failed or was skipped, and has said why.
  if (check.value === null || check.status === "skipped") return { ...check, basis };
  const stated = check.message.replace(/\.$/, "") + (isPartial(basis) ? `, ${onBasis(basis, noun)}` : "");
  if (check.level === "requirement" && basis.n < minEvidence) {
    const message = `${stated}; it rests on ${counted(basis.n, noun)}, and evaluation.min_evidence is ${whole(minEvidence)}`;
    return { ...check, status: "fail", message, basis };
  }
  if (check.status === "pass" && isThin(basis)) {
    return { ...check, status: "warn", message: `${stated}, which is too few to speak for the rest`, basis };
  }
  return { ...check, message: isPartial(basis) ? stated : check.message, basis };
}

/** Of the two sides of a comparison, the one that the rules above would find most wanting. */
export function weakerBasis(first: Basis, second: Basis, { minEvidence }: Standards): Basis {
  const faults = (basis: Basis) =>
    4 * Number(basis.n < minEvidence) + 2 * Number(isThin(basis)) + Number(isPartial(basis));
  return (faults(second) - faults(first) || first.n - second.n) > 0 ? second : first;
}
