import type { Calibration } from "@decguard/policy";
import type { Origin } from "../documents/origin.js";
import type { Provenance } from "../documents/test-report.js";

/** The providers that a run by 0.1.0, which has no origin, gives for a model in code. */
const IN_CODE = ["callable", "custom"];

/** The name under `calibration` that serves a run's model: its own if the contract declared it, or else "default". */
export function calibrationName({ backend, origin }: { backend: Provenance["backend"]; origin?: Origin }): string {
  const isDeclared = origin ? origin.backend !== undefined : !IN_CODE.includes(backend.provider);
  return isDeclared ? backend.name : "default";
}

/** `temperature 1.4661, bias -0.2`. It is written in full, as the contract has it. */
export function calibrationLine({ temperature, bias }: Calibration): string {
  return `temperature ${temperature}${bias === undefined ? "" : `, bias ${bias}`}`;
}
