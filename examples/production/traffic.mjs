// Made-up traffic of a ticket router, the same for the same seed. No real ticket is in it.

export const LABELS = ["billing", "shipping", "technical"];
const LOCALES = ["de", "en", "es", "fr", "it"];
const CHANNELS = ["chat", "email", "phone"];
const WEEK_MS = 7 * 24 * 3600 * 1000;

/**
 * `count` records over the week from `start`. The model is calibrated and right about 92% of the time, except that
 * `drift`, a map from locale to a share, takes that much accuracy away and leaves its confidence as it was.
 */
export function* traffic({ seed, count, start, drift = {} }) {
  const random = seeded(seed);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const rounded = (value) => Math.round(value * 1e4) / 1e4;
  for (let index = 0; index < count; index++) {
    const locale = pick(LOCALES);
    const selected = pick(LABELS);
    const [second, third] = LABELS.filter((label) => label !== selected);
    const confidence = rounded(0.995 - 0.45 * random() ** 5);
    const runnerUp = rounded((1 - confidence) * random());
    const byLabel = { [selected]: confidence, [second]: runnerUp, [third]: rounded(1 - confidence - runnerUp) };
    const right = random() < confidence - (drift[locale] ?? 0);
    const truth = right ? selected : random() * (1 - confidence) < runnerUp ? second : third;
    yield {
      id: `t${seed}-${index + 1}`,
      timestamp: new Date(Date.parse(start) + Math.floor((index * WEEK_MS) / count)).toISOString(),
      probabilities: Object.fromEntries(LABELS.map((label) => [label, byLabel[label]])),
      selected,
      action: confidence >= 0.8 ? "accept" : confidence >= 0.6 ? "fallback" : "human_review",
      outcome: random() < 0.8 ? truth : undefined,
      latency_ms: Math.round(400 - 350 * Math.log(1 - random())) / 10,
      metadata: { locale, channel: pick(CHANNELS) },
    };
  }
}

/** Mulberry32. */
function seeded(seed) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let word = Math.imul(state ^ (state >>> 15), state | 1);
    word ^= word + Math.imul(word ^ (word >>> 7), word | 61);
    return ((word ^ (word >>> 14)) >>> 0) / 2 ** 32;
  };
}
