export interface ParaphraseOptions {
  /** How many are wanted. Fewer is fine, and more are ignored. */
  count: number;
  /** The run's seed. The same text, count and seed should give the same paraphrases. */
  seed: number;
  /** Aborts when the call times out or the run is interrupted. */
  signal: AbortSignal;
}

/** Rewords a text and keeps its meaning. */
export interface Paraphraser {
  /** An empty list skips the case. A rejection is that case's `paraphrase_error`. */
  paraphrase(text: string, options: ParaphraseOptions): Promise<string[]>;
}

/** `properties.paraphrase.source`, as the contract has it. */
export interface ParaphraserConfig {
  provider: string;
  [setting: string]: unknown;
}

/** What a package names under `decguard.paraphrasers`: usually a class with a static `fromConfig`. */
export interface ParaphraserPlugin {
  /** Checks the settings and throws if they are wrong. `decguard validate` calls it, so it must use no network. */
  fromConfig(config: ParaphraserConfig, context: { baseDir: string }): Paraphraser | Promise<Paraphraser>;
}
