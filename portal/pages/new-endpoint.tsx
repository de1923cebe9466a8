import type { VNode } from "preact";
import type { Endpoint } from "../api.ts";
import { OnDemand } from "../on-demand/on-demand.tsx";
import { t } from "../preferences.ts";
import { currentPage, endpointHref, go } from "../router.ts";
import { PageHead } from "../ui/layout.tsx";

/** Its secret is the next thing that anyone needs, unless they have gone on to something else. */
function showSecret({ subscription_key }: Endpoint): void {
  if (currentPage().path === "/endpoints/new")
    go(`${endpointHref(subscription_key)}/signing`, "replaceState");
}

export function NewEndpointPage(): VNode {
  return (
    <div class="narrow-page">
      <PageHead title={t.endpoints.add} back={["#/", t.endpoints.title]} />
      <OnDemand>{({ EndpointForm }) => <EndpointForm onSaved={showSecret} />}</OnDemand>
    </div>
  );
}
