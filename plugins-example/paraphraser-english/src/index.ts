import { createHash } from "node:crypto";
import { validateSettings } from "@decguard/backends";
import type { ParaphraseOptions, Paraphraser, ParaphraserConfig } from "@decguard/fuzz";
import { z } from "zod";
import { PHRASES } from "./phrases.js";

const settingsSchema = z.strictObject({
  /** Groups of words or phrases that mean the same in your domain. */
  synonyms: z.array(z.array(z.string().trim().min(1)).min(2)).default([]),
});

/** "Why don't I" has no long form in the same word order. */
const OPENS_QUESTION = /^n['’]t (?:I|you|he|she|it|we|they|my|the|this|there)\b/i;

const keyOf = (phrase: string) => phrase.toLowerCase().replaceAll("’", "'");

/** Rewords English by exchanging phrases that mean the same. */
export class EnglishParaphraser implements Paraphraser {
  /** `decguard validate` calls this, and shows what `validateSettings` throws with line and column. */
  static fromConfig(config: ParaphraserConfig): EnglishParaphraser {
    return new EnglishParaphraser(validateSettings(settingsSchema, config).synonyms);
  }

  /** From a phrase's key to the other members of its group. */
  readonly #others = new Map<string, string[]>();
  readonly #pattern: RegExp;

  constructor(synonyms: readonly (readonly string[])[] = []) {
    for (const group of [...PHRASES, ...synonyms]) {
      for (const phrase of group) {
        const others = group.filter((other) => other !== phrase);
        this.#others.set(keyOf(phrase), others);
      }
    }
    const longestFirst = [...this.#others.keys()].sort((a, b) => b.length - a.length);
    const literals = longestFirst.map((key) => key.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replaceAll("'", "['’]"));
    this.#pattern = new RegExp(`(?<![\\p{L}\\p{N}])(?:${literals.join("|")})(?![\\p{L}\\p{N}'’])`, "giu");
  }

  /** The first paraphrase exchanges every phrase that it can, and later ones some. A text with none gets none. */
  async paraphrase(text: string, { count, seed }: ParaphraseOptions): Promise<string[]> {
    const found = new Set<string>();
    for (let attempt = 0; attempt < 8 * count && found.size < count; attempt++) {
      const reworded = text.replace(this.#pattern, (phrase, at: number) => {
        const end = at + phrase.length;
        if (OPENS_QUESTION.test(text.slice(end - 3, end + 8))) return phrase;
        const others = (this.#others.get(keyOf(phrase)) ?? []).map((other) => inCaseOf(phrase, other));
        const choices = attempt === 0 ? others : [phrase, ...others];
        // A hash, not Math.random: the same seed must give the same pairs.
        const draw = createHash("sha256").update(`${seed} ${attempt} ${at}`).digest().readUInt32BE();
        return choices[draw % choices.length] ?? phrase;
      });
      if (reworded !== text) found.add(reworded);
    }
    return [...found];
  }
}

function inCaseOf(written: string, other: string): string {
  if (written === written.toUpperCase()) return other.toUpperCase();
  return /^\p{Lu}/u.test(written) ? other.charAt(0).toUpperCase() + other.slice(1) : other;
}
