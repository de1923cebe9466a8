import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { SECOND_MS } from "../../functions/model/time.ts";
import { type SetStatus, seedBacklog } from "../flow/backlog.ts";
import { ACTIONS, bystanders } from "../flow/bystanders.ts";
import { inScene, type Scene } from "../flow/scene.ts";
import { BEHAVIOURS } from "../harness/behaviours.ts";
import { percentile, times } from "../harness/measure.ts";
import { ms, number, type Report, verdict } from "../report.ts";

const MOST_MS = 2 * SECOND_MS;
const TROUBLES = [
  { says: "answering 429", respond: BEHAVIOURS.throttling },
  { says: "hanging", respond: BEHAVIOURS.hanging },
  { says: "taking 10 s", respond: BEHAVIOURS.crawling },
];

interface Sizes {
  endpoints: number;
  due: number;
  samples: number;
}

interface Phase {
  name: string;
  /** That the bad endpoints got. */
  requests: number;
  p99s: number[];
}

async function p99sOf(scene: Scene, label: string, samples: number): Promise<number[]> {
  return (await bystanders(scene, label, samples)).map((waits) => percentile(waits, 99));
}

/** The endpoints' backlogs all fall due at one moment, just as the bystanders begin to act. */
async function beside(
  scene: Scene,
  bad: SetStatus[],
  { says, respond }: (typeof TROUBLES)[number],
  samples: number,
): Promise<Phase> {
  const responses: ServerResponse[] = [];
  scene.receiver.endpoint("bad", (response, id) => {
    responses.push(response);
    respond(response, id);
  });
  const [p99s] = await Promise.all([
    p99sOf(scene, `${says.split(" ")[0]}${bad.length}`, samples),
    sleep(2 * SECOND_MS).then(() => Promise.all(bad.map((setStatus) => setStatus("ACTIVE")))),
  ]);
  await Promise.all(bad.map((setStatus) => setStatus("DISABLED")));
  scene.receiver.endpoint("bad", "dead");
  for (const response of responses) response.destroy();
  if (responses.length < bad.length) throw new Error(`The endpoints ${says} were not tried`);
  return { name: `${bad.length} ${says}`, requests: responses.length, p99s };
}

async function measure(scene: Scene, { endpoints, due, samples }: Sizes): Promise<Phase[]> {
  const url = scene.receiver.endpoint("bad", "dead");
  const bad = await times(endpoints, (index) => seedBacklog(scene.reknock, `bad${index}`, url, due));
  await p99sOf(scene, "warm", 1);
  const phases = [{ name: "None", requests: 0, p99s: await p99sOf(scene, "quiet", samples / 2) }];
  for (const count of [1, endpoints])
    for (const trouble of TROUBLES) phases.push(await beside(scene, bad.slice(0, count), trouble, samples));
  return phases;
}

export async function neighbours(
  _: unknown,
  sizes: Sizes = { endpoints: 20, due: 10_000, samples: 16 },
): Promise<Report> {
  const phases = await inScene((scene) => measure(scene, sizes));
  const worst = Math.max(...phases.flatMap(({ p99s }) => p99s));
  return {
    tables: [
      {
        id: "neighbours",
        title: "Other tenants' waits (p99) beside bad endpoints",
        head: ["Bad endpoints", "Requests they got", ...ACTIONS, "Verdict"],
        rows: phases.map(({ name, requests, p99s }) => [
          name,
          number(requests),
          ...p99s.map(ms),
          verdict(Math.max(...p99s) <= MOST_MS),
        ]),
      },
    ],
    targets: [
      {
        measure: "Another tenant's retry, queued attempt, release and recover, beside bad endpoints",
        wanted: "p99 within 2 s",
        measured: `${ms(worst)} at worst`,
        met: worst <= MOST_MS,
      },
    ],
  };
}
