import type { Browser } from "playwright-core";
import { ADMIN_TOKEN, type Reknock } from "../contenders/reknock.ts";
import { CLI, runNode } from "../harness/cli.ts";
import { median, timed, times } from "../harness/measure.ts";
import { medianVisit, portalLink, type Visit } from "../harness/visit.ts";
import { mb, ms, number } from "../report.ts";
import type { Input } from "./inputs.ts";

const RUNS = 3;

export type Cell = [name: string, measured: string];

/** Pushes the input into an empty catalogue, and leaves it enforced. */
export async function timePushes({ api }: Reknock, url: string, input: Input): Promise<Cell[]> {
  const push = async (result: string, ...flags: string[]): Promise<string> => {
    const before = await api.usage();
    const { wallMs, cpuMs, peakMb, tail } = await runNode(
      [CLI, "event-types", "push", input.path, ...flags],
      {
        REKNOCK_URL: url,
        REKNOCK_TOKEN: ADMIN_TOKEN,
      },
    );
    if (!tail.includes(` ${input.types} ${result}`)) throw new Error(`Not every type was ${result}: ${tail}`);
    return `${ms(wallMs)}; CPU: API ${ms((await api.usage()).cpuMs - before.cpuMs)}, CLI ${ms(cpuMs)} (${mb(peakMb)})`;
  };
  return [
    ["`reknock event-types push`", await push("created")],
    ["The same again", await push("unchanged")],
    ["The same with `--enforce`", await push("updated", "--enforce")],
  ];
}

async function medianMs(work: () => Promise<void>): Promise<string> {
  return ms(median(await times(RUNS, () => timed(work))));
}

export async function timeRequests({ api, admin }: Reknock, url: string, input: Input): Promise<Cell[]> {
  const requireAll = (types: object): void => {
    if (Object.keys(types).length !== input.types) throw new Error("An answer left out some of the types");
  };
  const list = await medianMs(async () =>
    requireAll((await admin<{ data: object[] }>("GET", "/v1/event-types?tenant_key=acme")).data),
  );
  let text = "";
  const download = await medianMs(async () => {
    const headers = { authorization: `Bearer ${ADMIN_TOKEN}` };
    text = await (await fetch(`${url}/v1/event-types.openapi.json?tenant_key=acme`, { headers })).text();
  });
  requireAll(JSON.parse(text).webhooks);
  const mistyped = await medianMs(async () => {
    const { warnings } = await admin<{ warnings: { suggestion: string }[] }>(
      "POST",
      "/v1/webhook-subscriptions?tenant_key=typist",
      { type: "poll", event_types: [input.opened.replace("tt", "t")] },
    );
    if (warnings[0]?.suggestion !== input.opened) throw new Error("The mistyped pattern got no suggestion");
  });
  return [
    ["`GET /v1/event-types`", list],
    ["The OpenAPI download", `${download}, ${number(text.length / 1024)} KiB`],
    ["Subscribing with a mistyped pattern", mistyped],
    ["The API's peak memory, after all of those", mb((await api.usage()).peakMb)],
  ];
}

export async function timePages(
  reknock: Reknock,
  url: string,
  input: Input,
  browser: Browser,
): Promise<Cell[]> {
  const link = await portalLink(reknock, url, "acme");
  const open = async (step: Visit["step"]): Promise<string> => {
    const { tookMs, cpuMs } = await medianVisit(browser, link, { shows: ".endpoint", step }, RUNS);
    return `${ms(tookMs)}; main thread ${ms(cpuMs)}`;
  };
  return [
    ["The portal's page of types", await open({ after: ".chart", to: "/event-types", shows: ".types li" })],
    [
      "Opening a type there",
      await open({ after: ".chart", to: `/event-types?type=${input.opened}`, shows: ".member" }),
    ],
  ];
}
