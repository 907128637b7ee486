import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/**
 * A server on a free loopback port, closed after the test. `handle(request, response)` gets `{ method, url, headers,
 * text, body, index }`. What it returns is sent as JSON; if it returns nothing, the response is its own to end.
 */
export async function loopbackServer(handle) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const sent = await text(incoming).catch(() => undefined);
    if (sent === undefined) return;
    const { method, url, headers } = incoming;
    const request = { method, url, headers, text: sent, body: sent && JSON.parse(sent), index: requests.length };
    requests.push(request);
    const answer = await handle(request, response);
    if (answer === undefined) return;
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify(answer));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, requests, server, close };
}

/** Ends a response with a status. For `return refuse(response, 429)` in a handler. */
export function refuse(response, status, headers = {}, body = "") {
  response.writeHead(status, headers).end(body);
}

/** The position of the first label that the input mentions, or else 0. All the test servers decide by it. */
export function mentioned(labels, input) {
  const words = (typeof input === "string" ? input : JSON.stringify(input)).toLowerCase();
  return Math.max(
    0,
    labels.findIndex((label) => words.includes(label.toLowerCase())),
  );
}

/** An answer in `decguard.http/0.1` that gives 0.75 to the label that the input mentions. */
export function decide({ decision: { labels }, input }) {
  const top = mentioned(labels, input);
  const share = (index) => (index === top ? 0.75 : 0.25 / (labels.length - 1));
  return { probabilities: Object.fromEntries(labels.map((label, index) => [label, share(index)])) };
}

/** A sound endpoint for the `http` provider. Any GET is a healthy health check. */
export const decisionServer = () => loopbackServer(({ method, body }) => (method === "GET" ? {} : decide(body)));
