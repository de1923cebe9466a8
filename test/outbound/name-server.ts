import { createSocket } from "node:dgram";
import { once } from "node:events";
import packet from "dns-packet";
import { onTestFinished } from "vitest";

const NXDOMAIN = 3;
const SERVFAIL = 2;

/**
 * A DNS server on loopback. `zone` has each name's `A` and `AAAA`: a list of addresses, "fails", or "silent"
 * for a question that is never answered.
 */
export async function startNameServer(zone) {
  const questions = [];
  const server = createSocket("udp4", (message, from) => {
    const query = packet.decode(message);
    const [{ name, type }] = query.questions;
    questions.push(`${type} ${name.toLowerCase()}`);
    const known = zone[name.toLowerCase()];
    const records = known?.[type] ?? [];
    if (records === "silent") return;
    const failure = records === "fails" ? SERVFAIL : known ? 0 : NXDOMAIN;
    const answers = failure ? [] : records.map((data) => ({ name, type, data }));
    const flags = packet.RECURSION_AVAILABLE | failure;
    const answer = { type: "response", id: query.id, flags, questions: query.questions, answers };
    server.send(packet.encode(answer), from.port, from.address);
  });
  await once(server.bind(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { address: `127.0.0.1:${server.address().port}`, questions };
}
