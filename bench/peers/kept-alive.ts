import { Agent, request } from "node:https";
import { TIMEOUT_MS } from "./common.ts";

const agent = new Agent({ keepAlive: true });

export function post(url: string, headers: Record<string, string>, body: string): Promise<number> {
  return new Promise((resolve, reject) => {
    const outgoing = request(url, { method: "POST", agent, headers, timeout: TIMEOUT_MS }, (response) => {
      response.on("end", () => resolve(response.statusCode ?? 0)).resume();
    });
    outgoing.on("timeout", () => outgoing.destroy(new Error("timeout")));
    outgoing.on("error", reject).end(body);
  });
}
