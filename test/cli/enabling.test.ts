import { expect, test } from "vitest";
import { startCliScene } from "./support.ts";

test("enabling a subscription whose new URL fails its ping says that events are still held", async () => {
  const { cli, reknock, subscription } = await startCliScene();
  const { url } = await reknock.receiver(() => 404);
  const run = (verb, flags = "") =>
    cli(`subscriptions ${verb} ${subscription.subscription_key} -t acme ${flags}`.trim());
  await run("disable");
  expect((await run("update", `--endpoint ${url}`)).stderr).toBe("");
  expect(await run("enable")).toMatchObject({
    stdout: expect.stringContaining("PENDING"),
    stderr: expect.stringContaining("its events are held"),
  });
});
