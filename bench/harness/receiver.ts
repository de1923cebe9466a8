import http from "node:http";
import https from "node:https";
import { listen } from "../../local/listen.ts";
import { BEHAVIOURS, type Behaviour, type Responder } from "./behaviours.ts";

interface Arrival {
  id: string;
  webhookKey: string;
  /** On the clock of `performance.now()`. */
  at: number;
}

export interface Receiver {
  /** An endpoint's behaviour can be changed later, by its name. */
  endpoint(name: string, behaviour: Behaviour): string;
  /** Signed requests so far, and their bytes. */
  arrivals: number;
  bytes: number;
  /** Returns its undo. */
  watch(listener: (arrival: Arrival) => void): () => void;
  close(): Promise<void>;
}

/** With `tls`, it serves HTTPS. */
export async function startReceiver(tls?: https.ServerOptions): Promise<Receiver> {
  const behaviours = new Map<string, Responder>();
  const listeners = new Set<(arrival: Arrival) => void>();
  const handle: http.RequestListener = (request, response) => {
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
  const { url, close } = await listen(tls ? https.createServer(tls, handle) : http.createServer(handle));
  const receiver: Receiver = {
    arrivals: 0,
    bytes: 0,
    endpoint(name, behaviour) {
      behaviours.set(`/${name}`, typeof behaviour === "string" ? BEHAVIOURS[behaviour] : behaviour);
      return `${tls ? url.replace("http:", "https:") : url}/${name}`;
    },
    watch(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    close,
  };
  return receiver;
}
