import type { Calibration } from "@decguard/policy";
import type { ParsedContract, ResolvedContract } from "../schema/contract.js";
import { fallbacksOf } from "../schema/policy.js";
import type { JudgedDecision } from "./decision.js";

export type Calibrations = Pick<ParsedContract, "calibration">;

/** `backend` is the name of a declared backend. Any other model, such as one in code, goes by "default". */
export function calibrationOf({ calibration = {} }: Calibrations, backend: string): Calibration | undefined {
  return Object.hasOwn(calibration, backend) ? calibration[backend] : undefined;
}

/**
 * The contract as it judges the answers of one backend. Its decision has that backend's calibration, and for a named
 * fallback its routes are those of `after_fallback`, as they are in the application.
 */
export function forBackend<Loaded extends { contract: ResolvedContract; decision: JudgedDecision }>(
  loaded: Loaded,
  backend: string,
): Loaded {
  const { contract, decision } = loaded;
  const calibration = calibrationOf(contract, backend);
  const { policy } = contract;
  const isFallback = policy && backend !== "default" && fallbacksOf(policy).includes(backend);
  const routes = isFallback ? policy.after_fallback : undefined;
  return {
    ...loaded,
    contract: routes ? { ...contract, policy: { routes } } : contract,
    decision: calibration ? { ...decision, calibration } : decision,
  };
}
