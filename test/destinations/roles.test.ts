import { describe, expect, test } from "vitest";
import { queueUrlOf, refuseArn } from "../../functions/destinations/aws/arns.ts";
import { allows } from "../infra/support/iam.ts";
import { faultsOf, SUBSCRIPTIONS } from "../subscriptions/support.ts";
import { MINUTE, SECOND, startReknock } from "../support/reknock.ts";
import { BUS, QUEUE, ROLE, startDestination } from "./support.ts";

const OWN_ROLE = "arn:aws:iam::000000000000:role/ledger";
const OWN_QUEUE = "arn:aws:sqs:us-east-1:000000000000:ledger";
const stsCalls = ({ aws }) => aws.calls.filter(({ service }) => service === "sts").map(({ input }) => input);

describe("the external id", () => {
  test("is known before any subscription, differs by tenant and by a tenant's life, and cannot be set", async () => {
    const { reknock, tenant, subscribe, create } = await startDestination("sqs");
    const offerTo = async (who) => (await who.get(`/v1/destinations?target_arn=${QUEUE}`)).body;
    const offer = await offerTo(tenant);
    expect(offer.types).toEqual(["http", "poll", "sqs", "eventbridge"]);
    expect(offer.trust_policy.Statement).toMatchObject([
      {
        Principal: { AWS: offer.aws_principal_arn },
        Condition: { StringEquals: { "sts:ExternalId": offer.aws_external_id } },
      },
    ]);
    expect(await subscribe()).toMatchObject({
      aws_external_id: offer.aws_external_id,
      url: "",
      role_arn: ROLE,
    });
    const used = stsCalls(reknock).find(({ RoleArn }) => RoleArn === ROLE);
    expect([used.ExternalId, JSON.parse(used.Policy)]).toEqual([
      offer.aws_external_id,
      offer.permission_policies.sqs,
    ]);
    expect(faultsOf(await create({ aws_external_id: "mine" }))).toBe("aws_external_id is not a known field");

    const other = await offerTo(await reknock.tenant("other"));
    await reknock.admin.delete("/v1/tenants/acme");
    const reborn = await offerTo(await reknock.tenant("acme"));
    expect(new Set([offer, other, reborn].map(({ aws_external_id }) => aws_external_id)).size).toBe(3);
  });

  test("keeps another tenant out of a role, even while the owner's session is cached", async () => {
    const { reknock, subscribe, publishOne, events } = await startDestination("sqs");
    await subscribe();
    const other = await reknock.tenant("other");
    expect(await subscribe({}, other)).toMatchObject({ status: "PENDING", last_error_code: "role_refused" });
    await subscribe({ verify: false }, other);
    await other.publish();
    await publishOne();
    expect(events().map(({ headers }) => headers["reknock-tenant"])).toEqual(["acme"]);
  });

  test.for([
    ["no id", () => true],
    ["any id of ours", (id) => id?.startsWith("reknock-")],
    ["its own id, if there is one", (id, own) => id === undefined || id === own],
  ])("a role that asks for %s is refused, also if it starts to later", async ([, accepts]) => {
    const { reknock, tenant, subscribe, create, publishOne, events } = await startDestination("sqs");
    const { aws_external_id } = await subscribe();
    reknock.standIns.sts.trust.set(ROLE, (id) => accepts(id, aws_external_id));
    await reknock.advance(13 * MINUTE);
    expect(faultsOf(await create({ verify: false }))).toMatch(/^role_arn can be assumed without/);
    expect(await tenant.attempts(await publishOne())).toMatchObject([{ error_code: "role_unprotected" }]);
    expect(events()).toEqual([]);
  });
});

test("a role is assumed once for many events, and again before its session ends", async () => {
  const { reknock, tenant, subscribe, events } = await startDestination("sqs");
  await subscribe();
  reknock.aws.reset();
  await tenant.publishMany(5);
  expect(stsCalls(reknock)).toEqual([]);
  await reknock.advance(16 * MINUTE);
  await tenant.publishMany(5);
  expect([stsCalls(reknock).length, events().length]).toEqual([4, 10]);
});

test("if STS cannot say whether a role is protected, nothing is sent and no attempt is used", async () => {
  const { reknock, tenant, subscribe, publishOne, events } = await startDestination("sqs");
  const { path } = await subscribe({ retry_policy: [] });
  await reknock.advance(16 * MINUTE);
  const mend = reknock.aws.breakWhen(({ input }) => input.RoleArn === ROLE && !input.ExternalId);
  expect(await tenant.attempts(await publishOne())).toMatchObject([{ error_code: "sender_unavailable" }]);
  expect([(await tenant.get(path)).body.failing_since, events()]).toEqual([null, []]);
  expect(reknock.logs).toContainEqual(expect.objectContaining({ log: "fault", during: "assume role" }));
  mend();
  await reknock.advance(30 * SECOND);
  expect(events()).toHaveLength(1);
});

test("only the admin sets a role or a target in the platform's account, and a tenant cannot re-aim either", async () => {
  const { reknock, tenant, create } = await startDestination("sqs");
  expect(faultsOf(await create({ role_arn: OWN_ROLE }))).toMatch(/^role_arn is in the platform's own/);
  expect(faultsOf(await create({ target_arn: OWN_QUEUE }))).toMatch(/^target_arn is in the platform's own/);
  expect(stsCalls(reknock)).toEqual([]);

  const fields = { type: "sqs", role_arn: OWN_ROLE, target_arn: OWN_QUEUE, external_id: "x" };
  const { body } = await reknock.admin.post(`${SUBSCRIPTIONS}?tenant_key=acme`, fields);
  expect(body.status).toBe("ACTIVE");
  const path = `${SUBSCRIPTIONS}/${body.subscription_key}`;
  expect(faultsOf(await tenant.patch(path, { target_arn: QUEUE }))).toMatch(/^role_arn is in/);
  expect(faultsOf(await tenant.patch(path, { role_arn: ROLE }))).toMatch(/^target_arn is in/);
  expect(faultsOf(await create({ ...fields, target_arn: `${OWN_QUEUE}2` }))).toMatch(/^target_arn is in/);
  expect((await tenant.patch(path, { description: "mine" })).status).toBe(200);
});

test.for([
  ["sqs", QUEUE, "sqs:SendMessage"],
  ["eventbridge", BUS, "events:PutEvents"],
])("by IAM's rules, a %s session can send to its target and do nothing else", async ([type, arn, action]) => {
  const { reknock, subscribe } = await startDestination(type);
  await subscribe();
  const [session, probe] = stsCalls(reknock).flatMap(({ Policy }) =>
    Policy ? [JSON.parse(Policy).Statement] : [],
  );
  const key = "arn:aws:kms:eu-west-1:123456789012:key/k";
  expect(allows(session, action, arn)).toBe(true);
  expect(allows(session, action, `${arn}2`)).toBe(false);
  expect(allows(session, "sqs:ReceiveMessage", arn)).toBe(false);
  expect(allows(session, "kms:Decrypt", key)).toBe(false);
  expect(probe).toEqual([{ Effect: "Deny", Action: "*", Resource: "*" }]);
});

test("an ARN can name no host but its service's, and no more than one target", () => {
  const queueIn = (region, name = "q") => `arn:aws:sqs:${region}:123456789012:${name}`;
  const regions = [
    "s3-us-west-2",
    "s3",
    "us-east-1.s3",
    "example.com/",
    "a@b",
    "",
    "cn-north-1",
    "us-east-1\n",
  ];
  const names = ["*", "a?", "a/b", "../a", "a$" + "{aws:userid}", 'a"', "a\n"];
  for (const arn of [
    ...regions.map((one) => queueIn(one)),
    ...names.map((one) => queueIn("us-east-1", one)),
    BUS,
  ])
    expect(refuseArn(arn, "sqs", "aws"), arn).toBeDefined();
  const china = "arn:aws-cn:sqs:cn-north-1:123456789012:q.fifo";
  expect(refuseArn(china, "sqs", "aws")).toBe("must be in the partition aws");
  expect(refuseArn(china, "sqs", "aws-cn")).toBeUndefined();
  expect(queueUrlOf(china)).toBe("https://sqs.cn-north-1.amazonaws.com.cn/123456789012/q.fifo");
  expect(refuseArn(queueUrlOf(QUEUE), "sqs", "aws")).toMatch(/and not a URL$/);
  expect(refuseArn("arn:aws:iam::123456789012:role/service-role/a", "role", "aws")).toBeUndefined();
  expect(refuseArn("arn:aws:iam::123456789012:user/a", "role", "aws")).toBeDefined();
});

test("a deployment that has not turned them on offers neither", async () => {
  const tenant = await (await startReknock()).tenant();
  expect((await tenant.get("/v1/destinations")).body).toMatchObject({
    types: ["http", "poll"],
    trust_policy: null,
  });
});
