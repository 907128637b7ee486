import { counted, whole } from "@decguard/metrics/internal/figures";
import type { CheckContext } from "../../context/context.js";
import { byText } from "../../context/labels.js";
import { couldBeCard, findPersonalData, type PersonalData } from "../../personal-data.js";
import { NO_INPUTS, type StandardCheck } from "../standard-check.js";
import { joined } from "../wording.js";

const MOST_SAMPLES = 20;

const KINDS: Record<PersonalData["kind"], string> = {
  api_key: "an API key",
  card: "a card number",
  email: "an email",
  iban: "an IBAN",
  phone: "a phone number",
};

interface Sighting {
  kind: PersonalData["kind"];
  field: string;
  sample: string;
  row: number;
}

export const piiLeakage: StandardCheck<"pii_leakage"> = {
  category: "security",
  blocking: true,
  run(context) {
    const { inputs, metadata, placeOf } = context;
    const size = (inputs ?? metadata)?.length ?? 0;
    if (size === 0) return NO_INPUTS;
    const sightings = sightingsIn(context);
    const rows = new Set(sightings.map(({ row }) => row)).size;
    if (rows === 0) {
      const detail = `No email, international phone number, card number, IBAN or API key is in ${counted(size, "row")}.`;
      return { verdict: "ok", detail, metadata: { value: 0, limit: 0 } };
    }
    sightings.sort((a, b) => byText(a.kind, b.kind) || byText(a.field, b.field) || byText(a.sample, b.sample));
    const kinds = new Map<string, number>();
    for (const { kind } of sightings) kinds.set(kind, (kinds.get(kind) ?? 0) + 1);
    const firsts = sightings.filter(({ kind }, index) => kind !== sightings[index - 1]?.kind);
    const examples = firsts.map(
      ({ kind, sample, field, row }) => `${KINDS[kind]} (${sample}) in ${field} at ${placeOf(row)}`,
    );
    const samples = [...new Set([...firsts, ...sightings.slice(0, MOST_SAMPLES)])].slice(0, MOST_SAMPLES);
    return {
      verdict: "risk",
      detail: `Personal data is in ${counted(rows, "row")} of ${whole(size)}${sightings.length > firsts.length ? ", such as" : ":"} ${joined(examples)}.`,
      faults: [...new Set(sightings.map(({ kind, field }) => `${kind} in ${field}`))],
      metadata: {
        value: rows,
        limit: 0,
        kinds: Object.fromEntries(kinds),
        samples: samples.map(({ row, ...sighting }) => ({ ...sighting, row: row + 1, place: placeOf(row) })),
      },
    };
  },
};

function sightingsIn({ inputs = [], metadata = [], expected, predicted, protected: groups }: CheckContext): Sighting[] {
  const sightings: Sighting[] = [];
  const isSuspect = suspectKeys();
  function scan(field: string, value: unknown, row: number, prefix = `${field}.`): void {
    if (typeof value === "string" || typeof value === "bigint" || couldBeCard(value)) {
      for (const { kind, masked: sample } of findPersonalData(String(value))) {
        sightings.push({ kind, field, sample, row });
      }
    } else if (typeof value === "object" && value !== null) {
      for (const [key, member] of Object.entries(value)) {
        if (isSuspect(key)) scan(field, key, row);
        if (typeof member !== "number" || couldBeCard(member)) scan(prefix + key, member, row);
      }
    }
  }
  for (const [row, input] of inputs.entries()) scan("input", input, row, "");
  for (const [row, fields] of metadata.entries()) scan("metadata", fields, row);
  // Labels and groups mostly repeat what was just read, so they count only for rows that are clean so far.
  const found = new Set(sightings.map(({ row }) => row));
  for (const [field, values = []] of Object.entries({ expected, predicted, ...groups })) {
    for (const [row, value] of values.entries())
      if (typeof value === "string" && !found.has(row)) scan(field, value, row);
  }
  return sightings;
}

/** Whether a key holds personal data. Every row has the same few keys, so each is read once. */
function suspectKeys(): (key: string) => boolean {
  const answers = new Map<string, boolean>();
  return (key) => {
    if (!answers.has(key)) answers.set(key, findPersonalData(key).length > 0);
    return answers.get(key) === true;
  };
}
