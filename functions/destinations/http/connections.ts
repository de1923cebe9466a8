import http from "node:http";
import https from "node:https";
import type { Socket } from "node:net";
import type { Duplex } from "node:stream";
import { IdleSockets } from "../../network/idle-sockets.ts";
import type { AddressPolicy } from "./address-guard.ts";
import { dial } from "./dial.ts";
import { permittedAddresses, type Resolver } from "./resolver.ts";

/** Under the 5 s after which Node and Apache servers close an idle connection. */
const MAX_IDLE_MS = 4000;
const MAX_IDLE_SOCKETS = 200;

/** An agent passes a request's options on to `createConnection`, its own among them. */
export interface ConnectOptions {
  /** Ends a connection that is still being made, which destroying its request does not. */
  connectSignal: AbortSignal;
}

/** Node documents this as a hook to override, but its types leave it out. */
interface AgentHooks {
  createConnection(
    options: ConnectOptions & { host: string; port: number | string; socket?: Socket },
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

/** Kept-alive sockets, pooled by address policy: one tenant's permitted socket is never another's. */
export class Connections {
  private readonly agents = new Map<string, http.Agent>();
  readonly idle = new IdleSockets({ maxIdleMs: MAX_IDLE_MS, maxCount: MAX_IDLE_SOCKETS });

  constructor(private readonly resolver: Resolver) {}

  agentFor(protocol: string, policy: AddressPolicy): http.Agent {
    this.idle.dropStale();
    const name = `${protocol} ${policy.publicOnly} ${policy.allowedRanges.join(" ")}`;
    const agent = this.agents.get(name) ?? this.createAgent(protocol === "https:", policy);
    this.agents.set(name, agent);
    return agent;
  }

  /** Its sockets dial exactly the addresses that were checked, so a name cannot change in between. */
  private createAgent(secure: boolean, policy: AddressPolicy): http.Agent {
    const agent = new (secure ? https : http).Agent({ keepAlive: true });
    const hooks = agent as unknown as AgentHooks;
    // The agent's own method checks the certificate against the host's name, and resumes TLS sessions.
    const startTls = hooks.createConnection.bind(agent);
    hooks.createConnection = (options, done) => {
      permittedAddresses(this.resolver, policy, options.host)
        .then((addresses) => dial({ addresses, port: Number(options.port), signal: options.connectSignal }))
        .then((socket) => (secure ? startTls({ ...options, socket: connectingAgain(socket) }) : socket))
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
