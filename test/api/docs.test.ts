import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ROUTES } from "../../functions/api/routes/index.ts";
import { NAMED_POLICIES } from "../../functions/model/retry-policy.ts";
import { ERRORS, errorCode } from "../../functions/requests/errors.ts";
import { ADMIN_TOKEN } from "../support/api.ts";
import { blockUnder, runBlock } from "../support/docs.ts";
import { startReknock } from "../support/reknock.ts";

const rowsOf = (page, pattern) =>
  [...readFileSync(page, "utf8").replace(/ +/g, " ").matchAll(pattern)].map((match) => match.slice(1));

test("the API page lists exactly the routes and errors that exist", () => {
  expect(rowsOf("docs/api.md", /^\| `([A-Z]+) (\S+)` \| (\w+) \|/gm).sort()).toEqual(
    ROUTES.map(({ method, path, access }) => [method, path, access === "public" ? "none" : access]).sort(),
  );
  expect(rowsOf("docs/api.md", /^\| (OWB\d+) \| (\d+) \|/gm)).toEqual(
    Object.values(ERRORS).map(([status, number]) => [errorCode(number), String(status)]),
  );
});

test("the retries page gives the gaps that are used", () => {
  const seconds = (gap) => Number.parseInt(gap, 10) * { s: 1, m: 60, h: 3600 }[gap.at(-1)];
  const documented = rowsOf("docs/retries.md", /^\| `(\w+)` \| ((?:\d+[smh] )+)\|/gm);
  expect(
    Object.fromEntries(documented.map(([name, gaps]) => [name, gaps.trim().split(" ").map(seconds)])),
  ).toEqual(NAMED_POLICIES);
});

test("the API page's first commands deliver an event", async () => {
  const reknock = await startReknock();
  const receiver = await reknock.receiver();
  const env = { REKNOCK_URL: reknock.url, REKNOCK_TOKEN: ADMIN_TOKEN, ENDPOINT: receiver.url };
  await runBlock(blockUnder("docs/api.md", "A first event", "sh"), { env });
  expect(receiver.events).toMatchObject([
    { id: "pay_81", body: expect.stringContaining('{"amount": 1.10}') },
  ]);
});
