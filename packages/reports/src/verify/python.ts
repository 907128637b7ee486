import { callErrorSchema } from "@decguard/backends/internal";
import { DecGuardError } from "@decguard/contracts";
import { formatIssue, isObject, parseWith, textMap } from "@decguard/contracts/internal";
import { judgeTest, type TestEvidence, type TestReport, testEvidenceSchema } from "@decguard/judge/internal";
import { DEFAULT_TOLERANCE } from "@decguard/policy/internal";
import { z } from "zod";
import { checkTest } from "./results.js";

// The Python DecGuard writes the same contracts' results in a format of its own, whose version is "0.1".

export function isFromPython(stored: unknown): stored is Record<string, unknown> {
  if (!isObject(stored) || "judge_version" in stored) return false;
  return Object.entries(stored).some(
    ([key, value]) => key.endsWith("_version") && key !== "schema_version" && value === "0.1",
  );
}

const orNull = <Value>(value: z.ZodType<Value>) => value.nullable().default(null);

/** It writes every setting, and null for one that is not set. */
const settings = z
  .record(z.string(), z.unknown())
  .default({})
  .transform((all) => Object.fromEntries(Object.entries(all).filter(([, value]) => value !== null)));

/** The fields that its golden results need. All others are passed over. */
const pythonReportSchema = z.object({
  decguard_version: z.string(),
  created_at: z.coerce.date(),
  status: z.enum(["pass", "warn", "fail"]),
  contract: z.object({
    name: z.string(),
    type: z.string(),
    labels: z.array(z.string()),
    schema_version: z.string().default("0.1"),
    hash: z.string(),
    path: orNull(z.string()),
  }),
  dataset: z.object({ path: orNull(z.string()), hash: z.string(), n_cases: z.int().optional() }),
  backend: z.object({
    name: z.string(),
    provider: z.string(),
    model: orNull(z.string()),
    model_version: orNull(z.string()),
  }),
  evaluation: settings,
  requirements: settings,
  warnings: settings,
  properties: z.unknown().optional(),
  results: z.array(
    z.object({
      case_id: z.string(),
      input: z.unknown(),
      expected: orNull(z.string()),
      metadata: textMap(z.unknown()).default({}),
      result: z
        .object({
          probabilities: textMap(z.number()),
          selected: z.string(),
          confidence: z.number(),
          model: orNull(z.string()),
          model_version: orNull(z.string()),
          latency_ms: orNull(z.number()),
          metadata: textMap(z.unknown()).default({}),
        })
        .nullish(),
      error: z.object({ kind: callErrorSchema.shape.kind.catch("backend_error"), message: z.string() }).nullish(),
    }),
  ),
});

/** A test report of the Python DecGuard as one of ours, judged afresh from its golden results. */
export function readPythonReport(
  stored: Record<string, unknown>,
  name: string,
  onNotice?: (notice: string) => void,
): TestReport {
  const refuse = (why: string) => new DecGuardError("report", `${name} was written by the Python DecGuard, and ${why}`);
  if (stored.report_version !== "0.1" || !Array.isArray(stored.results)) {
    throw refuse(
      "only its test reports can be read here; make this one again from the test reports or records behind it",
    );
  }
  const python = parseWith(pythonReportSchema, stored);
  const evidence = python.issues ? python : parseWith(testEvidenceSchema, asEvidence(python.value));
  const issue = evidence.issues ? evidence.issues[0] : checkTest(evidence.value);
  if (!python.value || !evidence.value || issue) {
    throw refuse(`its results cannot be read${issue ? `: ${formatIssue(issue)}` : ""}; run decguard test again`);
  }

  const { dataset, results, status, properties } = python.value;
  if ((dataset.n_cases ?? results.length) !== results.length) {
    throw refuse(`it holds the results of ${results.length} of its ${dataset.n_cases} cases; run decguard test again`);
  }

  const golden = judgeTest(evidence.value);
  const unread = properties ? ", and its properties are left out" : "";
  onNotice?.(`${name} was written by the Python DecGuard; its golden results are judged afresh${unread}`);
  const wasWorse = (status === "fail" && golden.status !== "fail") || (status === "warn" && golden.status === "pass");
  // A golden gate that broke as well says nothing for the properties, and another contract may not have it.
  const mayBeProperties = Boolean(properties) && status !== "pass";
  return wasWorse || mayBeProperties ? judgeTest({ ...evidence.value, findings: [ownVerdict(status)] }) : golden;
}

/** What its golden results do not explain, such as a broken property, must not be lost on the way in. */
function ownVerdict(status: string): NonNullable<TestEvidence["findings"]>[number] {
  return {
    check: "python_verdict",
    category: "validation",
    flag: "PYTHON_VERDICT_RISK",
    detail: `The Python DecGuard gave this run ${status.toUpperCase()}, and that may not be for its golden results alone; run decguard test --all.`,
    blocking: status === "fail",
    metadata: {},
  };
}

function asEvidence(python: z.output<typeof pythonReportSchema>): unknown {
  const { contract, backend, results } = python;
  const common = { decision: contract.name, backend: backend.name, provider: backend.provider };
  return {
    report_version: "1",
    decguard_version: python.decguard_version,
    created_at: python.created_at.toISOString(),
    fail_on_warn: false,
    mode: "test",
    contract,
    dataset: { ...python.dataset, n_cases: results.length, n_labeled: 0, sample: null },
    shard: null,
    backend: { ...backend, details: {} },
    health: null,
    extra_usage: { input_tokens: null, output_tokens: null, cost: null, model_versions: [] },
    evaluation: { probability_tolerance: DEFAULT_TOLERANCE, ...python.evaluation },
    requirements: python.requirements,
    warnings: python.warnings,
    policy: null,
    audit: null,
    results: results.map(({ result, error, ...row }) => ({
      ...row,
      ...(result && { result: { case_id: row.case_id, ...common, ...result } }),
      ...(error && { error }),
    })),
  };
}
