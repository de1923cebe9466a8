import { connect, type Socket } from "node:net";

/** How long an address has to itself before the next is tried as well: RFC 8305's figure. */
const HEAD_START_MS = 250;
/** Lambda has 1,024 file descriptors, and hundreds of requests may be dialling a host that does not answer. */
const MAX_AT_ONCE = 3;
const MAX_SPARES = 64;
/** At either limit, the oldest connection has this much longer before it makes room. */
const LAST_CHANCE_MS = 1000;

/** The whole process's connections that were begun beside another for the same request. */
const spares = new Set<Dialling>();

/** A connection that is being made: a socket, or a tunnel through a proxy. */
export interface Dialling {
  on(event: "error", listener: (error: Error) => void): unknown;
  once(event: "connect", listener: () => void): unknown;
  destroy(): void;
}

export type Connector<T extends Dialling> = (address: string, port: number) => T;

export const connectTcp: Connector<Socket> = (host, port) =>
  connect({ host, port, noDelay: true, keepAlive: true, keepAliveInitialDelay: 1000 });

export interface DialOptions {
  /** At least one, in order of preference. */
  addresses: string[];
  port: number;
  signal: AbortSignal;
}

/**
 * Connects to whichever address answers first. Node's `autoSelectFamily` gives each address up when it starts
 * the next, so a host over 250 ms away is left to its last: often IPv6, which Lambda does not have.
 */
export function dial<T extends Dialling>(
  { addresses, port, signal }: DialOptions,
  connector: Connector<T>,
): Promise<T> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const untried = [...addresses];
    /** Oldest first. */
    const pending = new Set<T>();
    const errors: Error[] = [];
    let timer: NodeJS.Timeout | undefined;

    const forget = (socket: T): boolean => {
      spares.delete(socket);
      return pending.delete(socket);
    };
    const giveUp = (socket: T): void => {
      forget(socket);
      socket.destroy();
    };
    const stop = (): void => {
      clearTimeout(timer);
      signal.removeEventListener("abort", onAbort);
      pending.forEach(giveUp);
    };
    const fail = (error: unknown): void => {
      stop();
      reject(error);
    };
    const onAbort = (): void => fail(signal.reason);

    const tryNext = (): void => {
      clearTimeout(timer);
      const rank = addresses.length - untried.length;
      const address = untried.shift();
      if (address === undefined) {
        // The preferred address's error says most about the endpoint. IPv6's may only be about us.
        if (pending.size === 0) fail(errors.find(Boolean));
        return;
      }
      const socket = connector(address, port);
      if (pending.size > 0) spares.add(socket);
      pending.add(socket);
      socket.on("error", (error) => {
        errors[rank] = error;
        if (forget(socket)) tryNext();
      });
      socket.once("connect", () => {
        forget(socket);
        stop();
        resolve(socket);
      });
      if (untried.length > 0) timer = setTimeout(tryAnother, HEAD_START_MS);
    };

    const tryAnother = (): void => {
      if (pending.size < MAX_AT_ONCE && spares.size < MAX_SPARES) tryNext();
      else timer = setTimeout(replaceOldest, LAST_CHANCE_MS);
    };
    const replaceOldest = (): void => {
      const [oldest] = pending;
      if (oldest) giveUp(oldest);
      tryNext();
    };

    signal.addEventListener("abort", onAbort);
    tryNext();
  });
}
