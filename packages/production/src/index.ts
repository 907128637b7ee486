export type { ProductionDrift } from "./drift.js";
export type { ProductionMetrics } from "./metrics.js";
