import { loopbackServer, mentioned, refuse } from "./loopback-server.js";

/** 0.6 for the option that the input mentions, in two spellings, 0.2 for the next, and the rest on a word. */
function byMention({ messages: [system, user] }) {
  const options = [...system.content.matchAll(/^([A-T])\. ([^:\n]+)/gm)];
  const top = mentioned(
    options.map(([, , label]) => label),
    user.content,
  );
  const [letter, next] = [options[top][1], options[(top + 1) % options.length][1]];
  const tokens = [
    [letter, 0.5],
    [` ${letter.toLowerCase()}`, 0.1],
    [next, 0.2],
    ["The", 0.2],
  ];
  return tokens.map(([token, p]) => ({ token, logprob: Math.log(p) }));
}

/** Chat completions with logprobs under the base `${url}/v1`. `topLogprobs(body)` gives the first token's entries. */
export function openAiServer(topLogprobs = byMention) {
  return loopbackServer(({ url, body, index }, response) => {
    if (url.split("?")[0] !== "/v1/chat/completions") return refuse(response, 404);
    const top_logprobs = topLogprobs(body);
    const logprobs = top_logprobs ? { content: [{ ...top_logprobs[0], top_logprobs }] } : null;
    return {
      id: `chatcmpl-${index}`,
      model: `${body.model}-2026-01-01`,
      choices: [{ index: 0, message: { role: "assistant", content: top_logprobs?.[0]?.token ?? "" }, logprobs }],
      usage: { prompt_tokens: 50, completion_tokens: 1, total_tokens: 51 },
    };
  });
}

/** 0.7 for the option that the input mentions, and the rest shared by the others. */
function shares(options, input) {
  const top = mentioned(options, input);
  return options.map((_, index) => (index === top ? 0.7 : 0.3 / (options.length - 1)));
}

const DECISION_ANSWERS = {
  predicate: (_, input) => ({ probability: mentioned(["no", "yes"], input) ? 0.93 : 0.07 }),
  choice({ choices }, input) {
    const values = choices.map(({ value }) => value);
    const probabilities = shares(values, input).map((probability, index) => ({ probability, value: values[index] }));
    return { choice: values[mentioned(values, input)], confidence: 0.6, probabilities: probabilities.reverse() };
  },
  score({ levels }, input) {
    const labels = levels.map(({ label }) => label);
    const probabilities = shares(labels, input).map((probability, value) => ({
      label: labels[value],
      probability,
      value,
    }));
    const score = probabilities.reduce((sum, { probability, value }) => sum + probability * value, 0);
    return { score, confidence: 0.6, probabilities };
  },
};

/**
 * OpenAI's Decisions API under the base `${url}/v1`. It refuses to answer the input "forbidden", and `edit(response)`
 * may change a response before it is sent.
 */
export function decisionsServer(edit = (_response) => {}) {
  return loopbackServer(({ url, body, index }, response) => {
    if (url !== "/v1/decisions") return refuse(response, 404);
    const { model, input, questions } = body;
    const answers = questions.map(({ type, name = null, ...question }) =>
      input === "forbidden" ? { type: "refusal", name } : { type, name, ...DECISION_ANSWERS[type](question, input) },
    );
    const usage = {
      input_tokens: 40,
      input_tokens_details: { cache_write_tokens: 0, cached_tokens: 0 },
      output_tokens: 0,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: 40,
    };
    const decision = { answers, model: `${model}-2026-01-01`, usage };
    edit(decision);
    response.setHeader("x-request-id", `req_${index}`);
    return decision;
  });
}
