import type { VNode } from "preact";
import type { Answer } from "./api.ts";
import { useHasCatalogue } from "./catalogue/presence.ts";
import { OnDemand } from "./on-demand/on-demand.tsx";
import { DeliveriesPage } from "./pages/deliveries.tsx";
import { EndpointPage } from "./pages/endpoint.tsx";
import { EndpointsPage } from "./pages/endpoints.tsx";
import { NewEndpointPage } from "./pages/new-endpoint.tsx";
import { WebhookPage } from "./pages/webhook.tsx";
import { t } from "./preferences.ts";
import { currentPage } from "./router.ts";
import { session } from "./session.ts";
import { type Sections, Shell } from "./shell.tsx";
import { NotFound } from "./ui/layout.tsx";
import { Notice } from "./ui/notices.tsx";

function pageAt(path: string): VNode {
  if (path === "/" || path === "/endpoints") return <EndpointsPage />;
  if (path === "/deliveries") return <DeliveriesPage />;
  if (path === "/event-types") return <OnDemand>{({ Catalogue }) => <Catalogue />}</OnDemand>;
  if (path === "/endpoints/new" && session.isOwner) return <NewEndpointPage />;
  // The key goes into a request's path, so nothing but a UUID may pass.
  const [, kind, key, tab] =
    /^\/(endpoints|webhooks)\/([\da-fA-F-]{36})(\/setup|\/signing|\/settings)?$/.exec(path) ?? [];
  if (!key) return <NotFound />;
  return kind === "webhooks" ? (
    <WebhookPage key={key} id={key} />
  ) : (
    <EndpointPage key={key} id={key} tab={tab} />
  );
}

/** Whichever of one tenant's pages the address names. */
export function TenantPage(): VNode {
  return (
    <>
      {!session.isOwner && (
        <Notice tone="neutral" icon="lock">
          {session.readOnly ? t.shell.readOnly : t.shell.staff}
        </Notice>
      )}
      {pageAt(currentPage().path)}
    </>
  );
}

function tenantSections(hasCatalogue: boolean): Sections {
  const { path } = currentPage();
  const tabs: Sections["tabs"] = [
    ["#/", t.endpoints.title],
    ["#/deliveries", t.log.title],
  ];
  if (hasCatalogue) tabs.push(["#/event-types", t.form.event_types]);
  if (path === "/event-types") return { tabs, current: "#/event-types" };
  return { tabs, current: /^\/(deliveries|webhooks)/.test(path) ? "#/deliveries" : "#/" };
}

export function Portal({ identity }: { identity: Answer<"Identity"> }): VNode {
  return (
    <Shell
      account={identity.tenant_name ?? identity.tenant_key}
      sections={tenantSections(useHasCatalogue())}
      expiresAt={identity.expires_at}
    >
      <TenantPage />
    </Shell>
  );
}
