import { DecGuardError } from "@decguard/contracts";
import { quote } from "@decguard/contracts/internal";
import type { Champion, GateInput, Value } from "./context.js";
import { type Origin, readingRows } from "./origin.js";
import { areScores, type Outcomes, resolveOutcomes } from "./outcomes.js";

type Given = Exclude<GateInput["champion"], readonly Value[] | undefined>;

const LISTS = ["predicted", "probabilities", "scores"] as const;

const isList = (champion: GateInput["champion"]): champion is readonly Value[] => Array.isArray(champion);

const championIn = ({ champion }: GateInput): Given | undefined =>
  isList(champion) ? { predicted: champion } : champion;

/** Each of the champion's lists, under the name that a message calls it by. */
export function championLists(given: GateInput): { name: string; list: readonly unknown[] }[] {
  const champion = championIn(given);
  if (champion === undefined || champion?.fault !== undefined) return [];
  const lists = LISTS.flatMap((name) => (champion?.[name] ? { name: `champion.${name}`, list: champion[name] } : []));
  if (lists.length > 0) return lists;
  throw new DecGuardError("usage", "invalid context: champion must be a list, or have predicted or probabilities");
}

/** A champion that cannot be read is a finding, and leaves the rest of the audit to run. */
export function orFault<Answers>({ path, lines }: Origin, read: () => Answers): Answers | { fault: string } {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof DecGuardError)) throw error;
    // Of a list of bad rows the first is enough, and the document names the file already.
    const [heading, firstRow] = error.message.split("\n");
    const place = lines ? "line" : "row";
    const cause = `${firstRow ?? heading}`.trim().replace(`${path}: `, "").replace(`${path}:`, `${place} `);
    return { fault: `the champion cannot be read as the challenger is (${cause})` };
  }
}

/** The champion's answers under the task and the labels of the audited model, whose outcomes are `challenger`. */
export function resolveChampion(
  given: GateInput,
  challenger: Outcomes,
  origin: Origin,
  tolerance?: number,
): Champion | undefined {
  const champion = championIn(given);
  if (champion === undefined || champion.fault !== undefined) return champion && { fault: champion.fault };
  const { task, labels } = challenger;
  return orFault(origin, () => {
    const { predicted, probabilities } = readingRows(origin, (refuse) => {
      champion.scores?.forEach((score, row) => {
        if (score !== null && !Number.isFinite(score)) refuse(row, `the score ${quote(score)} is not a number`);
      });
      return resolveOutcomes({ ...champion, task, labels }, refuse, tolerance);
    });
    const own = formsOf({ ...champion, labels });
    const other = formsOf({ ...given, labels });
    if (task === "binary" && challenger.predicted && !own.some((form) => other.includes(form))) {
      return { fault: `the champion gives ${own[0]}, and the challenger ${other[0]}` };
    }
    const scores = champion.scores && [...champion.scores];
    for (const list of [predicted, probabilities, scores]) Object.freeze(list);
    return Object.freeze({ predicted, probabilities, scores });
  });
}

/** What a binary model's answers are. One that has a probability for each label can be set beside either of two forms. */
function formsOf(answers: GateInput): string[] {
  if (answers.scores) return ["scores that are no probabilities"];
  const first = answers.probabilities?.find((row) => row !== null);
  if (typeof first === "number" || areScores(answers)) return ["probabilities"];
  return first === undefined ? ["labels"] : ["probabilities", "labels"];
}
