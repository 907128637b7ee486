import { fold } from "@decguard/contracts/internal";

const OUTPUT = "pred|preds|predict|predicted|prediction|predictions|hat|fitted|prob|proba|probability|resid|residual";

/** Names that only a model's output has, once the target's name in them is `y`. */
const OUTPUT_NAME = new RegExp(
  `^(?:(?:y|model) ?)?(?:${OUTPUT})(?: (?:${OUTPUT}|y|class|label|value|score))?$|^y score$`,
);

/** Many a feature has one of these names too. */
const VAGUE_NAME = /^(?:score|confidence)$/;

/**
 * The columns among `names` that hold more of the model's output, such as `y_pred` beside `y_proba`. As features they
 * would look like a leak. A column that the training data has is a feature, whatever its name.
 */
export function otherOutputs(names: readonly string[], target?: string, trainedOn?: readonly string[]): string[] {
  const wordsOf = (name: string) =>
    ` ${fold(name)
      .replace(/[\s._-]+/g, " ")
      .trim()} `;
  return names.filter((name) => {
    if (trainedOn?.includes(name)) return false;
    const words = (target === undefined ? wordsOf(name) : wordsOf(name).replace(wordsOf(target), " y ")).trim();
    return OUTPUT_NAME.test(words) || (trainedOn !== undefined && VAGUE_NAME.test(words));
  });
}
