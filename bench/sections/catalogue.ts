import { type Cell, timePages, timePushes, timeRequests } from "../catalogue/browsing.ts";
import { timeEnforcing } from "../catalogue/enforcing.ts";
import { github, type Input, smallFolder } from "../catalogue/inputs.ts";
import { startReknock } from "../contenders/reknock.ts";
import { findChromium } from "../harness/browser.ts";
import { serve } from "../harness/cli.ts";
import { times, using } from "../harness/measure.ts";
import type { Receiver } from "../harness/receiver.ts";
import type { Report } from "../report.ts";

export async function catalogue(receiver: Receiver): Promise<Report> {
  const launch = await findChromium();
  const endpoint = receiver.endpoint("healthy", "healthy");
  const measure = (input: Input): Promise<Cell[]> =>
    using(startReknock(), async (reknock) => {
      await reknock.subscribe("acme", endpoint);
      await reknock.admin("PUT", "/v1/tenants/typist");
      reknock.setDelay(5);
      const browsing = await using(serve(reknock.api), async ({ url }) => [
        ...(await timePushes(reknock, url, input)),
        ...(await timeRequests(reknock, url, input)),
        ...(launch ? await using(launch(), (browser) => timePages(reknock, url, input, browser)) : []),
      ]);
      reknock.setDelay(0);
      return using(startReknock(), async (plain) => {
        await plain.subscribe("acme", endpoint);
        return [...browsing, ...(await timeEnforcing(reknock, plain, receiver, input))];
      });
    });
  const inputs = [smallFolder(), github()];
  const [small = [], large = []] = await times(inputs.length, (index) => measure(inputs[index] as Input));
  return {
    tables: [
      {
        id: "catalogue",
        title: "The catalogue",
        head: ["", ...inputs.map(({ name, types }) => `${name}, ${types} types`)],
        rows: small.map((cells, index) => [...cells, large[index]?.[1] ?? ""]),
      },
    ],
    targets: [],
  };
}
