import type { Reknock } from "../contenders/reknock.ts";
import { statusSetter } from "../flow/backlog.ts";
import { times, until } from "../harness/measure.ts";
import type { Receiver } from "../harness/receiver.ts";
import { publishBacklog, type Shape, Witness } from "./keyed.ts";

export interface Stage {
  reknock: Reknock;
  receiver: Receiver;
}

export interface Drained {
  perSecond: number;
  cpuMsEach: number;
  gapsMs: number[];
}

export function answerAtOnce(receiver: Receiver, name: string, witness: Witness): string {
  return receiver.endpoint(name, (response) => {
    witness.see(response.req.headers)();
    response.end();
  });
}

/** The same backlog at two disabled subscriptions of one tenant, which are then enabled in turn. */
export async function drainBoth(
  { reknock, receiver }: Stage,
  tenantKey: string,
  shape: Shape,
): Promise<{ unordered: Drained; ordered: Drained }> {
  const events = shape.keys * shape.each;
  const drains = await times(2, async (index) => {
    const ordered = index === 1;
    const witness = new Witness(shape, ordered);
    const url = answerAtOnce(receiver, `${tenantKey}-${index}`, witness);
    const key = await reknock.subscribe(tenantKey, url, { ordered, status: "DISABLED" });
    return async (): Promise<Drained> => {
      await reknock.settled();
      const [cpuMs, start] = [await reknock.cpuMs(), performance.now()];
      await statusSetter(reknock, tenantKey, key)("ACTIVE");
      await until("the backlog", () => witness.hasAll);
      await reknock.settled();
      witness.verify();
      return {
        perSecond: (events * 1000) / (witness.lastAt - start),
        cpuMsEach: ((await reknock.cpuMs()) - cpuMs) / events,
        gapsMs: witness.gapsMs,
      };
    };
  });
  await publishBacklog(reknock, tenantKey, shape);
  const [unordered, ordered] = drains as [() => Promise<Drained>, () => Promise<Drained>];
  return { unordered: await unordered(), ordered: await ordered() };
}
