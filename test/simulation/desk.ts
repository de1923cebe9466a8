import { formatTime, SECOND_MS } from "../../functions/model/time.ts";
import { checkNoneHidden } from "./checks/outstanding.ts";
import { consume } from "./consumers.ts";
import { ACME, pick, Users } from "./users.ts";

const PAUSE = "/v1/tenants/acme/pause";
const wholeSeconds = (at) => at - (at % SECOND_MS);

/** Adds the commands that format 1 did not have: those of the platform's support desk, formats and polling. */
export class Desk extends Users {
  /** Mostly an event that has something left to stop. */
  #event(which) {
    const { observer } = this;
    const unsent = observer.ofTenant().filter(({ row }) => row.status !== "sent" && !row.ping);
    const id = which % 4 > 0 ? pick(unsent, which)?.row.eventId : undefined;
    return observer.events.get(id) ?? pick([...observer.events.values()].reverse(), which);
  }

  cancel({ which, by, everyTenant = false }) {
    const event = this.isUpgraded && this.#event(which);
    if (!event) return;
    const second = wholeSeconds(event.sent[0].askedAt);
    const selector = {
      ids: { eventIds: [event.id, this.#event(which + 1).id] },
      reference: { reference: event.reference ?? "payment-1", everyTenant },
      type: { type: event.type, everyTenant },
      since: { from: second, everyTenant },
      until: { to: second + SECOND_MS, type: event.type },
    }[by];
    const body = {
      tenant_key: selector.everyTenant ? undefined : "acme",
      event_ids: selector.eventIds,
      reference: selector.reference,
      event_type: selector.type,
      created_after: selector.from && formatTime(selector.from),
      created_before: selector.to && formatTime(second),
    };
    return this.#ask("POST", "/v1/cancellations", { body, purpose: selector }, [202]);
  }

  async erase({ which }) {
    const event = this.isUpgraded && this.#event(which);
    if (!event) return;
    const purpose = { eventIds: [event.id], erases: true };
    const { status } = await this.#ask(
      "DELETE",
      `/v1/events/${event.id}/data?${ACME}`,
      { purpose },
      [204, 404],
    );
    const { data, references } = this.observer.storedEvent(event.id)?.row ?? {};
    this.observer.require(status !== 204 || !(data ?? references), "erased", `${event.id} is still there`);
  }

  /** A command that is refused would test nothing. */
  async #ask(method, target, options, statuses) {
    const answer = await this.insist(method, target, options);
    const isExpected = answer.status >= 500 || statuses.includes(answer.status);
    this.observer.require(isExpected, "no faults", `${method} ${target} answered ${answer.text}`);
    return answer;
  }

  async #set(setting, value, method, target, options, statuses) {
    const change = setting.ask(value, this.observer.now);
    const { status } = await this.#ask(method, target, { ...options, lambdas: change.lambdas }, statuses);
    change.overAt = this.observer.now;
    if (status < 300) change.confirmedAt = this.observer.now;
    return status < 300;
  }

  /** A pause that is asked for again, after a fault, may be refused because its time has passed. */
  pauseTenant({ forMs, once = false }) {
    if (!this.isUpgraded) return;
    const until = forMs && wholeSeconds(this.observer.now + forMs);
    const body = { until: until && formatTime(until) };
    const statuses = until ? [200, 400] : [200];
    return this.#set(
      this.observer.pause,
      until ?? Number.POSITIVE_INFINITY,
      "PUT",
      PAUSE,
      { body, once },
      statuses,
    );
  }

  resumeTenant({ always = false }) {
    return this.isUpgraded && this.#set(this.observer.pause, 0, "DELETE", PAUSE, { always }, [204]);
  }

  async outstanding() {
    if (!this.isUpgraded) return;
    const answer = await this.world.request("GET", `/v1/webhooks?${ACME}&outstanding=true`);
    if (answer.status < 500) checkNoneHidden(this.observer, answer);
    return answer;
  }

  consume(command) {
    return consume(this, command);
  }

  /** Saves a new version of the platform's one format, and gives a subscription that or the built-in one. */
  async setFormat({ which, format }) {
    if (!this.isUpgraded) return;
    const { formatVersion } = this.observer;
    const version = formatVersion.changes.length;
    const body = { body: `{"event_type":"{{event_type}}","version":${version},"event_data":{{data}}}` };
    const saved = await this.#set(formatVersion, version, "PUT", "/v1/formats/own", { body }, [200, 201]);
    if (saved && format) await this.change(this.subscription(which), "format", format, "PATCH", { format });
  }
}
