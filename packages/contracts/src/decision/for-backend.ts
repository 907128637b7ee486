import type { LoadedContract } from "../loading/load-contract.js";
import { fallbacksOf } from "../schema/policy.js";
import { calibrationOf } from "./calibration.js";

/**
 * The contract as it judges the answers of one backend. Its decision has that backend's calibration, and for a named
 * fallback its routes are those of `after_fallback`, as they are in the application.
 */
export function forBackend<Loaded extends Pick<LoadedContract, "contract" | "decision">>(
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
