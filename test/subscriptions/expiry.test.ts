import { describe, expect, test } from "vitest";
import { certify } from "../outbound/certify.ts";
import { HOST } from "../outbound/servers.ts";
import { DAY, HOUR, MINUTE, SECOND, startReknock } from "../support/reknock.ts";
import { isPutOf, SUBSCRIPTIONS } from "./support.ts";

const lasting = (endsInDays) => {
  const { cert, key } = certify({ name: `${endsInDays} days`, endsInDays });
  return { cert, key };
};
const [FORTY, TWENTY, FIVE] = [40, 20, 5].map(lasting);

const SAVE = {
  platform: (reknock, pems) => reknock.admin.put("/v1/client-certificates/bank", pems),
  tenant: (reknock, tls) =>
    reknock.admin.post(`${SUBSCRIPTIONS}?tenant_key=acme`, {
      url: `https://${HOST}/hooks`,
      verify: false,
      external_id: "a",
      tls,
    }),
};

async function start(owner) {
  const reknock = await startReknock();
  await reknock.tenant();
  const receiver = await reknock.receiver();
  await (await reknock.tenant("_platform")).subscribe(receiver, {
    event_types: ["reknock.certificate.expiring"],
  });
  const notices = () => receiver.events.map(({ body }) => JSON.parse(body).event_data);
  return {
    reknock,
    notices,
    save: (pems) => SAVE[owner](reknock, pems),
    async daysAfter(ms) {
      await reknock.advance(ms);
      return notices().map(({ within_days }) => within_days);
    },
  };
}

describe.each(["platform", "tenant"])("the platform is told of a certificate of the %s's", (owner) => {
  test("30 and 7 days before it expires, once each", async () => {
    const { reknock, save, daysAfter, notices } = await start(owner);
    const { body } = await save(FORTY);
    expect(await daysAfter(10 * DAY - HOUR)).toEqual([]);
    expect(await daysAfter(HOUR + MINUTE)).toEqual([30]);
    await save(owner === "tenant" ? { ...FORTY, ca: FORTY.cert } : FORTY);
    await reknock.sweep({ horizonSeconds: (8 * DAY) / SECOND });
    expect(await daysAfter(23 * DAY - HOUR)).toEqual([30]);
    expect(await daysAfter(HOUR)).toEqual([30, 7]);
    expect(await daysAfter(30 * DAY)).toEqual([30, 7]);
    expect(await reknock.sweep()).toEqual({ armed: 0 });
    expect(notices()[0]).toMatchObject({
      tenant_key: body.tenant_key ?? null,
      subscription_key: body.subscription_key ?? null,
      certificate_key: body.certificate_key ?? null,
      subject: "CN=40 days",
      expires_at: (body.tls ?? body).expires_at,
    });
  });

  test("at once if it is saved late, and no more once it is replaced", async () => {
    const { save, daysAfter } = await start(owner);
    await save(TWENTY);
    expect(await daysAfter(2 * SECOND)).toEqual([30]);
    await save(FIVE);
    expect(await daysAfter(2 * SECOND)).toEqual([30, 7]);
    expect(await daysAfter(30 * DAY)).toEqual([30, 7]);
  });

  test("once, though its timers are lost and the worker dies before or after telling", async () => {
    const { reknock, save, daysAfter } = await start(owner);
    await save(TWENTY);
    for (const dies of [isPutOf("E#"), isPutOf(owner === "tenant" ? "M#" : "P#"), () => false]) {
      reknock.dropTimers();
      const mend = reknock.aws.breakWhen(dies);
      await reknock.sweep();
      await reknock.advance(MINUTE);
      mend();
    }
    expect(await daysAfter(DAY)).toEqual([30]);
    expect(await daysAfter(13 * DAY)).toEqual([30, 7]);
  });
});
