import { loopbackServer, mentioned, refuse } from "./loopback-server.js";

/** As the real service rounds: two decimals, a sum of 0.99, and exact zeros. */
const rounded = (count, top) =>
  Array.from({ length: count }, (_, index) => (index === top ? 0.79 : index === (top + 1) % count ? 0.2 : 0));

const ANSWERS = {
  choice({ criteria }, state) {
    const labels = Object.keys(criteria);
    const top = mentioned(labels, state);
    const entries = rounded(labels.length, top).map((p, index) => [labels[index], p]);
    return { choice: labels[top], confidence: 0.6, probabilities: Object.fromEntries(entries.reverse()) };
  },
  noul: (_, state) => ({ noul: mentioned(["no", "yes"], state) ? 0.93 : 0.07 }),
  score({ criteria }, state) {
    const probabilities = rounded(criteria.length, mentioned(criteria, state));
    const score = probabilities.reduce((sum, p, level) => sum + p * level, 0);
    return { score, confidence: 0.6, legend: { ...criteria }, probabilities: { ...probabilities } };
  },
};

const isSound = ({ type, criteria }) =>
  Object.hasOwn(ANSWERS, type) && criteria !== null && Array.isArray(criteria) === (type === "score");

/**
 * Speaks System One at `${url}/v1/systemone`. With `key` it wants that bearer token, it answers every `limitEvery`-th
 * request with 429 and `Retry-After`, and `edit(response, request)` may change a response before it is sent.
 */
export function systemOneServer({ key = undefined, limitEvery = Infinity, edit = (_response, _request) => {} } = {}) {
  return loopbackServer((request, response) => {
    const { url, headers, body, index } = request;
    if (url !== "/v1/systemone") return refuse(response, 404);
    if (key && headers.authorization !== `Bearer ${key}`) return refuse(response, 401, {}, headers.authorization);
    if ((index + 1) % limitEvery === 0) return refuse(response, 429, { "retry-after": "0" });
    const questions = Object.entries(body.questions);
    if (!body.model || !questions.every(([, question]) => isSound(question))) return refuse(response, 422);
    response.setHeader("x-typesafe-request-id", `req_${index}`);
    const answers = questions.map(([name, asked]) => [
      name,
      { type: asked.type, ...ANSWERS[asked.type](asked, body.state) },
    ]);
    const answer = {
      model: "jev-1.13.0",
      usage: { input_tokens: 300, output_tokens: 40 },
      answers: Object.fromEntries(answers),
    };
    edit(answer, request);
    return answer;
  });
}
