/** The column in which `decguard sample` says how many records a row stands for. It marks a file as such a sample. */
export const SAMPLE_WEIGHT = "decguard_weight";

/** Whether cases are from a sample in which some records were likelier to be drawn than others. */
export function hasUnequalWeights(cases: readonly { metadata: Record<string, unknown> }[]): boolean {
  // A table's metadata is text, and a spreadsheet may have saved it with a decimal comma.
  const weights = cases.map(({ metadata }) => String(metadata[SAMPLE_WEIGHT] ?? "").replace(",", "."));
  return new Set(weights).size > 1;
}

export const UNEQUAL_WEIGHTS = `its cases differ in ${SAMPLE_WEIGHT}, so they are no fair sample of production`;
