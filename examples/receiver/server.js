import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { Webhook } from "standardwebhooks";
import * as inbox from "./inbox.js";

const MAX_BODY_BYTES = 300 * 1024;
const verifier = new Webhook(process.env.WEBHOOK_SECRET);

/** Your own work goes here. It runs after the answer, so it may be slow. A crash halfway makes it run again. */
async function handle({ id, body }) {
  console.log(`handled ${id}: ${JSON.parse(body).event_type}`);
}

function isSigned(body, headers) {
  try {
    verifier.verify(body, headers);
    return true;
  } catch {
    return false;
  }
}

async function receive(request) {
  if (request.method !== "POST") return 405;
  const chunks = [];
  let bytes = 0;
  for await (const chunk of request) {
    bytes += chunk.length;
    if (bytes <= MAX_BODY_BYTES) chunks.push(chunk);
  }
  if (bytes > MAX_BODY_BYTES) return 413;
  const body = Buffer.concat(chunks).toString();
  if (!isSigned(body, request.headers)) return 401;
  // Decoded, it is the event_id that reconcile.js looks for.
  const id = decodeURIComponent(request.headers["webhook-id"]);
  if (JSON.parse(body).event_type !== "ping") await inbox.add(id, body);
  return 204;
}

const server = createServer(async (request, response) => {
  // If the event could not be stored, a 500 has it sent again.
  const status = await receive(request).catch((error) => {
    console.error(error);
    return 500;
  });
  response.writeHead(status).end();
});

server.listen(Number(process.env.PORT ?? 8080), "127.0.0.1", () =>
  console.log(`listening at http://127.0.0.1:${server.address().port}`),
);

for (;;) {
  await inbox.drain(handle);
  await sleep(200);
}
