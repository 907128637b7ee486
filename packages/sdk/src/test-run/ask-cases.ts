import type { Runner } from "@decguard/backends/internal";
import { type Case, itemAt } from "@decguard/contracts/internal";
import type { CaseResult } from "@decguard/judge/internal";

export const questionOf = ({ id, input }: Case) => ({ caseId: id, input });

export async function askCases(runner: Runner, cases: Case[]): Promise<CaseResult[]> {
  const answers = await runner.askAll(cases.map(questionOf));
  return cases.map(({ id, input, expected, metadata }, index) => ({
    case_id: id,
    input,
    expected,
    metadata,
    ...itemAt(answers, index),
  }));
}
