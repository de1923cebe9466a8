import { EventEmitter } from "node:events";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { dial } from "../../functions/destinations/http/dial.ts";

// No socket is opened here. An "address" says what becomes of a connection to it, and after how many ms.

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

async function race(addresses, { abortAfterMs = 10_000, requests = 1 } = {}) {
  const open = new Set();
  let mostOpen = 0;
  const connector = (address) => {
    const [fate, afterMs = 0] = address.split(" ");
    const socket = Object.assign(new EventEmitter(), { address, destroy: () => open.delete(socket) });
    mostOpen = Math.max(mostOpen, open.add(socket).size);
    if (fate === "silent") return socket;
    setTimeout(() => {
      if (fate === "connects" && open.has(socket)) socket.emit("connect");
      else if (open.delete(socket)) socket.emit("error", new Error(fate));
    }, Number(afterMs));
    return socket;
  };
  const startedAt = Date.now();
  const outcomes = Array.from({ length: requests }, async () => {
    const controller = new AbortController();
    setTimeout(() => controller.abort(new Error("aborted")), abortAfterMs);
    const result = await dial({ addresses, port: 443, signal: controller.signal }, connector).then(
      ({ address }) => address,
      ({ message }) => message,
    );
    return { result, afterMs: Date.now() - startedAt };
  });
  await vi.runAllTimersAsync();
  return { ...(await outcomes.at(-1)), leftOpen: [...open].map(({ address }) => address), mostOpen };
}

test.for([
  ["a distant host whose IPv6 we cannot reach", ["connects 400", "ENETUNREACH"], "connects 400", 400],
  [
    "a handshake that needs a second SYN",
    ["connects 1100", "ENETUNREACH", "ENETUNREACH"],
    "connects 1100",
    1100,
  ],
  ["a distant address before a dead one", ["connects 900", "silent"], "connects 900", 900],
  ["a dead address before a distant one", ["silent", "connects 900", "ENETUNREACH"], "connects 900", 1150],
  ["a refusal, which is not waited out", ["ECONNREFUSED 5", "connects 5"], "connects 5", 10],
  ["a quicker second address", ["connects 900", "connects 10"], "connects 10", 260],
  ["many dead addresses", [...Array(4).fill("silent"), "connects 10"], "connects 10", 3010],
])("it gets through %s, and keeps only that socket", async ([, addresses, result, afterMs]) => {
  const outcome = await race(addresses);
  expect(outcome).toMatchObject({ result, afterMs, leftOpen: [result] });
  expect(outcome.mostOpen).toBeLessThanOrEqual(3);
});

test("a near host is dialled once", async () => {
  expect(await race(["connects 20", "connects 1"])).toMatchObject({ result: "connects 20", mostOpen: 1 });
});

test("when all fail, the first address's error is told, whichever came first or last", async () => {
  const addresses = ["ECONNREFUSED 400", "ENETUNREACH", "EHOSTUNREACH 900"];
  expect(await race(addresses)).toMatchObject({ result: "ECONNREFUSED", leftOpen: [] });
});

test("an attempt that has timed out leaves nothing open, and dials no more", async () => {
  const outcome = await race(["silent", "silent", "connects 1"], { abortAfterMs: 300 });
  expect(outcome).toMatchObject({ result: "aborted", afterMs: 300, leftOpen: [] });
});

test.for([
  [["silent", "silent", "silent", "silent"], "aborted", 0],
  [["silent", "connects 300"], "connects 300", 500],
  [["connects 900", "silent", "ENETUNREACH"], "connects 900", 500],
])("500 requests at once take few more sockets than that: %j", async ([addresses, result, connected]) => {
  const outcome = await race(addresses, { requests: 500 });
  expect([outcome.result, outcome.leftOpen.length]).toEqual([result, connected]);
  expect(outcome.mostOpen).toBeLessThanOrEqual(564);
});
