export type {
  ParaphraseOptions,
  Paraphraser,
  ParaphraserConfig,
  ParaphraserPlugin,
} from "./paraphrasers/paraphraser.js";
