import type { VNode } from "preact";
import { listEndpoints } from "../api.ts";
import { SLOW_MS, useResource } from "../hooks.ts";
import { Log } from "../log/log.tsx";
import { useStats } from "../log/stats.ts";
import { Overview } from "../outstanding/overview.tsx";
import { t } from "../preferences.ts";
import { PageHead } from "../ui/layout.tsx";
import { Loaded } from "../ui/notices.tsx";

export function DeliveriesPage(): VNode {
  const endpoints = useResource("endpoints", listEndpoints, SLOW_MS);
  const stats = useStats();
  return (
    <>
      <PageHead title={t.log.title} intro={t.log.intro} />
      <Loaded resource={endpoints}>
        {(all) => (
          <>
            {all.length > 0 && <Overview stats={stats} endpoints={all} />}
            <Log endpoints={all} />
          </>
        )}
      </Loaded>
    </>
  );
}
