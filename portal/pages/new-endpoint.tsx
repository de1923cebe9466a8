import type { VNode } from "preact";
import type { Endpoint } from "../api.ts";
import { OnDemand } from "../on-demand/on-demand.tsx";
import { t } from "../preferences.ts";
import { currentPage, endpointHref, go } from "../router.ts";
import { PageHead } from "../ui/layout.tsx";

/** A server needs its secret next, and anything else its setup, unless the reader has gone on to something else. */
function showNextStep({ subscription_key, type }: Endpoint): void {
  if (currentPage().path === "/endpoints/new")
    go(`${endpointHref(subscription_key)}/${type === "http" ? "signing" : "setup"}`, "replaceState");
}

export function NewEndpointPage(): VNode {
  return (
    <div class="narrow-page">
      <PageHead title={t.endpoints.add} back={["#/", t.endpoints.title]} />
      <OnDemand>{({ EndpointForm }) => <EndpointForm onSaved={showNextStep} />}</OnDemand>
    </div>
  );
}
