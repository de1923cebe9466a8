import type { Agent, ClientRequest } from "node:http";
import type { Duplex } from "node:stream";

/** Node documents both as hooks to override, but its types leave them out. */
interface AgentHooks {
  keepSocketAlive(socket: Duplex): void;
  reuseSocket(socket: Duplex, request: ClientRequest): void;
}

/**
 * Ends kept-alive sockets that have idled too long. Lambda freezes the process between invocations: no timer
 * fires, and a peer's close goes unread until after the next request has been written to the dead socket.
 */
export class IdleSockets {
  /** In the order in which they became idle. */
  private readonly idleSince = new Map<Duplex, number>();

  constructor(private readonly limits: { maxIdleMs: number; maxCount: number }) {}

  watch<A extends Agent>(agent: A): A {
    const hooks = agent as A & AgentHooks;
    const keepSocketAlive = hooks.keepSocketAlive.bind(agent);
    const reuseSocket = hooks.reuseSocket.bind(agent);
    hooks.keepSocketAlive = (socket) => {
      this.idleSince.set(socket, Date.now());
      return keepSocketAlive(socket);
    };
    hooks.reuseSocket = (socket, request) => {
      this.idleSince.delete(socket);
      reuseSocket(socket, request);
    };
    return agent;
  }

  /** To be called before each request. It goes by the wall clock, which runs on through a freeze. */
  dropStale(): void {
    const cutoff = Date.now() - this.limits.maxIdleMs;
    for (const [socket, since] of this.idleSince) {
      if (since > cutoff && this.idleSince.size <= this.limits.maxCount) return;
      this.idleSince.delete(socket);
      socket.destroy();
    }
  }

  /** For when one has turned out to be dead: the others that idled as long are likely dead too. */
  dropAll(): void {
    for (const socket of this.idleSince.keys()) socket.destroy();
    this.idleSince.clear();
  }
}
