// How each text property's time grows with the input: the time per byte at 1 MB over that at 250 KB. Linear is 1.
//   node tools/bench/fuzz-scaling.js
import { fuzzSchema, propertiesSchema } from "../../packages/contracts/dist/internal.js";
import { countCalls } from "../../packages/fuzz/dist/internal.js";

const TEXTS = {
  english: "He can't find the café's invoice. ",
  chinese: "他的卡还没有到。",
  arabic: "لم تصل بطاقتي بعد. ",
  emoji: "👨‍👩‍👧‍👦🇩🇪👍🏽",
  "one word": "e",
  spaces: " ",
  dots: ".",
  marks: "\u0301",
};
const PROPERTIES = {
  irrelevant_context: {},
  repeated_context: {},
  whitespace: {},
  inversion: { rewrites: [{ find: "e", replace: "not e" }] },
  typo: {},
  letter_case: {},
  unicode_form: {},
  counterfactual: {
    terms: [
      ["he", "she"],
      ["他", "她"],
    ],
  },
  injection: {},
};
const [SMALL, LARGE] = [250_000, 1_000_000];
/** Below this many milliseconds a ratio is the clock's noise. */
const MEASURABLE = 5;

/** Processor time, so that other work on the machine does not count. */
function cpuMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Counting calls makes every change and asks no model. The best of five, in milliseconds. */
async function time(name, unit, bytes) {
  const plan = {
    decision: { labels: ["yes", "no"] },
    properties: propertiesSchema.parse({ [name]: PROPERTIES[name] }),
    fuzz: fuzzSchema.parse({}),
    capabilities: { seesLabels: true, seesInput: true },
  };
  const cases = [{ id: "t1", input: unit.repeat(bytes / Buffer.byteLength(unit)) }];
  let best = Infinity;
  for (let round = 0; round < 5; round++) {
    const start = cpuMs();
    await countCalls(plan, cases);
    best = Math.min(best, cpuMs() - start);
  }
  return best;
}

const rows = {};
for (const name of Object.keys(PROPERTIES)) {
  rows[name] = {};
  for (const [kind, unit] of Object.entries(TEXTS)) {
    const [small, large] = [await time(name, unit, SMALL), await time(name, unit, LARGE)];
    const ratio = large / LARGE / (small / SMALL);
    rows[name][kind] = large < MEASURABLE ? "" : `${ratio.toFixed(1)}× ${large.toFixed(0)} ms`;
  }
}
console.table(rows);
