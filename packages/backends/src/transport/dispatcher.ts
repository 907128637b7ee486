import { Socket } from "node:net";
import { DecGuardError } from "@decguard/contracts";
import type { buildConnector, Dispatcher } from "undici";
import { isLoopback } from "./url-rules.js";

/** The connections to one origin, through the environment's proxy unless it is loopback. */
export async function dispatcherFor(url: URL, closed: AbortSignal): Promise<Dispatcher> {
  const undici = await import("undici");
  const connect = cancellable(undici.buildConnector({}), closed);
  // undici's timers are off, because one of ours covers a whole attempt.
  const options = { headersTimeout: 0, bodyTimeout: 0, connect };
  if (isLoopback(url)) return new undici.Pool(url.origin, options);
  try {
    return new undici.EnvHttpProxyAgent({ ...options, proxyTunnel: false });
  } catch {
    throw new DecGuardError("backend", "HTTPS_PROXY or HTTP_PROXY does not hold a URL such as http://proxy:3128");
  }
}

/**
 * Destroying a dispatcher leaves alone a connection that is still being made, which would keep the process alive. A
 * socket's own `signal` option is no cure: Node never lets go of the sockets that were given one.
 */
function cancellable(connector: buildConnector.connector, closed: AbortSignal): buildConnector.connector {
  return (options, callback) => {
    const cancel = () => socket instanceof Socket && socket.destroy(new Error("closed"));
    closed.addEventListener("abort", cancel);
    const socket: unknown = connector(options, (...outcome) => {
      closed.removeEventListener("abort", cancel);
      callback(...outcome);
    });
  };
}
