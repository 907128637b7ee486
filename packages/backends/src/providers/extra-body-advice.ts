import { LETTERS } from "./logprobs.js";

/** The fields of a chat request about which servers differ. */
const FIELDS = ["max_completion_tokens", "max_tokens", "top_logprobs"];

/** What servers most often allow, for one that does not say. */
const USUAL_MOST_LOGPROBS = 5;
const USUAL_FEWEST_TOKENS = 16;

type Fields = Record<string, unknown>;

/** The `extra_body` that mends a chat request which a server has refused with this message, if there is one. */
export function extraBodyAdvice(message: string, extraBody: Fields = {}): string | undefined {
  const mends = { ...mendTokenLimit(message, extraBody), ...mendLogprobs(message, extraBody) };
  if (Object.entries(mends).every(([field, value]) => extraBody[field] === value)) return undefined;
  // What was mended before is shown again, so that following the advice does not undo it.
  const fields = Object.entries({ ...extraBody, ...mends }).filter(([field]) => FIELDS.includes(field));
  const written = `{${fields.map(([field, value]) => `${field}: ${JSON.stringify(value)}`).join(", ")}}`;
  const hasOthers = Object.keys(extraBody).some((field) => !FIELDS.includes(field));
  return `set extra_body: ${written}${hasOthers ? ", beside its other fields" : ""}`;
}

function mendTokenLimit(message: string, extraBody: Fields): Fields {
  // An input that is too long is refused in words that name the same fields.
  if (!/max_(completion_|output_)?tokens/.test(message) || /context|too (large|long)/i.test(message)) return {};
  if (/minimum|at least|greater than|higher|too (small|low)|>=/i.test(message)) {
    const field = extraBody.max_completion_tokens === null ? "max_tokens" : "max_completion_tokens";
    const stated = /(?:>=|at least|or equal to|minimum(?: value)?(?: of| is|:)?) ?(\d+)/i.exec(message)?.[1];
    return { [field]: stated ? Number(stated) : USUAL_FEWEST_TOKENS };
  }
  return message.includes("max_completion_tokens") ? { max_completion_tokens: null, max_tokens: 1 } : {};
}

function mendLogprobs(message: string, extraBody: Fields): Fields {
  const aboutLogprobs = /(top_)?logprobs.*/is.exec(message);
  const areTurnedOff = extraBody.logprobs === false || extraBody.logprobs === null;
  if (!aboutLogprobs || areTurnedOff) return {};
  const [words, isAboutCount] = aboutLogprobs;
  const asked = typeof extraBody.top_logprobs === "number" ? extraBody.top_logprobs : LETTERS.length;
  // A number that stands by itself, and not in a name such as gpt-4.1, is taken for the limit.
  const limits = [...words.matchAll(/(less than |< ?)?(?<![\w.-])(\d+)(?![\w-]|\.\d)/g)]
    .map(([, isExcluded, number]) => Number(number) - (isExcluded ? 1 : 0))
    .filter((limit) => limit > 0 && limit < asked);
  if (limits.length > 0) return { top_logprobs: Math.max(...limits) };
  // Nothing mends a server that gives no logprobs at all.
  const isUnknown = /unsupported|not supported|unknown|unrecogni[sz]ed|not permitted/i.test(message);
  return isAboutCount && !isUnknown && asked > USUAL_MOST_LOGPROBS ? { top_logprobs: USUAL_MOST_LOGPROBS } : {};
}
