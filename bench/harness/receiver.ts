import type { RequestListener } from "node:http";
import type { ServerOptions } from "node:https";
import { BEHAVIOURS, type Behaviour, type Responder } from "./behaviours.ts";
import { listenSecurely } from "./certificates.ts";

interface Arrival {
  id: string;
  webhookKey: string;
  /** On the clock of `performance.now()`. */
  at: number;
}

export interface Receiver {
  /** An endpoint's behaviour can be changed later, by its name. */
  endpoint(name: string, behaviour: Behaviour): string;
  /** The same endpoint at a port of its own, which to a client is another host. */
  elsewhere(url: string): Promise<string>;
  closeIdle(): void;
  /** Signed requests so far, and their bytes. */
  arrivals: number;
  bytes: number;
  /** Returns its undo. */
  watch(listener: (arrival: Arrival) => void): () => void;
  close(): Promise<void>;
}

export async function startReceiver(tls?: ServerOptions): Promise<Receiver> {
  const behaviours = new Map<string, Responder>();
  const listeners = new Set<(arrival: Arrival) => void>();
  const handle: RequestListener = (request, response) => {
    const { headers, rawHeaders } = request;
    request.resume().on("end", () => {
      if (!headers["webhook-signature"]) return void response.writeHead(401).end();
      receiver.arrivals++;
      receiver.bytes += Number(headers["content-length"]) + rawHeaders.join(": ").length;
      const webhookKey = String(headers["reknock-webhook-key"]);
      const behaviour = behaviours.get(request.url ?? "");
      const arrival = { id: String(headers["webhook-id"]), webhookKey, at: performance.now() };
      for (const listener of listeners) listener(arrival);
      behaviour?.(response, arrival.id);
    });
  };
  const home = await listenSecurely(handle, tls);
  const servers = [home];
  const receiver: Receiver = {
    arrivals: 0,
    bytes: 0,
    endpoint(name, behaviour) {
      behaviours.set(`/${name}`, typeof behaviour === "string" ? BEHAVIOURS[behaviour] : behaviour);
      return `${home.url}/${name}`;
    },
    async elsewhere(url) {
      const server = await listenSecurely(handle, tls);
      servers.push(server);
      return url.replace(home.url, server.url);
    },
    closeIdle: home.closeIdle,
    watch(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    async close() {
      await Promise.all(servers.map((server) => server.close()));
    },
  };
  return receiver;
}
