import type { Check } from "../documents/check.js";

/** A warning that rests on no metric. */
export function warning(gate: string, message: string): Check {
  return { gate, level: "warning", status: "warn", message };
}

/** A failure that rests on no metric. */
export function failure(gate: string, message: string): Check {
  return { gate, level: "requirement", status: "fail", message };
}

/** The status of a check at this level that does not hold. */
export const brokenAt = (level: Check["level"]) => (level === "requirement" ? "fail" : "warn");

export const isBroken = ({ status }: Check) => status === "fail" || status === "warn";

/** The check with a doubt added to its message. If it passed, it now warns. */
export function withDoubt(check: Check, doubt: string): Check {
  return { ...check, status: check.status === "pass" ? "warn" : check.status, message: `${check.message}; ${doubt}` };
}
