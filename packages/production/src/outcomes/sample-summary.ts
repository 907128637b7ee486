import { itemAt } from "@decguard/contracts/internal";
import { type Estimates, type Group, groupBy, MISSING, SampleEstimates, totalWeight } from "@decguard/metrics/internal";
import type { Summary } from "../tallies/summary.js";
import type { LabelledSample, SampledRecord } from "./labelled-sample.js";

/** The weights may miss the number of records by this share, as a spreadsheet saves them with fewer decimals. */
const SLACK_OF_DECIMALS = 0.002;
const SLACK_OF_WHOLE_NUMBERS = 0.02;

/** A labelled sample beside the records that it is checked with. */
export class SampleSummary {
  /** One record for each of the sample's ids that was found. */
  readonly drawn: SampledRecord[] = [];
  /** How many of them have an outcome. */
  readonly labelled: number;
  /** How many of the ids are on records with different answers. */
  readonly ambiguous: number;
  /** Whether every row of the sample was found, and together they stand for just as many records as there are. */
  readonly isFromThese: boolean;

  constructor(
    readonly sample: LabelledSample,
    readonly records: number,
  ) {
    const ambiguous = new Set<number>();
    for (const record of sample.records) {
      const first = this.drawn.at(-1);
      if (first?.rank !== record.rank) this.drawn.push(record);
      else if (first.selected !== record.selected || first.confidence !== record.confidence) ambiguous.add(record.rank);
    }
    const isRounded = this.drawn.every(({ weight }) => Number.isInteger(weight));
    const slack = records * (isRounded ? SLACK_OF_WHOLE_NUMBERS : SLACK_OF_DECIMALS);
    this.labelled = this.drawn.filter(({ correct }) => correct !== undefined).length;
    this.ambiguous = ambiguous.size;
    this.isFromThese = this.drawn.length === sample.size && Math.abs(totalWeight(this.drawn) - records) <= slack;
  }

  /** The same summary, with what rests on outcomes taken from the sample. `keys` are the log's segment keys. */
  weigh(summary: Summary, keys: readonly string[]): Summary {
    const segments = keys.flatMap((key, position) =>
      this.weighSegments(
        summary.segments.filter((group) => group.key === key),
        position,
      ),
    );
    return {
      ...summary,
      overall: this.weighOverall(summary.overall),
      segments,
      windows: this.#weighGroups(summary.windows, ({ window }) => window),
    };
  }

  weighOverall(overall: Estimates): Estimates {
    return this.#estimates(overall, this.drawn);
  }

  /** The segments of one key, which has this `position` among those of the sample's records. */
  weighSegments(groups: readonly Group<Estimates>[], position: number): Group<Estimates>[] {
    return this.#weighGroups(groups, (record) => itemAt(record.segments, position));
  }

  #estimates({ card, confidenceLevel }: Estimates, drawn: readonly SampledRecord[]): Estimates {
    return new SampleEstimates(card, drawn, { confidenceLevel, isFromThese: this.isFromThese });
  }

  #weighGroups(
    groups: readonly Group<Estimates>[],
    valueIn: (record: SampledRecord) => string | null,
  ): Group<Estimates>[] {
    const byValue = groupBy(this.drawn, (record) => valueIn(record) ?? MISSING);
    return groups.map((group) => {
      const values = new Set([group.value, ...(group.spellings ?? [])]);
      const drawn = [...values].flatMap((value) => byValue.get(value) ?? []);
      return { ...group, tally: this.#estimates(group.tally, drawn) };
    });
  }
}
