import { hash } from "node:crypto";
import {
  answersSetting,
  answersUnlessDefault,
  byLabel,
  byPosition,
  canonicalJson,
  itemAt,
  share,
  text,
  textMap,
} from "@decguard/contracts/internal";
import { readDistribution, selectLabel } from "@decguard/policy/internal";
import { z } from "zod";
import { SEES_ALL, timed } from "../driver.js";
import type { DecisionRequest, PartialPrediction, Prediction } from "../request.js";
import { defineProvider, providerSchema } from "./provider.js";

const probabilities = textMap(z.number());

const schema = providerSchema.extend({
  answers: answersSetting,
  rules: z
    .array(
      z.strictObject({
        contains: text.describe("Text to find in the input, ignoring case and runs of whitespace."),
        probabilities: probabilities.describe("The answer, by label."),
      }),
    )
    .default([])
    .describe("The first rule whose text occurs in the input answers."),
  default: probabilities.optional().describe("The answer when no rule fits. Without it, a hash of the input decides."),
  seed: z.int().default(0).describe("Varies the answers that come from the hash."),
  position_bias: share.default(0).describe("A planted defect: this share of the mass goes to the label shown first."),
  model_version: text.optional().describe("The version to report."),
});

const loosely = (text: string) => text.toLowerCase().replace(/\s+/g, " ");

export const mock = defineProvider({
  schema,

  *check(settings, { decision, tolerance }) {
    const answers = settings.rules.map(
      (rule, index) => [["rules", index, "probabilities"], rule.probabilities] as const,
    );
    for (const [path, answer] of [...answers, [["default"], settings.default] as const]) {
      const message = answer && readDistribution(answer, decision.labels, tolerance);
      if (typeof message === "string") yield { path, message };
    }
  },

  create({ answers, ...settings }, { name, model, decision: { labels } }) {
    const { seed, position_bias: bias, model_version = null } = settings;
    const rules = settings.rules.map((rule) => ({
      contains: loosely(rule.contains),
      distribution: byPosition(rule.probabilities, labels),
    }));
    const fallback = settings.default && byPosition(settings.default, labels);

    function hashed(input: string): number[] {
      const weights = labels.map((label) => {
        const digest = hash("sha256", `${seed}\x1f${input}\x1f${label.toLowerCase()}`, "buffer");
        return Number(digest.readBigUInt64BE()) / 2 ** 64 + 0.001;
      });
      const total = weights.reduce((sum, weight) => sum + weight);
      return weights.map((weight) => weight / total);
    }

    function predict({ decision, input }: DecisionRequest): Prediction | PartialPrediction {
      const written = typeof input === "string" ? input : canonicalJson(input);
      const loose = rules.length > 0 ? loosely(written) : "";
      const answer =
        rules.find(({ contains }) => loose.includes(contains))?.distribution ?? fallback ?? hashed(written);
      const shown = decision.positions.map((at, index) => (1 - bias) * itemAt(answer, at) + (index === 0 ? bias : 0));
      if (answers === "distribution") return { probabilities: byLabel(shown, decision.labels) };
      // A tie goes to the contract's earlier label, wherever that is shown.
      const places = labels.map((_, position) => decision.positions.indexOf(position));
      const top = itemAt(places, selectLabel(places.map((place) => itemAt(shown, place))));
      // The tolerance on sums can let a rule's probability pass 1.
      return { selected: itemAt(decision.labels, top), confidence: Math.min(1, itemAt(shown, top)) };
    }

    const details = { rules: rules.length, seed, position_bias: bias };
    return {
      capabilities: { ...SEES_ALL, ...answersUnlessDefault({ answers }) },
      ignoresCaseId: true,
      describe: () => ({ name, provider: "mock", model, model_version, details }),
      identity: () => ({ name, provider: "mock", model, settings }),
      call: (request) => timed(() => predict(request)),
      healthcheck: async () => ({ status: "ok" }),
    };
  },
});
