import { type Issue, textMap } from "@decguard/contracts/internal";
import { z } from "zod";
import { isCredentialName, urlSchema, variableName } from "./url-rules.js";

export const headerValue = /^[\t\x20-\x7e\x80-\xff]*$/;

const HEADER_NAME = /^[!#$%&'*+.^_`|~\w-]+$/;
const CONNECTION_HEADERS = ["connection", "content-length", "expect", "keep-alive", "transfer-encoding", "upgrade"];

export const maxRetries = (byDefault: number) =>
  z.int().min(0).max(5).default(byDefault).describe("Further attempts after a connection failure or an overload.");

/** The settings of every provider that speaks HTTP. */
export const endpointSchema = z.strictObject({
  url: urlSchema.optional().describe("Where each decision is posted."),
  url_env: variableName.optional().describe("The environment variable that holds the URL, in place of url."),
  health_url: urlSchema.optional().describe("Fetched before a run; any 2xx status is healthy."),
  timeout_s: z.number().positive().max(600).default(30).describe("Seconds for one attempt, its body included."),
  max_retries: maxRetries(0),
  retry_backoff_s: z.number().min(0).max(60).default(0.5).describe("Seconds before the first retry; then it doubles."),
  bearer_token_env: variableName.optional().describe("The environment variable that holds the bearer token."),
  headers_from_env: textMap(variableName)
    .optional()
    .describe("Header → the environment variable that holds its value."),
  headers: textMap(z.string().regex(headerValue, "must be one line of Latin-1 text"))
    .optional()
    .describe("Fixed headers that are not secret."),
});

export type EndpointSettings = z.output<typeof endpointSchema>;

export function* checkEndpoint(settings: EndpointSettings): Iterable<Issue> {
  const { url, url_env, health_url, bearer_token_env, headers = {}, headers_from_env = {} } = settings;
  if (url === undefined && url_env === undefined) yield { path: ["url"], message: "is required, or else url_env" };
  if (url !== undefined && url_env !== undefined) yield { path: ["url_env"], message: "give url or url_env, not both" };

  const setBy = new Map(bearer_token_env ? [["authorization", "bearer_token_env"]] : []);
  for (const [setting, map] of Object.entries({ headers_from_env, headers })) {
    for (const [name, value] of Object.entries(map)) {
      const path = [setting, name];
      const earlier = setBy.get(name.toLowerCase());
      setBy.set(name.toLowerCase(), setting);
      if (!HEADER_NAME.test(name)) yield { path, message: "is not a header name" };
      else if (CONNECTION_HEADERS.includes(name.toLowerCase())) yield { path, message: "is set by the connection" };
      else if (setting === "headers" && (isCredentialName(name) || /^bearer\s/i.test(value))) {
        yield { path, message: "a contract holds no credentials; use bearer_token_env or headers_from_env" };
      } else if (earlier) yield { path, message: `is set by ${earlier} too; keep one of them` };
    }
  }

  const sendsCredentials = bearer_token_env !== undefined || Object.keys(headers_from_env).length > 0;
  if (url && health_url && sendsCredentials && new URL(url).origin !== new URL(health_url).origin) {
    yield { path: ["health_url"], message: OTHER_ORIGIN };
  }
}

export const OTHER_ORIGIN = "must have the scheme, host and port of the URL, because credentials are sent to both";
