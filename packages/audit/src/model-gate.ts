import { DecGuardError } from "@decguard/contracts";
import { auditSchema } from "@decguard/contracts/internal";
import type { Check } from "./base-check.js";
import type { GateInput } from "./context/context.js";
import { resolveContext } from "./context/resolve-context.js";
import type { Finding } from "./finding.js";
import { runCheck } from "./run-check.js";
import { type AuditVerdict, judgeFindings } from "./verdict.js";

export const DEFAULT_TIMEOUT_MS = 60_000;

export interface GateOptions {
  checks: readonly Check[];
  /** Names of checks that fail when they are skipped or absent. */
  require?: readonly string[];
  /** For each check; above 0. Default 60,000. */
  timeoutMs?: number;
}

export interface GateReport extends AuditVerdict {
  findings: Finding[];
}

/** Runs checks over one evaluation, one after another, and gives a verdict. */
export class ModelGate {
  readonly #checks: readonly Check[] | undefined;
  readonly #require: readonly string[];
  readonly #timeoutMs: number;

  /** Without `checks`, it runs the standard suite with its default settings, and no plugins. */
  constructor({ checks, require = [], timeoutMs = DEFAULT_TIMEOUT_MS, ...unknown }: Partial<GateOptions> = {}) {
    // The standard suite must not run, and pass, in place of checks that were handed over in the wrong way.
    if (checks === undefined && Object.keys(unknown).length > 0) {
      throw new DecGuardError("usage", "pass your checks as new ModelGate({ checks: [...] })");
    }
    if (checks !== undefined && !Array.isArray(checks)) {
      throw new DecGuardError("usage", "checks must be a list; await defaultChecks() first");
    }
    if (!(timeoutMs > 0)) throw new DecGuardError("usage", `timeoutMs must be above 0, got ${timeoutMs}`);
    const required = (checks ?? []).filter((check) => check?.required).map(({ name }) => name);
    this.#checks = checks && [...checks];
    this.#require = [...new Set([...require, ...required])];
    this.#timeoutMs = timeoutMs;
  }

  /** Throws if the context is unusable or `signal` aborts. A broken check does not throw: it is a finding. */
  async run(context: GateInput, { signal }: { signal?: AbortSignal } = {}): Promise<GateReport> {
    const resolved = resolveContext(context);
    const checks = this.#checks ?? (await import("./checks/standard-suite.js")).standardChecks(auditSchema.parse({}));
    const limits = { timeoutMs: this.#timeoutMs, signal };
    const findings: Finding[] = [];
    for (const check of checks) {
      for (const finding of await runCheck(check, resolved, limits)) findings.push(finding);
    }
    return { ...judgeFindings(findings, this.#require), findings };
  }
}
