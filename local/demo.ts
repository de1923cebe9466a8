import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { listen } from "./listen.ts";

const TENANT = "demo";
const DESCRIPTION = "Demo receiver: fails each event's first attempt";

/** Fails each event's first attempt, to show a retry. */
async function startReceiver(print: (line: string) => void): Promise<string> {
  const server = createServer(async (request, response) => {
    const type = /"event_type":"([^"]*)"/.exec(await text(request).catch(() => ""))?.[1];
    const attempt = request.headers["reknock-attempt"];
    const refuse = attempt === "1" && type !== "ping";
    const verdict = refuse ? "503, so it will be retried" : "200, delivered";
    if (type !== "ping")
      print(`demo receiver: ${type} ${request.headers["webhook-id"]}, attempt ${attempt}: ${verdict}`);
    response.writeHead(refuse ? 503 : 200).end(refuse ? "The demo receiver fails every first attempt." : "");
  });
  return (await listen(server)).url;
}

/** Sets up a tenant and a receiver through the public API, publishes an event, and says what to try next. */
export async function runDemo(url: string, adminToken: string, print: (line: string) => void): Promise<void> {
  async function api<T>(method: string, path: string, body?: object): Promise<T> {
    const headers = { authorization: `Bearer ${adminToken}`, "content-type": "application/json" };
    const response = await fetch(url + path, { method, headers, body: body && JSON.stringify(body) });
    if (!response.ok)
      throw new Error(`${method} ${path} answered ${response.status}: ${await response.text()}`);
    return (await response.json()) as T;
  }

  await api("PUT", `/v1/tenants/${TENANT}`, { name: "Demo" });
  const subscriptions = `/v1/webhook-subscriptions?tenant_key=${TENANT}`;
  const { data } = await api<{ data: { subscription_key: string; description: string }[] }>(
    "GET",
    subscriptions,
  );
  const earlier = data.find(({ description }) => description === DESCRIPTION);
  // The receiver has a new port at each start.
  const target = { url: `${await startReceiver(print)}/hooks`, verify: false };
  if (earlier) await api("PATCH", subscriptions.replace("?", `/${earlier.subscription_key}?`), target);
  else await api("POST", subscriptions, { ...target, description: DESCRIPTION, retry_policy: [2, 10, 60] });

  const linkFrom = async (path: string): Promise<string> =>
    (await api<{ url: string }>("POST", path, { expires_in: 86_400 })).url;
  const portalLink = await linkFrom(`/v1/tenants/${TENANT}/portal-links`);
  const consoleLink = await linkFrom("/v1/console-links");
  const event = {
    tenant_key: TENANT,
    event_type: "payment.settled",
    event_data: { amount: 1250, currency: "BRL" },
  };
  const { token } = await api<{ token: string }>("POST", "/v1/publish-tokens");
  const stamp = Date.now();
  const body = JSON.stringify({ ...event, event_id: `yours-${stamp}` });
  print(`\nPortal: ${portalLink}\nConsole: ${consoleLink}\n\nPublish an event of your own:\n`);
  print(
    `curl ${url}/v1/events -H 'Authorization: Bearer ${token}' -H 'Content-Type: application/json' -d '${body}'\n`,
  );
  await api("POST", "/v1/events", { ...event, event_id: `demo-${stamp}` });
}
