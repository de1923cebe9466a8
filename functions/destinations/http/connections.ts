import http from "node:http";
import https from "node:https";
import type { Duplex } from "node:stream";
import type { AddressPolicy } from "./address-guard.ts";
import { guardedLookup, type Resolver } from "./resolver.ts";

/** Under the 5 s after which Node and Apache servers close an idle connection. */
const MAX_IDLE_MS = 4000;
const MAX_IDLE_SOCKETS = 200;

/** Kept-alive sockets, pooled by address policy: one tenant's permitted socket is never another's. */
export class Connections {
  private readonly agents = new Map<string, http.Agent>();
  /** In the order in which they became idle. */
  private readonly idleSince = new Map<Duplex, number>();

  constructor(private readonly resolver: Resolver) {}

  agentFor(protocol: string, policy: AddressPolicy): http.Agent {
    this.dropStale();
    const name = `${protocol} ${policy.publicOnly} ${policy.allowedRanges.join(" ")}`;
    const agent = this.agents.get(name) ?? this.createAgent(protocol, policy);
    this.agents.set(name, agent);
    return agent;
  }

  private createAgent(protocol: string, policy: AddressPolicy): http.Agent {
    const options = { keepAlive: true, autoSelectFamily: true, lookup: guardedLookup(this.resolver, policy) };
    const agent = protocol === "https:" ? new https.Agent(options) : new http.Agent(options);
    // Node documents `reuseSocket` as a hook to override, but its types leave it out.
    const hooks = agent as http.Agent & { reuseSocket(socket: Duplex, request: http.ClientRequest): void };
    const reuseSocket = hooks.reuseSocket.bind(agent);
    hooks.reuseSocket = (socket, request) => {
      this.idleSince.delete(socket);
      reuseSocket(socket, request);
    };
    return agent.on("free", (socket: Duplex) => this.idleSince.set(socket, Date.now()));
  }

  /** By the wall clock, since timers stand still while Lambda has the process frozen. */
  private dropStale(): void {
    const cutoff = Date.now() - MAX_IDLE_MS;
    for (const [socket, since] of this.idleSince) {
      if (since > cutoff && this.idleSince.size <= MAX_IDLE_SOCKETS) return;
      this.idleSince.delete(socket);
      socket.destroy();
    }
  }

  /** For when one has turned out to be dead: the others that idled as long are likely dead too. */
  dropIdle(): void {
    for (const socket of this.idleSince.keys()) socket.destroy();
    this.idleSince.clear();
  }

  close(): void {
    for (const agent of this.agents.values()) agent.destroy();
  }
}
