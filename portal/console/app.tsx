import type { VNode } from "preact";
import { type Answer, UUID } from "../api.ts";
import { currentPage } from "../router.ts";
import { session, visitedTenant } from "../session.ts";
import { type Sections, Shell } from "../shell.tsx";
import { Empty, NotFound } from "../ui/layout.tsx";
import { CancelPage } from "./cancel/form.tsx";
import { CancellationPage } from "./cancel/job.tsx";
import { platformHref } from "./links.ts";
import { FailingPage } from "./pages/failing.tsx";
import { ReferencesPage } from "./pages/references.tsx";
import { TenantsPage } from "./pages/tenants.tsx";
import { VisitedTenant } from "./visited-tenant.tsx";

function pageAt(path: string): VNode {
  if (path === "/") return <FailingPage />;
  if (path === "/references") return <ReferencesPage />;
  if (path === "/tenants") return <TenantsPage />;
  if (path === "/cancel") return <CancelPage key={location.hash} />;
  // The key goes into a request's path, so nothing but a UUID may pass.
  const [, key = ""] = /^\/cancel\/(.*)/.exec(path) ?? [];
  return UUID.test(key) ? <CancellationPage key={key} id={key} /> : <NotFound />;
}

function sections(): Sections {
  const tabs: Sections["tabs"] = [
    [platformHref("/"), "Failing"],
    [platformHref("/references"), "References"],
    [platformHref("/tenants"), "Tenants"],
  ];
  if (!session.readOnly) tabs.push([platformHref("/cancel"), "Cancel"]);
  const section = visitedTenant ? "tenants" : currentPage().path.split("/")[1];
  return { tabs, current: platformHref(`/${section}`) };
}

export function Console({ identity }: { identity: Answer<"Identity"> }): VNode {
  if (identity.tenant_key !== null)
    return (
      <Shell>
        <Empty
          page
          icon="lock"
          title="This is not a console link"
          help="It is for one tenant's portal. The console needs a link of its own."
        />
      </Shell>
    );
  return (
    <Shell
      account={session.readOnly ? "Console, read-only" : "Console"}
      sections={sections()}
      expiresAt={identity.expires_at}
    >
      {visitedTenant ? <VisitedTenant /> : pageAt(currentPage().path)}
    </Shell>
  );
}
