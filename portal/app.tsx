import type { VNode } from "preact";
import { type Answer, get } from "./api.ts";
import { useResource } from "./hooks.ts";
import { DeliveriesPage } from "./pages/deliveries.tsx";
import { EndpointPage } from "./pages/endpoint.tsx";
import { EndpointsPage } from "./pages/endpoints.tsx";
import { NewEndpointPage } from "./pages/new-endpoint.tsx";
import { WebhookPage } from "./pages/webhook.tsx";
import { t } from "./preferences.ts";
import { currentPage } from "./router.ts";
import { session } from "./session.ts";
import { Shell } from "./shell.tsx";
import { Empty, NotFound } from "./ui/layout.tsx";
import { Loaded, Notice } from "./ui/notices.tsx";

function pageAt(path: string): VNode {
  if (path === "/" || path === "/endpoints") return <EndpointsPage />;
  if (path === "/deliveries") return <DeliveriesPage />;
  if (path === "/endpoints/new" && !session.readOnly) return <NewEndpointPage />;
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

function SignedIn(): VNode {
  const identity = useResource("me", () => get<Answer<"Identity">>("/v1/me"));
  session.readOnly = identity.data?.read_only ?? true;
  session.tenantKey = identity.data?.tenant_key ?? "";
  return (
    <Shell identity={identity.data}>
      <Loaded resource={identity}>
        {({ read_only }) => (
          <>
            {read_only && (
              <Notice tone="neutral" icon="lock">
                {t.shell.readOnly}
              </Notice>
            )}
            {pageAt(currentPage().path)}
          </>
        )}
      </Loaded>
    </Shell>
  );
}

export function App(): VNode {
  if (session.token) return <SignedIn />;
  return (
    <Shell>
      {session.ended ? (
        <Empty
          page
          icon={session.ended === "expired" ? "clock" : "lock"}
          title={t.shell[session.ended]}
          help={t.shell[`${session.ended}Help`]}
        />
      ) : (
        <Empty page icon="lock" title={t.shell.noLink} help={t.shell.noLinkHelp} />
      )}
    </Shell>
  );
}
