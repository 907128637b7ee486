import { isObject, messageOf } from "@decguard/contracts/internal";
import { type CallError, callErrorSchema } from "./result.js";

/** The model refused the request, or failed on it. Thrown from `predict`, it becomes that case's error. */
export class BackendError extends Error {
  override readonly name: string = "BackendError";
  readonly kind: CallError["kind"] = "backend_error";
  /** The HTTP status, if there was one. A run whose first calls all end in 401 or 403 stops early. */
  readonly status: number | undefined;

  constructor(message: string, options?: ErrorOptions & { status?: number }) {
    super(message, options);
    this.status = options?.status;
  }
}

/** No answer came in time. A resumed run asks again. */
export class BackendTimeout extends BackendError {
  override readonly name = "BackendTimeout";
  override readonly kind = "timeout";
}

/** The model could not be reached, or was overloaded. A resumed run asks again. */
export class BackendUnavailable extends BackendError {
  override readonly name = "BackendUnavailable";
  override readonly kind = "unavailable";
}

/** An answer came, but it is no distribution over the labels. */
export class InvalidResponse extends BackendError {
  override readonly name = "InvalidResponse";
  override readonly kind = "invalid_response";
}

/** By `kind`, not `instanceof`: the error may come from another copy of this package, or from none. */
export function callErrorOf(thrown: unknown): CallError {
  try {
    const kind = callErrorSchema.shape.kind.safeParse(isObject(thrown) && thrown.kind).data;
    const name =
      !kind && thrown instanceof Error && thrown.message && thrown.name !== "Error" ? `${thrown.name}: ` : "";
    return { kind: kind ?? "exception", message: name + messageOf(thrown) };
  } catch {
    return { kind: "exception", message: "the backend threw a value that cannot be read" };
  }
}

export function statusOf(thrown: unknown): number | undefined {
  return isObject(thrown) && typeof thrown.status === "number" ? thrown.status : undefined;
}

/** Time ran out, here or at a server or gateway, which then answers 408 or 504. */
export function timedOut(thrown: unknown): boolean {
  const status = statusOf(thrown);
  return callErrorOf(thrown).kind === "timeout" || status === 408 || status === 504;
}

/** A failed call that its driver timed, because it first waited in a queue of the driver's own. */
export class TimedFailure extends Error {
  readonly kind: CallError["kind"];
  readonly status: number | undefined;

  constructor(
    thrown: unknown,
    readonly latencyMs: number,
  ) {
    const { kind, message } = callErrorOf(thrown);
    super(message);
    this.kind = kind;
    this.status = statusOf(thrown);
  }
}

export function ownTimeOf(thrown: unknown): number | undefined {
  return thrown instanceof TimedFailure ? thrown.latencyMs : undefined;
}
