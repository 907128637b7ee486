import type { Origin } from "../documents/origin.js";
import type { Provenance } from "../documents/test-report.js";

/** The providers that a run by 0.1.0, which has no origin, gives for a model in code. */
const IN_CODE = ["callable", "custom"];

/** The name under which a contract keeps a run's calibration and routes: the backend's own if it was declared, or else "default". */
export function backendInContract({ backend, origin }: { backend: Provenance["backend"]; origin?: Origin }): string {
  const isDeclared = origin ? origin.backend !== undefined : !IN_CODE.includes(backend.provider);
  return isDeclared ? backend.name : "default";
}
