import http from "node:http";
import https from "node:https";
import type { Socket } from "node:net";
import type { Duplex } from "node:stream";
import type { SecureContext } from "node:tls";
import { getOrMake } from "../../model/get-or-make.ts";
import type { Failure } from "../../model/outcome.ts";
import { IdleSockets } from "../../network/idle-sockets.ts";
import { usualTls } from "../../network/trust.ts";
import type { AddressPolicy } from "./address-guard.ts";
import { connectTcp, type DialOptions, dial } from "./dial.ts";
import { permittedAddresses, type Resolver } from "./resolver.ts";

/** Under the 5 s after which Node and Apache servers close an idle connection. */
const MAX_IDLE_MS = 4000;
const MAX_IDLE_SOCKETS = 200;
const MAX_TLS_SESSIONS = 200;
/** All that a server sends when it turns down our first message, say for want of a shared cipher. */
const TLS_ALERT_BYTES = 7;

/** What a request and the connection being made for it tell each other. */
export interface Progress {
  /** Ends a connection that is still being made, which destroying its request does not. */
  signal: AbortSignal;
  /** Gives the failure that a timeout now would be, if the wait is not the endpoint's doing. */
  ifTimedOut?: () => Failure | undefined;
  /** Whether the TLS handshake has got far enough for client certificates to matter. */
  gotServerHello?: () => boolean;
}

/** An agent passes a request's options on to its hooks, these among them. */
export interface ConnectOptions {
  progress: Progress;
  policy: AddressPolicy;
  /** Names the tenant and its TLS material. */
  owner: string;
  secureContext?: SecureContext;
}

export interface Tunnels {
  open(target: Omit<DialOptions, "signal">, progress: Progress): Promise<Socket>;
}

type AgentOptions = ConnectOptions & { host: string; port: number | string; socket?: Socket };

/** Node documents these as hooks to override, but its types leave them out. */
interface AgentHooks {
  getName(options: AgentOptions): string;
  createConnection(
    options: AgentOptions,
    done?: (error: Error | null, socket?: Duplex) => void,
  ): Duplex | undefined;
}

/**
 * TLS starts its handshake at once on a socket that is connected. If the answer comes before the request has taken
 * the socket over, a tick later, Node 24 takes it for stray data and hangs up. So the socket is presented as TLS
 * usually meets one: still connecting, until the next turn of the event loop.
 */
function connectingAgain(socket: Socket): Socket {
  setImmediate(() => Object.assign(socket, { connecting: false }).emit("connect"));
  return Object.assign(socket, { connecting: true });
}

/**
 * Kept-alive sockets and TLS sessions. An agent files both under a name, which here includes their owner and
 * the address policy, so neither is ever used for another tenant or with other credentials.
 */
export class Connections {
  private readonly agents = new Map<string, http.Agent>();
  readonly idle = new IdleSockets({ maxIdleMs: MAX_IDLE_MS, maxCount: MAX_IDLE_SOCKETS });

  constructor(
    private readonly resolver: Resolver,
    private readonly proxy?: () => Promise<Tunnels>,
  ) {}

  agentFor(protocol: string): http.Agent {
    this.idle.dropStale();
    return getOrMake(this.agents, protocol, () => this.createAgent(protocol === "https:"));
  }

  /** To exactly the addresses that were checked, so a name cannot change in between. */
  private async connect({ host, port, policy, progress }: AgentOptions): Promise<Socket> {
    const target = { addresses: await permittedAddresses(this.resolver, policy, host), port: Number(port) };
    return this.proxy
      ? (await this.proxy()).open(target, progress)
      : dial({ ...target, signal: progress.signal }, connectTcp);
  }

  private createAgent(secure: boolean): http.Agent {
    const agent = secure
      ? new https.Agent({ keepAlive: true, maxCachedSessions: MAX_TLS_SESSIONS })
      : new http.Agent({ keepAlive: true });
    const hooks = agent as unknown as AgentHooks;
    const nameOfHost = hooks.getName.bind(agent);
    hooks.getName = (options) => {
      const { owner, policy } = options;
      return `${owner} ${policy.publicOnly} ${policy.allowedRanges} ${nameOfHost(options)}`;
    };
    // The agent's own method sends the host's name, checks the certificate against it, and resumes TLS sessions.
    const connectTls = hooks.createConnection.bind(agent);
    const startTls = (options: AgentOptions, socket: Socket): Duplex | undefined => {
      const { bytesRead } = socket;
      options.progress.gotServerHello = () => socket.bytesRead - bytesRead > TLS_ALERT_BYTES;
      const { secureContext = usualTls() } = options;
      return connectTls({ ...options, secureContext, socket: connectingAgain(socket) });
    };
    hooks.createConnection = (options, done) => {
      this.connect(options)
        .then((socket) => (secure ? startTls(options, socket) : socket))
        .then(
          (socket) => done?.(null, socket),
          (error: Error) => done?.(error),
        );
      return undefined;
    };
    return this.idle.watch(agent);
  }

  close(): void {
    for (const agent of this.agents.values()) agent.destroy();
  }
}
