import { listOf, nameMatcher, optionName } from "@decguard/contracts/internal";
import { readingRows } from "../context/origin.js";
import { roundingTolerance } from "../context/outcomes.js";
import { amounts, type Columns, faultIn, numbersIn } from "./columns.js";

/** `p_spam`, and what data frames call it: `proba_spam`, `y_prob_spam`, `prob.spam` or `.pred_spam`. */
const PROBABILITY_NAME =
  /^(?<prefix>p[_ ]|\.pred_|(?:(?:y|pred|predict|predicted)_)?(?:prob|proba|probability)[_. ])(?<label>.+)$/i;

const OWN_PREFIX = "p_";

/** The two parts of a name such as `proba_spam`. Undefined for a name of another form. */
export function probabilityName(column: string): { prefix: string; label: string } | undefined {
  const { prefix, label } = PROBABILITY_NAME.exec(column.trim())?.groups ?? {};
  return prefix === undefined || label === undefined ? undefined : { prefix: prefix.toLowerCase(), label };
}

/**
 * Label → the column of its probability. Other columns with the same prefix are labels too if the probabilities need
 * them to reach 1.
 */
export function probabilityColumns(file: Columns, labels: readonly string[], prediction: string): Map<string, string> {
  const matchLabel = nameMatcher(labels);
  const named = file.names.flatMap((name) => {
    const parts = probabilityName(name);
    return parts ? { name, ...parts, known: matchLabel(parts.label) } : [];
  });
  const prefixes = new Set(named.filter(({ known }) => known !== undefined).map(({ prefix }) => prefix));
  const prefix = choosePrefix(file, [...prefixes], prediction);
  const all = named.filter((column) => column.prefix === prefix);
  const known = all.filter((column) => column.known !== undefined);
  const needsAll = known.length < all.length && sumToOne(file, all);
  return new Map((needsAll ? all : known).map(({ name, label, known }) => [known ?? label, name]));
}

/** Two sets of columns are the answers of two models, which must not be mixed. */
function choosePrefix(file: Columns, prefixes: string[], prediction: string): string | undefined {
  const preferred = [probabilityName(prediction)?.prefix, OWN_PREFIX].find((own) => own && prefixes.includes(own));
  if (preferred !== undefined || prefixes.length < 2) return preferred ?? prefixes[0];
  const sets = listOf(prefixes.map((prefix) => `${prefix}<label>`));
  throw faultIn(file, `${sets} could each hold the probabilities; leave the others out with ${optionName("ignore")}`);
}

function sumToOne(file: Columns, columns: { name: string }[]): boolean {
  const cells = columns.flatMap(({ name }) => numbersIn(file, name, { probability: true }));
  const mean = cells.reduce((sum: number, cell) => sum + Number(cell), 0) / file.lines.length;
  return Math.abs(mean - 1) <= roundingTolerance(columns.length);
}

/** For each row, its cells of the named columns. */
export function probabilitiesIn(file: Columns, names: string[]): number[][] {
  const columns = names.map((name) => amounts(file, name, { probability: true }));
  return readingRows(file, (refuse) =>
    file.lines.map((_, row) =>
      columns
        .map((column, index) => column[row] ?? refuse(row, `${names[index]}: no probability`))
        .filter((p) => p !== null),
    ),
  );
}
