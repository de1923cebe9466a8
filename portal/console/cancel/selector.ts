import { type Answer, Refusal, request } from "../../api.ts";
import { apiTime } from "../../format.ts";
import { t } from "../../preferences.ts";
import { type Moment, readMoment } from "../../ui/moment.tsx";

/** Which webhooks a cancellation is for, as the API takes it. */
export interface Selector {
  tenant_key?: string;
  event_ids?: string[];
  reference?: string;
  event_type?: string;
  created_after?: string;
  created_before?: string;
}

export interface Draft {
  everyTenant: boolean;
  tenant_key: string;
  event_ids: string;
  /** An id may hold what would otherwise separate ids. */
  verbatimIds: boolean;
  reference: string;
  event_type: string;
  created_after: Moment;
  created_before: Moment;
}

/** `form` is for a fault of no one field. */
export type Faults = Partial<Record<keyof Selector | "form", string>>;

/** What is around ids that were pasted from a spreadsheet, a query or JSON. */
export const PUNCTUATION = /[,;"'“”[\]]/g;

const MAX_EVENT_IDS = 1000;

function idsIn({ event_ids, verbatimIds }: Draft): string[] {
  const spaced = verbatimIds ? event_ids : event_ids.replace(PUNCTUATION, " ");
  return [...new Set(spaced.split(/[\s\p{Cf}]+/u).filter(Boolean))];
}

/** What the API cannot check, since it is always sent an end for the range, and no tenant means all of them. */
export function readDraft(draft: Draft): { selector: Selector; faults: Faults } {
  const faults: Faults = {};
  const ids = idsIn(draft);
  const [after, before] = [readMoment(draft.created_after, "start"), readMoment(draft.created_before, "end")];
  const which = {
    event_ids: ids.length > 0 ? ids : undefined,
    reference: draft.reference.trim() || undefined,
    event_type: draft.event_type.trim() || undefined,
    created_after: after || undefined,
    created_before: before || undefined,
  };
  const tenant_key = draft.everyTenant ? undefined : draft.tenant_key.trim();
  if (tenant_key === "") faults.tenant_key = "Enter a tenant's key, or choose every tenant.";
  if (ids.length === 0 && draft.event_ids.trim()) faults.event_ids = "There is no ID in this.";
  if (ids.length > MAX_EVENT_IDS) faults.event_ids = "Cancel at most 1,000 IDs at a time.";
  if (ids.length > 0 && draft.everyTenant) faults.event_ids = "An ID means something only within one tenant.";
  if (after === undefined) faults.created_after = t.common.badMoment;
  if (before === undefined) faults.created_before = t.common.badMoment;
  if (after && before && before < after) faults.created_before = t.log.badRange;
  if (Object.keys(faults).length === 0 && !Object.values(which).some(Boolean))
    faults.form = "Say which webhooks: by event IDs, a reference, an event type or a time.";
  return { selector: { tenant_key, ...which }, faults };
}

/** By the server's clock, which gives webhooks their times. The browser's can be minutes out. */
async function lastWholeSecond(): Promise<string> {
  const { headers } = await fetch(location.pathname, { method: "HEAD", cache: "no-store" }).catch(() =>
    Promise.reject(new Refusal(0)),
  );
  return apiTime(Date.parse(headers.get("date") ?? "") - 1000);
}

export interface Counted extends Answer<"DryRun"> {
  selector: Selector;
}

function faultsIn(refusal: Refusal, { event_ids }: Selector): Faults {
  if (refusal.status === 404) return { tenant_key: "No tenant has this key. Letter case matters." };
  if (refusal.status !== 400 || !refusal.body?.errors?.length) throw refusal;
  return Object.fromEntries(
    refusal.body.errors.toReversed().map(({ field, message }) => {
      const [name, index] = field.split(".");
      return [name, `${index ? `“${event_ids?.[Number(index)]}”` : "This"} ${message}.`];
    }),
  );
}

/** The range is closed before the count, so that what is published while someone reads it is not cancelled unseen. */
export async function count(asked: Selector): Promise<Counted | { faults: Faults }> {
  const latest = await lastWholeSecond();
  if ((asked.created_after ?? "") > latest) return { faults: { created_after: t.recover.future } };
  const endsSooner = asked.created_before !== undefined && asked.created_before < latest;
  const selector = endsSooner ? asked : { ...asked, created_before: latest };
  return request<Answer<"DryRun">>("POST", "/v1/cancellations", { ...selector, dry_run: true }).then(
    (dryRun) => ({ ...dryRun, selector }),
    (refusal) => ({ faults: faultsIn(refusal, selector) }),
  );
}

/** Gives the job's key. */
export async function cancel({ selector }: Counted): Promise<string> {
  return (await request<Answer<"NewJob">>("POST", "/v1/cancellations", selector)).job_key;
}
