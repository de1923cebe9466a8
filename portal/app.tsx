import type { VNode } from "preact";
import type { Answer } from "./api.ts";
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
  if (path === "/endpoints/new" && session.isOwner) return <NewEndpointPage />;
  // The key goes into a request's path, so nothing but a UUID may pass.
  const [, kind, key, tab] =
    /^\/(endpoints|webhooks)\/([\da-fA-F-]{36})(\/signing|\/settings)?$/.exec(path) ?? [];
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

export function tenantSections(): Sections {
  return {
    tabs: [
      ["#/", t.endpoints.title],
      ["#/deliveries", t.log.title],
    ],
    current: /^\/(deliveries|webhooks)/.test(currentPage().path) ? "#/deliveries" : "#/",
  };
}

export function Portal({ identity }: { identity: Answer<"Identity"> }): VNode {
  return (
    <Shell
      account={identity.tenant_name ?? identity.tenant_key}
      sections={tenantSections()}
      expiresAt={identity.expires_at}
    >
      <TenantPage />
    </Shell>
  );
}
