const MB = 1024 * 1024;

/** Past these comes a quick refusal, so that no file or answer can exhaust time or memory. */
export const LIMITS = {
  contractBytes: MB,
  nesting: 64,
  rowBytes: 16 * MB,
  /** A JSON object that holds a list of rows, and so cannot be streamed. */
  wrappedRowsBytes: 256 * MB,
  responseBytes: 8 * MB,
  labels: 10_000,
  segmentGroups: 10_000,
  /** The pairs of a segment and a window that hold records, and the different answers within them. */
  timelineCells: 2_000_000,
  timelineAnswers: 20_000_000,
} as const;

export function nestsTooDeep(value: unknown, levels: number = LIMITS.nesting): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((child) => nestsTooDeep(child, levels - 1));
}
