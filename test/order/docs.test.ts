import { expect, test } from "vitest";
import { cliWith, whileTimePasses } from "../cli/support.ts";
import { ADMIN_TOKEN } from "../support/api.ts";
import { blocksOf, runBlock } from "../support/docs.ts";
import { SECOND, startReknock } from "../support/reknock.ts";

test("the commands of docs/order.md block a key, show why, and free it", async () => {
  const reknock = await startReknock();
  await reknock.tenant("acme");
  const receiver = await reknock.receiver(({ id }) => (id === "created" ? 422 : 200));
  const { env } = cliWith({ REKNOCK_URL: reknock.url, REKNOCK_TOKEN: ADMIN_TOKEN });
  const options = { env, replace: { "https://example.com/hooks": receiver.url } };
  const delivered = () => receiver.events.filter(({ status }) => status === 200).map(({ id }) => id);
  const blocks = blocksOf("docs/order.md", "sh");

  await runBlock(blocks.slice(0, -1), options);
  expect(delivered()).toEqual(["other"]);
  const { stdout } = await whileTimePasses(reknock, runBlock(blocks.at(-1), options));
  const blocker = receiver.events[0].headers["reknock-webhook-key"];
  expect(stdout).toMatch(new RegExp(`"wait_reason": ?"order",\\s*"waiting_for": ?"${blocker}"`));
  await reknock.advance(5 * SECOND);
  expect(delivered()).toEqual(["other", "settled", "refunded"]);
});
