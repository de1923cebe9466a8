import { EventEmitter, once } from "node:events";
import { type RequestOptions, request } from "node:http";
import { isIP, isIPv6, type Socket } from "node:net";
import { connect as connectTls } from "node:tls";
import type { Failure } from "../../model/outcome.ts";
import { type Clock, MINUTE_MS, SECOND_MS } from "../../model/time.ts";
import { hostOf } from "./address-guard.ts";
import type { Progress, Tunnels } from "./connections.ts";
import { connectTcp, type DialOptions, dial } from "./dial.ts";
import { ExplainedError } from "./failures.ts";
import { permittedAddresses, type Resolver } from "./resolver.ts";

// A proxy library's agent would hand the proxy a name to resolve, past the address guard, and would pass off
// the proxy's refusal as the endpoint's response. So CONNECT is made here, with Node's own client.

export interface ProxySettings {
  url: string;
  /** Gives `user:password`, from a copy no older than the caller will accept. */
  login?(maxAgeMs: number): Promise<string>;
}

/** The platform chose the proxy, so its own address may be private. */
const ANY_NETWORK = { publicOnly: false, allowedRanges: [] };
/** A slow name server or token server may have left the proxy less than this, and a timeout is then theirs. */
const FAIR_WAIT_MS = 500;
const REREAD_LOGIN_MS = 5 * SECOND_MS;
/** An endpoint's queue waits for a tenth of the time that the proxy has been failing, within these bounds. */
const PAUSE_MS = { least: 5 * SECOND_MS, most: 5 * MINUTE_MS };

/** Tenants read the message, so it never says where the proxy is. */
class ProxyFault extends Error {}
class LoginRefused extends ProxyFault {}

function faultOf(what: string): (error: NodeJS.ErrnoException & { kind?: string }) => never {
  return (error) => {
    throw new ProxyFault(`${what} (${error.code ?? error.kind ?? error.name})`);
  };
}

function unreachable(how: string): Error {
  const message = `Connection failed: the platform's egress proxy could not reach the host (${how})`;
  return new ExplainedError({ code: "unreachable", message });
}

/** A proxy that works answers 403 for a destination that its rules forbid, and 5xx for one that it cannot reach. */
function errorOfStatus(status: number): Error | undefined {
  if (status >= 200 && status < 300) return undefined;
  if (status >= 500) return unreachable(`HTTP ${status}`);
  if (status === 407) return new LoginRefused("refused its login (HTTP 407)");
  if (status !== 403) return new ProxyFault(`would not open a tunnel (HTTP ${status})`);
  const message = "Blocked: the platform's egress proxy does not allow this address or port (HTTP 403)";
  return new ExplainedError({ code: "blocked_address", message });
}

async function statusOf(socket: Socket, options: RequestOptions, signal: AbortSignal): Promise<number> {
  const asking = request({ ...options, createConnection: () => socket }).on("error", () => undefined);
  const [response] = await once(asking.end(), options.method === "CONNECT" ? "connect" : "response", {
    signal,
  });
  return response.statusCode;
}

interface Ask {
  authority: string;
  login?: string;
  signal: AbortSignal;
}

/** Lets `dial` race tunnels to a host's addresses as it races sockets. */
class Tunnel extends EventEmitter {
  readonly socket: Promise<Socket>;
  private readonly opening = new AbortController();

  constructor(open: (signal: AbortSignal) => Promise<Socket>) {
    super();
    this.socket = open(this.opening.signal);
    this.socket.then(
      (socket) => (this.opening.signal.aborted ? socket.destroy() : this.emit("connect")),
      (error: unknown) => this.emit("error", error),
    );
  }

  destroy(): void {
    this.opening.abort();
  }
}

/** Connects to addresses that the guard has checked. The proxy never learns a name that it could resolve otherwise. */
export class EgressProxy implements Tunnels {
  private readonly url: URL;
  private failingSince?: number;

  constructor(
    private readonly settings: ProxySettings,
    private readonly resolver: Resolver,
    private readonly clock: Clock,
  ) {
    this.url = new URL(settings.url);
  }

  async open(target: Omit<DialOptions, "signal">, progress: Progress): Promise<Socket> {
    const through = async (login: string | undefined): Promise<Socket> => {
      const tunnel = await dial({ ...target, signal: progress.signal }, (address, port) => {
        const authority = `${isIPv6(address) ? `[${address}]` : address}:${port}`;
        return new Tunnel(async (signal) => {
          const socket = await this.reach(signal).catch(faultOf("could not be reached"));
          // From here on, a proxy's silence is most likely the endpoint's.
          progress.ifTimedOut = undefined;
          return this.ask(socket, { authority, login, signal });
        });
      });
      return tunnel.socket;
    };
    const blameFrom = performance.now() + FAIR_WAIT_MS;
    progress.ifTimedOut = () =>
      performance.now() < blameFrom ? undefined : this.failure("could not be reached in time");
    try {
      // A login that works is kept, so that deliveries go on while Secrets Manager is down.
      const login = await this.login(Number.POSITIVE_INFINITY);
      return await through(login).catch(async (error: unknown) => {
        const latest = error instanceof LoginRefused ? await this.login(REREAD_LOGIN_MS) : login;
        return latest === login ? Promise.reject(error) : through(latest);
      });
    } catch (error) {
      throw error instanceof ProxyFault ? new ExplainedError(this.failure(error.message)) : error;
    }
  }

  private login(maxAgeMs: number): Promise<string> | undefined {
    return this.settings.login?.(maxAgeMs).catch(faultOf("has a login that could not be read"));
  }

  private async reach(signal: AbortSignal): Promise<Socket> {
    const host = hostOf(this.url);
    const secure = this.url.protocol === "https:";
    const port = Number(this.url.port || (secure ? 443 : 80));
    const addresses = await permittedAddresses(this.resolver, ANY_NETWORK, host);
    const plain = await dial({ addresses, port, signal }, connectTcp);
    const socket = secure
      ? connectTls({ socket: plain, host, servername: isIP(host) ? undefined : host })
      : plain;
    signal.addEventListener("abort", () => socket.destroy());
    // An error that nobody hears ends the process, and the socket changes hands between promises.
    if (secure)
      await once(
        socket.on("error", () => undefined),
        "secureConnect",
        { signal },
      );
    return socket;
  }

  private async ask(socket: Socket, { authority, login, signal }: Ask): Promise<Socket> {
    const authorization = login && {
      "proxy-authorization": `Basic ${Buffer.from(login).toString("base64")}`,
    };
    const headers = { host: authority, connection: "keep-alive", ...authorization };
    const error = await statusOf(socket, { method: "CONNECT", path: authority, headers }, signal).then(
      errorOfStatus,
      // Some proxies hang up when they cannot connect. So does a load balancer that has no proxy left behind it.
      () =>
        this.checkAlive(signal).then(
          () => unreachable("it hung up"),
          faultOf("did not answer as a proxy does"),
        ),
    );
    if (!(error instanceof ProxyFault)) this.failingSince = undefined;
    if (!error) return socket;
    socket.destroy();
    throw error;
  }

  /** Any response will do. `OPTIONS *` is about the server itself, so it goes no further. */
  private async checkAlive(signal: AbortSignal): Promise<void> {
    const socket = await this.reach(signal);
    const question = { method: "OPTIONS", path: "*", headers: { host: this.url.host } };
    await statusOf(socket, question, signal).finally(() => socket.destroy());
  }

  private failure(what: string): Failure {
    const now = this.clock.now();
    this.failingSince ??= now;
    const pauseMs = Math.round((now - this.failingSince) / 10);
    return {
      code: "proxy",
      message: `Not sent: the platform's egress proxy ${what}`,
      retryAfterMs: Math.min(Math.max(pauseMs, PAUSE_MS.least), PAUSE_MS.most),
    };
  }
}
