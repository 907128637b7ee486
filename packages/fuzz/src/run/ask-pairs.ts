import type { Question } from "@decguard/backends/internal";
import type { PropertySettings } from "@decguard/contracts/internal";
import { isAnswered } from "../answers.js";
import { textOf } from "../fields.js";
import type { Rule } from "../judge/rule.js";
import { noVerdict } from "../judge/verdict.js";
import { gather } from "../paraphrasers/gather.js";
import { openSource } from "../paraphrasers/registry.js";
import { type Change, changesOf, type Paraphrases, pairId } from "../plan.js";
import type { Skip } from "../schema/block.js";
import type { Pair, PairError } from "../schema/pair.js";
import type { AnsweredCase } from "../setup.js";
import type { Session } from "./session.js";

/** Makes and asks every pair. They come back unjudged. */
export async function askPairs(session: Session, rules: readonly Rule[]): Promise<{ pairs: Pair[]; skipped: Skip[] }> {
  const { cases, fuzz, properties } = session.run;
  const pairs: Pair[] = [];
  const skipped: Skip[] = [];
  const questions: Question[] = [];
  for (const rule of rules) {
    const settings = rule.property === "paraphrase" ? properties.paraphrase : undefined;
    const paraphrasing = settings && (await paraphrase(session, settings));
    for (const original of cases) {
      const { case_id, input } = original;
      const failure = paraphrasing?.failures.get(case_id);
      const changes = failure
        ? [{ steps: [], request: { input } }]
        : changesOf(rule, fuzz.seed, original, paraphrasing?.of);
      if (typeof changes === "string") {
        skipped.push({ property: rule.property, case_id, reason: changes });
        continue;
      }
      const error = failure ?? originalError(original);
      changes.forEach((change, sample) => {
        pairs.push(newPair(rule, case_id, sample, change, error));
        if (!error) questions.push({ caseId: case_id, ...change.request, variant: true });
      });
    }
  }

  const answers = (await session.askAll("pairs", questions)).values();
  for (const pair of pairs) if (!pair.error) Object.assign(pair, answers.next().value);
  return { pairs, skipped };
}

function newPair(rule: Rule, case_id: string, sample: number, { steps, request }: Change, error?: PairError): Pair {
  const { property } = rule;
  const labels = [...(request.shown ?? rule).labels];
  const id = pairId(property, case_id, sample);
  return { id, property, case_id, steps, input: request.input, labels, ...(error && { error }), ...noVerdict() };
}

/** An error and not a skip: a run without golden gates would otherwise pass on the few cases that were answered. */
function originalError(original: AnsweredCase): PairError | undefined {
  if (isAnswered(original)) return undefined;
  const { error } = original;
  return { kind: "original_error", message: `the case itself got no answer${error ? `: ${error.message}` : ""}` };
}

async function paraphrase(
  session: Session,
  settings: PropertySettings<"paraphrase">,
): Promise<{ of: Paraphrases; failures: Map<string, PairError> }> {
  const { cases, fuzz, baseDir } = session.run;
  const failures = new Map<string, PairError>();
  const source = await openSource(settings.source, baseDir);
  if (source.free) return { of: source.paraphrases(settings.samples), failures };

  const texts = new Map<string, string>();
  for (const original of cases) {
    const text = textOf(original.input, fuzz.text_field);
    const error = originalError(original);
    if (!text?.trim()) continue;
    if (error) failures.set(original.case_id, error);
    else texts.set(original.case_id, text);
  }
  session.begin("paraphrasing", texts.size);
  const gathered = await gather(source, texts, { ...session.run, settings, seed: fuzz.seed });
  for (const [id, message] of gathered.failures) failures.set(id, { kind: "paraphrase_error", message });
  return { of: gathered.of, failures };
}
