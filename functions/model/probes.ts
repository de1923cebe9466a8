// Which held webhook to probe with. An endpoint that is back may still refuse some events, so probes take
// each event type in turn, and each webhook of a type in turn.

export interface Held {
  id: string;
  eventType: string;
}

/** How far the probes of one event type have got. A list of these has the least recently probed first. */
export interface Probed {
  eventType: string;
  /** The last webhook probed in its turn, and the highest id that has had a turn. */
  id: string;
  highestId: string;
  /** The last one probed for being the newest, and whether that was the latest probe. */
  newestId?: string;
  wasNewest?: true;
}

const MAX_TYPES = 20;
/** With more than this of a type, going through them in order would take too long to reach the newest. */
const MANY = 20;

/** `held` is oldest first. */
export function chooseProbe(held: Held[], probed: Probed[]): { id: string; probed: Probed[] } | undefined {
  const rankOf = (type: string): number => probed.findIndex(({ eventType }) => eventType === type);
  const [eventType] = [...new Set(held.map((one) => one.eventType))].sort((a, b) => rankOf(a) - rankOf(b));
  const ids = held.filter((one) => one.eventType === eventType).map(({ id }) => id);
  const [oldestId] = ids;
  if (eventType === undefined || oldestId === undefined) return undefined;
  const last = probed[rankOf(eventType)];
  const newestId = ids.at(-1);
  const after = (id = ""): string | undefined => ids.find((other) => other > id);
  const neverProbed = after(last?.highestId);
  const inTurn = neverProbed ?? after(last?.id) ?? oldestId;
  const next: Probed =
    last && !last.wasNewest && ids.length > MANY && newestId !== last.newestId
      ? { ...last, newestId, wasNewest: true }
      : {
          eventType,
          id: inTurn,
          highestId: neverProbed ?? last?.highestId ?? inTurn,
          newestId: last?.newestId,
        };
  const id = (next.wasNewest && next.newestId) || next.id;
  return { id, probed: [...probed.filter((one) => one !== last), next].slice(-MAX_TYPES) };
}
