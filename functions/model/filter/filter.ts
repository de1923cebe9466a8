import { eventDatetime, type Message } from "../event.ts";
import { STRING_OR_NUMBER } from "../exact-json.ts";
import { type Condition, testOf } from "./condition.ts";
import { type Allowance, Field } from "./field.ts";
import { readingsOf, type Step } from "./path.ts";

/** Each path must meet one of its conditions. A list, not a map: a path is the tenant's text and may be `__proto__`. */
export type Filter = [path: string, conditions: Condition[]][];

/**
 * A value is looked at two or three times for each way in which paths reach it. `a.b`, `a.0.b` and `a.*.b` are three
 * ways, which multiply with each array on the path, so there must be a limit.
 */
function mostLooks(data: Buffer): number {
  return 20_000 + 2 * data.length;
}

const LONG_INTEGER = /^-?\d{16,}$/;

/** JSON.parse would round an integer beyond 2^53. As text it keeps its digits, and compares like a number. */
function parseExactly(json: string): unknown {
  const quote = (token: string): string =>
    LONG_INTEGER.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
  return JSON.parse(/\d{16}/.test(json) ? json.replace(STRING_OR_NUMBER, quote) : json);
}

/** An event as all of a tenant's filters see it. */
export class Filterable {
  private readonly allowance: Allowance;
  private readonly data: Field;
  private readonly envelope: Field;

  constructor(message: Message) {
    const envelope = { event_type: message.type, event_datetime: eventDatetime(message) };
    this.allowance = { left: mostLooks(message.data) };
    this.data = new Field(this.allowance, [parseExactly(message.data.toString())]);
    this.envelope = new Field(this.allowance, [envelope]);
  }

  get isSpent(): boolean {
    return this.allowance.left < 0;
  }

  /** By the first reading that the data has or, if it has none, that the envelope has. */
  find(readings: Step[][]): Field | undefined {
    for (const root of [this.data, this.envelope]) {
      for (const steps of readings) {
        const field = root.at(steps);
        if (field) return field;
      }
    }
    return undefined;
  }
}

/** Past the limit on looks a path counts as met: an event too many is better than one lost. */
export function compileFilter(filter: Filter): (event: Filterable) => boolean {
  const paths = filter.map(([path, conditions]) => ({
    readings: readingsOf(path),
    tests: conditions.map(testOf),
  }));
  return (event) =>
    paths.every(({ readings, tests }) => {
      if (event.isSpent) return true;
      const field = event.find(readings);
      return tests.some((test) => test(field));
    });
}
