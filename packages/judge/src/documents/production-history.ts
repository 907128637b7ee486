import { count } from "@decguard/contracts/internal";
import { type Change, type Gap, WATCHED_METRICS } from "@decguard/production/internal";
import { z } from "zod";

/** Both are null for the whole log. */
const placeShape = { key: z.string().nullable(), value: z.string().nullable() };

const changeSchema = z.strictObject({
  ...placeShape,
  metric: z.enum(WATCHED_METRICS),
  label: z.string().optional(),
  since: z.string(),
  until: z.string().nullable(),
  before: z.number(),
  after: z.number(),
}) satisfies z.ZodType<Change>;

const gapSchema = z.strictObject({
  ...placeShape,
  since: z.string(),
  until: z.string(),
  windows: count,
}) satisfies z.ZodType<Gap>;

const segmentNames = z.array(z.strictObject({ key: z.string(), value: z.string() })).default([]);

/** What a production report says of which segment changed, and since when. */
export const historyShape = {
  changes: z.array(changeSchema).default([]),
  gaps: z.array(gapSchema).default([]),
  /** What the search for changes could not see, in words. */
  unwatched: z.array(z.string()).default([]),
  new_segments: segmentNames,
  gone_segments: segmentNames,
};
