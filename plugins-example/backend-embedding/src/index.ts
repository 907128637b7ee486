import {
  type BackendConfig,
  type BackendContext,
  type BackendMetadata,
  type Decision,
  DecisionBackend,
  type DecisionRequest,
  type HealthStatus,
  type Prediction,
  validateSettings,
} from "@decguard/backends";
import { z } from "zod";
import { encoder } from "./encoder.js";

const settingsSchema = z.strictObject({
  /** Multiplies the similarities before the softmax. It changes confidence, never the selected label. */
  scale: z.number().positive().default(20),
});

/** A zero-shot classifier: `softmax(scale × cosine(input, label text))` on the Universal Sentence Encoder. */
export class EmbeddingBackend extends DecisionBackend {
  static override provider = "embedding";

  /** Checks the settings and nothing more, so `decguard validate` stays instant. */
  static override fromConfig(config: BackendConfig, { name, decision }: BackendContext): EmbeddingBackend {
    const { scale } = validateSettings(settingsSchema, config, { name });
    return new EmbeddingBackend({ name, model: config.model, scale, decision });
  }

  readonly #scale: number;
  readonly #decision: Decision | undefined;
  /** By text, not by label: fuzzing shows one label in many ways. */
  readonly #labelVectors = new Map<string, number[]>();

  /** With `decision`, `healthcheck` encodes its labels ahead of the first call. */
  constructor(options: { name?: string; model?: string; scale?: number; decision?: Decision } = {}) {
    super({ name: options.name, model: options.model ?? "universal-sentence-encoder-lite" });
    this.#scale = settingsSchema.parse({ scale: options.scale }).scale;
    this.#decision = options.decision;
  }

  /** It runs before the first case, so the slow work is done here and counts as no case's latency. */
  override async healthcheck(): Promise<HealthStatus> {
    await encoder();
    if (this.#decision) await this.#vectorsOf(this.#decision);
    return { status: "ok" };
  }

  /** Reads the labels from the request and answers by them, because fuzzing reorders and reformats them. */
  override async predict({ decision, input }: DecisionRequest): Promise<Prediction> {
    const encode = await encoder();
    const labelVectors = await this.#vectorsOf(decision);
    const text = textOf(input);
    // A blank input is like no label, so all come out equally likely.
    const vector = text.trim() === "" ? [] : await encode(text);
    const shares = softmax(labelVectors.map((other) => this.#scale * dot(vector, other)));
    // `fromEntries`, not assignment: a label may be `__proto__`.
    return { probabilities: Object.fromEntries(decision.labels.map((label, index) => [label, shares[index] ?? 0])) };
  }

  override metadata(): BackendMetadata {
    return { ...super.metadata(), details: { scale: this.#scale } };
  }

  async #vectorsOf({ labels, descriptions = {} }: Decision): Promise<number[][]> {
    const encode = await encoder();
    const vectors: number[][] = [];
    for (const label of labels) {
      // `hasOwn`: a label may be `constructor`.
      const text = (Object.hasOwn(descriptions, label) && descriptions[label]) || label.replaceAll("_", " ");
      const vector = this.#labelVectors.get(text) ?? (await encode(text));
      this.#labelVectors.set(text, vector);
      vectors.push(vector);
    }
    return vectors;
  }
}

/** An object reads as `subject: Refund, body: Charged twice`. */
function textOf(input: DecisionRequest["input"]): string {
  if (typeof input === "string") return input;
  const fields = Object.entries(input);
  return fields
    .map(([key, value]) => `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`)
    .join(", ");
}

/** The cosine, for vectors of length 1. */
function dot(a: number[], b: number[]): number {
  return a.reduce((sum, value, index) => sum + value * (b[index] ?? 0), 0);
}

function softmax(scores: number[]): number[] {
  const top = Math.max(...scores);
  const weights = scores.map((score) => Math.exp(score - top));
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}
