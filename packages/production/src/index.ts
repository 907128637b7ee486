export type { ProductionDrift } from "./drift/drift.js";
export type { ProductionMetrics } from "./tallies/summary.js";
