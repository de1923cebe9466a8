import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Endpoint, readEndpoint, readFormat } from "../api.ts";
import { useHasCatalogue } from "../catalogue/presence.ts";
import { Advice } from "../endpoint/advice.tsx";
import { ExpiryNotice } from "../endpoint/expiry.tsx";
import { SameUrl } from "../endpoint/same-url.tsx";
import { goesAlike, latestTest, sendTest, type TestOutcome, TestResult } from "../endpoint/test-event.tsx";
import { warningsOf } from "../endpoint/warnings.ts";
import { hasUnsaved } from "../form/editor.ts";
import { formatDuration } from "../format.ts";
import { LIVE_MS, SLOW_MS, useAction, useResource } from "../hooks.ts";
import { Activity } from "../log/activity.tsx";
import { Log } from "../log/log.tsx";
import { useStats } from "../log/stats.ts";
import { OnDemand } from "../on-demand/on-demand.tsx";
import { Overview } from "../outstanding/overview.tsx";
import { t } from "../preferences.ts";
import { endpointHref } from "../router.ts";
import { session } from "../session.ts";
import { Button } from "../ui/buttons.tsx";
import { NotFound, PageHead, Tabs } from "../ui/layout.tsx";
import { Loaded, Problem } from "../ui/notices.tsx";
import { Badge, healthOf, nameOf, paceOf, whereOf } from "../ui/status.tsx";

function EndpointView({ endpoint, tab }: { endpoint: Endpoint; tab: string }): VNode {
  const testing = useAction();
  const [tested, setTested] = useState<TestOutcome | undefined>(undefined);
  const [recovering, setRecovering] = useState(false);
  const [choosing, setChoosing] = useState(false);
  const hasCatalogue = useHasCatalogue();
  const key = endpoint.subscription_key;
  const href = endpointHref(key);
  const stats = useStats(key, tab === "" || healthOf(endpoint) !== "ACTIVE");
  const format = useResource(endpoint.format, () => readFormat(endpoint.format), 10 * SLOW_MS);
  // If the format cannot be read, the API still refuses a test that it does not allow.
  const pings = !endpoint.paused && endpoint.type !== "poll" && (format.data?.pings ?? !!format.error);
  const examples = hasCatalogue && !endpoint.paused && !!(format.data ?? format.error);
  const tabs = [
    [href, t.log.title],
    ...(endpoint.type === "http" ? [] : [[`${href}/setup`, t.destinations.setup]]),
    [`${href}/signing`, t.endpoint.signing],
    [`${href}/settings`, hasUnsaved(endpoint) ? t.endpoint.settingsUnsaved : t.endpoint.settings],
  ];
  const test = (): Promise<void> =>
    testing.run(async () => {
      setTested(undefined);
      setTested(await sendTest(endpoint));
    });
  function showPing(stored: Endpoint, newLogin: boolean): void {
    const retested = newLogin && pings && stored.version !== endpoint.version && stored.status !== "DISABLED";
    if (retested || !goesAlike(stored, endpoint))
      testing.run(async () => setTested(await latestTest(stored)));
  }
  // A result says nothing about an address that has changed since.
  const result = tested && goesAlike(tested.endpoint, endpoint) ? tested : undefined;
  if (tab === "/setup" && endpoint.type === "http") return <NotFound />;
  return (
    <>
      <PageHead
        title={nameOf(endpoint)}
        back={["#/", t.endpoints.title]}
        badge={<Badge of={healthOf(endpoint)} />}
        intro={
          <>
            <code class="clamped">{whereOf(endpoint)}</code>
            {endpoint.ordered && <small>{t.destinations.inOrder}</small>}
            {endpoint.idle_timeout_seconds && (
              <small>{t.destinations.idle(formatDuration(endpoint.idle_timeout_seconds * 1000))}</small>
            )}
            {healthOf(endpoint) === "ACTIVE" && <small>{paceOf(endpoint)}</small>}
            {endpoint.url && <SameUrl url={new URL(endpoint.url)} own={endpoint} />}
          </>
        }
      >
        {!session.readOnly && (
          <Button icon="again" onClick={() => setRecovering(true)}>
            {t.recover.open}
          </Button>
        )}
        {session.isOwner && (pings || examples) && (
          <Button
            kind="primary"
            icon="send"
            busy={testing.busy}
            onClick={examples ? () => setChoosing(true) : test}
          >
            {t.endpoint.test}
          </Button>
        )}
      </PageHead>
      <Problem error={testing.error} />
      <div class="stack announcements" role="status">
        {result && (
          <TestResult key={result.webhook.webhook_key} {...result} onClose={() => setTested(undefined)} />
        )}
      </div>
      {warningsOf(endpoint).length > 0 && (
        <OnDemand>{({ PatternWarnings }) => <PatternWarnings endpoint={endpoint} />}</OnDemand>
      )}
      {tab === "" && <Overview stats={stats} endpoints={[endpoint]} subscriptionKey={key} />}
      <Advice
        endpoint={endpoint}
        totals={stats.data?.totals}
        pings={pings}
        withCause={result?.webhook.last_error !== endpoint.last_error}
      />
      <ExpiryNotice endpoint={endpoint} />
      <Tabs label={t.endpoint.pages} tabs={tabs} current={href + tab} />
      {tab === "" && (
        <>
          <Activity stats={stats} />
          <Log endpoints={[endpoint]} subscriptionKey={key} />
        </>
      )}
      {tab === "/setup" && <OnDemand>{({ Setup }) => <Setup endpoint={endpoint} />}</OnDemand>}
      {tab === "/signing" && (
        <OnDemand>{({ Signing }) => <Signing endpoint={endpoint} format={format} />}</OnDemand>
      )}
      {tab === "/settings" && (
        <OnDemand>{({ Settings }) => <Settings endpoint={endpoint} onSaved={showPing} />}</OnDemand>
      )}
      {choosing && (
        <OnDemand>
          {({ TestDialog }) => (
            <TestDialog
              endpoint={endpoint}
              pings={pings}
              onTested={setTested}
              onClose={() => setChoosing(false)}
            />
          )}
        </OnDemand>
      )}
      {recovering && (
        <OnDemand>
          {({ RecoverDialog }) => <RecoverDialog endpoint={endpoint} onClose={() => setRecovering(false)} />}
        </OnDemand>
      )}
    </>
  );
}

export function EndpointPage({ id, tab = "" }: { id: string; tab?: string }): VNode {
  const resource = useResource(id, () => readEndpoint(id), LIVE_MS);
  return (
    <Loaded page resource={resource}>
      {(endpoint) => <EndpointView endpoint={endpoint} tab={tab} />}
    </Loaded>
  );
}
