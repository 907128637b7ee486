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
