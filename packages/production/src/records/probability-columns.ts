import { DecGuardError } from "@decguard/contracts";
import { type Cells, itemAt, nameMatcher, notALabel, parseJsonRow, quote } from "@decguard/contracts/internal/reading";
import { SLACK } from "@decguard/metrics/internal";
import { complementOf } from "@decguard/policy/internal";
import { BadRow, objectFrom, wrongType } from "./fields.js";
import type { RecordRules } from "./record.js";

type Has = (name: string) => boolean;

/** A name for each label, in their order. In a yes/no decision the second may be left out. */
type LabelNames = string[];

/** Where a log may keep its probabilities: in one field, or in a column for each label. */
export class ProbabilityColumns {
  readonly #labels: readonly string[];
  readonly #isYesOrNo: boolean;
  readonly #tolerance: number;
  /** The ways to name a column for each label, the likeliest first. */
  readonly #byLabel: LabelNames[];
  readonly #whole: string | undefined;

  constructor({ settings, columns }: RecordRules) {
    const { type, labels } = settings.decision;
    const given = columns?.probabilities;
    this.#labels = labels;
    this.#isYesOrNo = type === "noul";
    this.#tolerance = settings.probability_tolerance;
    if (typeof given === "object") {
      this.#byLabel = [this.#inLabelOrder(given)];
      return;
    }
    this.#whole = given ?? "probabilities";
    const flattened = labels.map((label) => `${this.#whole}.${label}`);
    this.#byLabel = given === undefined ? [labels.map((label) => `p_${label}`), flattened] : [flattened];
  }

  get names(): string[] {
    return [...this.#byLabel.flat(), ...(this.#whole === undefined ? [] : [this.#whole])];
  }

  /** Those of the likeliest names that a table lacks, unless it has the probabilities in another way. */
  missing(has: Has): string[] {
    const lacking = this.#byLabel.map((names) => this.#lacking(names, has));
    if (lacking.some((names) => names.length === 0) || (this.#whole !== undefined && has(this.#whole))) return [];
    const likeliest = itemAt(lacking, 0);
    const isWholeMeant = this.#byLabel.length === 1 && !this.#byLabel.flat().some(has);
    return this.#whole !== undefined && isWholeMeant ? [this.#whole] : likeliest;
  }

  reader<Row>(cells: Cells<Row>): (row: Row) => unknown {
    const has: Has = (name) => cells.has(name);
    const whole = this.#whole !== undefined && has(this.#whole) ? this.#whole : undefined;
    const readWhole = whole === undefined ? undefined : this.#wholeReader(cells, whole);
    const names = this.#byLabel.find((names) => this.#lacking(names, has).length === 0);
    const readByLabel = names && this.#labelReader(cells, names.filter(has));
    // The one field holds all that the paths into it would find, and shows a stray label too.
    const arePathsIntoWhole = names?.every((name) => name.startsWith(`${whole}.`));
    const [first, second] = arePathsIntoWhole ? [readWhole, readByLabel] : [readByLabel, readWhole];
    return (row) => first?.(row) ?? second?.(row);
  }

  #lacking(names: LabelNames, has: Has): string[] {
    return (this.#isYesOrNo ? names.slice(0, 1) : names).filter((name) => !has(name));
  }

  #labelReader<Row>(cells: Cells<Row>, names: LabelNames): (row: Row) => unknown {
    const readers = names.map(
      (name, at) => [itemAt(this.#labels, at), cells.number(name, { probability: true })] as const,
    );
    const positive = itemAt(this.#labels, 0);
    return (row) => {
      const probabilities = objectFrom(row, readers);
      const first = probabilities[positive];
      if (first === undefined && Object.keys(probabilities).length === 0) return undefined;
      const isAlone = names.length < this.#labels.length && typeof first === "number";
      return isAlone ? this.#fromPositive(itemAt(names, 0), first) : probabilities;
    };
  }

  /** An object, JSON text that holds one, or in a yes/no decision the probability of the positive label. */
  #wholeReader<Row>(cells: Cells<Row>, name: string): (row: Row) => unknown {
    const read = cells.text(name);
    const readNumber = cells.number(name, { probability: true });
    return (row) => {
      const value = read(row);
      if (typeof value === "object") return value;
      if (typeof value === "string" && value.startsWith("{")) return objectIn(name, value);
      const positive = this.#isYesOrNo ? readNumber(row) : undefined;
      return typeof positive === "number" ? this.#fromPositive(name, positive) : value;
    };
  }

  #fromPositive(name: string, p: number): Record<string, number> {
    if (p > 1 + this.#tolerance + SLACK) throw wrongType(name, p, "a number from 0 to 1");
    return { [itemAt(this.#labels, 0)]: p, [itemAt(this.#labels, 1)]: Math.max(0, complementOf(p)) };
  }

  #inLabelOrder(given: Readonly<Record<string, string>>): LabelNames {
    const refusal = (why: string) => new DecGuardError("contract", `production.columns.probabilities: ${why}`);
    const matchLabel = nameMatcher(this.#labels);
    const names = new Map<string, string>();
    for (const [key, name] of Object.entries(given)) {
      const label = matchLabel(key);
      if (label === undefined) throw refusal(notALabel(key, this.#labels));
      if (names.has(label)) throw refusal(`the label ${quote(label)} is given twice`);
      names.set(label, name);
    }
    const [lacking] = this.#lacking([...this.#labels], (label) => names.has(label));
    if (lacking !== undefined) throw refusal(`give a name for the label ${quote(lacking)} too`);
    return this.#labels.flatMap((label) => names.get(label) ?? []);
  }
}

function objectIn(name: string, text: string): unknown {
  const parsed = parseJsonRow(1, text);
  if (parsed.problem !== undefined) throw new BadRow(`${name}: ${parsed.problem}`);
  return parsed.value;
}
