import { connect, type Socket } from "node:net";

/** How long an address has to itself before the next is tried as well: RFC 8305's figure. */
const HEAD_START_MS = 250;
/** Each takes one of Lambda's 1,024 file descriptors. */
const MAX_AT_ONCE = 3;

export type Connector = (address: string, port: number) => Socket;

const connectTcp: Connector = (host, port) =>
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
export function dial({ addresses, port, signal }: DialOptions, connector = connectTcp): Promise<Socket> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const untried = [...addresses];
    /** Oldest first. */
    const pending = new Set<Socket>();
    const errors: Error[] = [];
    let headStart: NodeJS.Timeout | undefined;

    const giveUp = (socket: Socket): void => {
      pending.delete(socket);
      socket.destroy();
    };
    const stop = (): void => {
      clearTimeout(headStart);
      signal.removeEventListener("abort", onAbort);
      pending.forEach(giveUp);
    };
    const fail = (error: unknown): void => {
      stop();
      reject(error);
    };
    const onAbort = (): void => fail(signal.reason);

    const tryNext = (): void => {
      clearTimeout(headStart);
      const rank = addresses.length - untried.length;
      const address = untried.shift();
      if (address === undefined) {
        // The preferred address's error says most about the endpoint. IPv6's may only be about us.
        if (pending.size === 0) fail(errors.find(Boolean));
        return;
      }
      const [oldest] = pending;
      if (oldest && pending.size >= MAX_AT_ONCE) giveUp(oldest);
      const socket = connector(address, port);
      pending.add(socket);
      socket.on("error", (error) => {
        errors[rank] = error;
        if (pending.delete(socket)) tryNext();
      });
      socket.once("connect", () => {
        pending.delete(socket);
        stop();
        resolve(socket);
      });
      headStart = setTimeout(tryNext, HEAD_START_MS);
    };

    signal.addEventListener("abort", onAbort);
    tryNext();
  });
}
