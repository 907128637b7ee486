import type { Check } from "../documents/check.js";

/** A warning that rests on no metric. */
export function warning(gate: string, message: string): Check {
  return { gate, level: "warning", status: "warn", message };
}

export const isBroken = ({ status }: Check) => status === "fail" || status === "warn";
