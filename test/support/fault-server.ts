import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { decide, loopbackServer, refuse } from "./loopback-server.js";

const MEGABYTE = Buffer.alloc(2 ** 20, " ");

/** The forms in which servers repeat a key. */
export const echoesOf = (key) => [
  key,
  encodeURIComponent(key),
  Buffer.from(key).toString("base64"),
  Buffer.from(key).toString("hex"),
];

function echo({ headers, url }) {
  const key = (headers.authorization ?? headers["x-api-key"] ?? "").replace(/^Bearer /, "");
  return { key, all: [...echoesOf(key), btoa(headers.authorization ?? ""), url, JSON.stringify(headers)].join(" ") };
}

/** Input → the kind of error that it must end as (null for an answer), and what the server does on it. */
export const FAULTS = {
  reset: ["unavailable", (_, response) => void response.socket.resetAndDestroy()],
  "cut short": [
    "unavailable",
    (_, response) => void response.writeHead(200, { "content-length": 99 }).write("{", () => response.destroy()),
  ],
  "not http": ["unavailable", (request, response) => void response.socket.end(`${echo(request).all}\r\n\r\n`)],
  silence: ["timeout", () => {}],
  stall: ["timeout", (_, response) => void response.write('{"probabilities": {')],
  drip: [
    "timeout",
    (_, response) => {
      const timer = setInterval(() => response.write(" "), 20);
      response.on("close", () => clearInterval(timer));
    },
  ],
  redirect: [
    "backend_error",
    (request, response) => refuse(response, 307, { location: `/moved?${echo(request).key}` }),
  ],
  "100 MB": [
    "invalid_response",
    (_, response) => pipeline(Readable.from(new Array(100).fill(MEGABYTE)), response).catch(() => {}),
  ],
  "100 MB announced": [
    "invalid_response",
    (_, response) => void response.writeHead(200, { "content-length": 100 * 2 ** 20 }).write("{"),
  ],
  html: ["invalid_response", (request, response) => void response.end(`<p>${echo(request).all}`)],
  "key in an error": [
    "backend_error",
    (request, response) => {
      const { key, all } = echo(request);
      response.writeHead(400, key, { "x-echo": all }).end(JSON.stringify({ error: all }));
    },
  ],
  "key as a label": ["invalid_response", (request) => ({ probabilities: { [`label ${echo(request).key}`]: 1 } })],
  "key as a probability": [
    "invalid_response",
    (request) => ({ probabilities: { [request.body.decision.labels[0]]: `${"-".repeat(60)}${echo(request).key}` } }),
  ],
  "key in metadata": [
    null,
    (request) => {
      const { key, all } = echo(request);
      const metadata = { note: all, nested: [{ [key]: all }], headers: request.headers };
      return { ...decide(request.body), model: key, model_version: all, metadata };
    },
  ],
};

/** An endpoint for the `http` provider that misbehaves when the input is a key of `FAULTS`, and is sound otherwise. */
export const faultServer = () =>
  loopbackServer((request, response) => {
    const { input } = request.body;
    if (request.method === "GET") return {};
    return Object.hasOwn(FAULTS, input) ? FAULTS[input][1](request, response) : decide(request.body);
  });
