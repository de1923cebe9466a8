import { expect, test } from "vitest";
import { ADMIN_TOKEN } from "../support/api.ts";
import { eventually } from "../support/dev-server.ts";
import { DAY, startReknock } from "../support/reknock.ts";
import { startAccount } from "./aws-mock.ts";
import { cliWith, whileTimePasses } from "./support.ts";

async function examine(reknock, cli, flags = "") {
  const { code, stdout } = await whileTimePasses(reknock, cli(`doctor --json --retries 0${flags}`));
  const { checks } = JSON.parse(stdout);
  const by = (field) => Object.fromEntries(checks.map((check) => [check.check, check[field]]));
  return { code, statuses: by("status"), details: by("detail") };
}

const direct = (reknock, token = ADMIN_TOKEN) => cliWith({ REKNOCK_URL: reknock.url, REKNOCK_TOKEN: token });

async function probesOf(reknock) {
  const { data } = (await reknock.admin.get("/v1/tenants")).body;
  return data.filter(({ tenant_key }) => tenant_key.startsWith("reknock-doctor"));
}

test("a healthy stack passes every check, and afterwards nothing is left, dead-lettered or announced", async () => {
  const reknock = await startReknock();
  const platform = await reknock.receiver();
  await (await reknock.tenant("_platform")).subscribe(platform);
  const account = await startAccount(reknock);
  const { code, statuses } = await examine(reknock, account.cli, " --stack Webhooks");
  expect(Object.values(statuses)).toEqual(Array(10).fill("ok"));
  expect(code).toBe(0);
  expect(account.operations).toContain("POST schedule");
  expect(account.schedules.size).toBe(0);
  expect(await probesOf(reknock)).toEqual([]);

  await reknock.advance(8 * DAY);
  await reknock.sweep();
  expect(platform.events).toEqual([]);
  expect(reknock.logs.filter(({ log }) => log === "attempt")).toHaveLength(2);
  expect(reknock.logs.filter((line) => line.DeadLetters || line.SubscriptionErrors || line.Faults)).toEqual(
    [],
  );
});

test("a stopped sweeper, dead letters and a missing permission fail, and a quota of 10 is a warning", async () => {
  const reknock = await startReknock();
  const account = await startAccount(reknock);
  Object.assign(account, { sweeps: [], concurrency: 10, denied: ["POST schedule"] });
  account.queues.ingestDeadLetters.send("{}");
  const { code, statuses, details } = await examine(reknock, account.cli, " --stack Webhooks");
  expect(statuses).toMatchObject({
    sweeper: "fail",
    "dead letters": "fail",
    Scheduler: "fail",
    concurrency: "warn",
  });
  expect(details.concurrency).toContain("the queues may take 700, which would starve the API");
  expect(details.Scheduler).toContain("AccessDenied");
  expect(account.operations).not.toContain("Invoke");
  expect(code).toBe(1);
  expect(await probesOf(reknock)).toEqual([]);
});

test("a sweeper that has stopped fails, even if its stack has just been updated", async () => {
  const reknock = await startReknock();
  const account = await startAccount(reknock);
  account.sweeps[0].Timestamp -= 3600;
  account.stacks[1].updatedAt = Date.now();
  expect((await examine(reknock, account.cli, " --stack Webhooks")).statuses.sweeper).toBe("fail");
  expect(account.operations).not.toContain("Invoke");
});

test.for([
  ["in a new stack", "createdAt"],
  ["added to an older stack", "updatedAt"],
])("an instance too new to have swept has its sweeper invoked: %s", async ([, time]) => {
  const reknock = await startReknock();
  const account = await startAccount(reknock);
  account.sweeps = [];
  account.stacks[1][time] = Date.now();
  expect(await examine(reknock, account.cli, " --stack Webhooks")).toMatchObject({
    code: 0,
    statuses: { sweeper: "warn" },
  });
  expect(reknock.logs.some(({ log }) => log === "sweep")).toBe(true);
});

test("a late timer is reported with its lateness, and without a stack AWS is skipped", async () => {
  const reknock = await startReknock();
  const running = direct(reknock)("doctor");
  await eventually(() => reknock.standIns.queues.timers.messages.length > 0);
  reknock.clock.at += 13_000;
  const { code, stdout } = await whileTimePasses(reknock, running);
  expect(stdout).toMatch(/^warn +SQS timer +a retry started 10 s after it was due/m);
  expect(stdout).toMatch(/^skip +sweeper/m);
  expect(code).toBe(0);
});

test("a wrong token, a tenant's token, a broken table and paused delivery each fail their own check", async () => {
  const reknock = await startReknock();
  const { token } = await reknock.tenant();
  for (const given of ["wrong", token]) {
    const { code, statuses } = await examine(reknock, direct(reknock, given));
    expect([code, statuses.API, statuses.token, statuses.table]).toEqual([1, "ok", "fail", "skip"]);
  }
  reknock.aws.breakWhen(({ service }) => service === "dynamodb");
  expect((await examine(reknock, direct(reknock))).statuses).toMatchObject({ token: "ok", table: "fail" });
  const paused = await startReknock({ settings: { paused: true } });
  expect(await examine(paused, direct(paused))).toMatchObject({
    code: 1,
    details: { API: expect.stringContaining("paused") },
  });
});

test("when it is interrupted it deletes its tenant", async () => {
  const reknock = await startReknock();
  const running = direct(reknock).start("doctor");
  await eventually(() => running.stdout.includes("first attempt"));
  expect(await probesOf(reknock)).toHaveLength(1);
  running.child.kill("SIGINT");
  expect(await running.exited).toBe(130);
  expect(await probesOf(reknock)).toEqual([]);
});

test("it deletes the tenant of a doctor that was killed, and no other", async () => {
  const reknock = await startReknock();
  reknock.clock.at -= DAY;
  await reknock.admin.put("/v1/tenants/reknock-doctor-0123456789ab", { name: "reknock doctor" });
  await reknock.admin.put("/v1/tenants/reknock-doctor-who", { name: "A customer" });
  reknock.clock.at += DAY;
  await examine(reknock, direct(reknock));
  expect(await probesOf(reknock)).toMatchObject([{ tenant_key: "reknock-doctor-who" }]);
});
