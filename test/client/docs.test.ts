import { expect, test } from "vitest";
import { ADMIN_TOKEN } from "../support/api.ts";
import { blocksOf, runBlock } from "../support/docs.ts";
import { startReknock } from "../support/reknock.ts";

test("the snippets of docs/client.md run as one program", async () => {
  const reknock = await startReknock();
  const receiver = await reknock.receiver();
  const { stdout, stderr } = await runBlock(blocksOf("docs/client.md", "ts"), {
    env: { REKNOCK_URL: reknock.url, REKNOCK_TOKEN: ADMIN_TOKEN, NO_COLOR: "1", FORCE_COLOR: undefined },
    replace: { "https://example.com/hooks": receiver.url },
  });
  for (const line of [
    "404 Tenant not found.",
    "payment-1044-settled sent",
    "{ refund: 7 }",
    '{"id":9007199254740993123,"price":1.10}',
  ])
    expect(stdout).toContain(line);
  expect(stderr).toBe("");
  expect(receiver.events).toHaveLength(5);
});
