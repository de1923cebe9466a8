import { EVERY, type Step } from "./path.ts";
import { type Scalar, Scalars } from "./scalars.ts";

/** How many more values of one event may be looked at. */
export interface Allowance {
  left: number;
}

/** The rest of a name that has a dot: `{"a.b": 1}` is read as `{"a": {"b": 1}}`, so that one path finds either. */
class Dotted {
  constructor(
    readonly name: string,
    readonly value: unknown,
  ) {}
}

function isContainer(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

function entriesOf(object: object): [string, unknown][] {
  return object instanceof Dotted ? [[object.name, object.value]] : Object.entries(object);
}

function childrenOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  return isContainer(value) ? entriesOf(value).map(([, member]) => member) : [];
}

/**
 * All that an event has at one path. An array stands for its items, so `items.sku` is the `sku` of every item.
 * A field is worked out when a filter first asks for it, and then serves all of the tenant's filters.
 */
export class Field {
  private readonly children = new Map<Step, Field | undefined>();
  private flattened?: unknown[];
  private members?: Map<string, unknown[]>;
  private namesByLowerCase?: Map<string, string>;
  private longestFirst?: unknown[][];
  private set?: Scalars;

  constructor(
    private readonly allowance: Allowance,
    private readonly values: unknown[],
  ) {}

  /** Undefined if the event has nothing there. */
  at(steps: Step[]): Field | undefined {
    let field: Field | undefined = this;
    for (const step of steps) {
      field = field.child(step);
      if (!field) break;
    }
    return field;
  }

  /** An empty array has no value. */
  get hasValue(): boolean {
    return this.items().length > 0;
  }

  get scalars(): Scalars {
    this.set ??= new Scalars(this.items().filter((item) => !isContainer(item)) as Scalar[]);
    return this.set;
  }

  private child(step: Step): Field | undefined {
    if (this.children.has(step)) return this.children.get(step);
    const values =
      step === EVERY ? this.values.flatMap(childrenOf) : this.atPosition(step).concat(this.named(step));
    this.allowance.left -= values.length;
    const child = values.length > 0 ? new Field(this.allowance, values) : undefined;
    this.children.set(step, child);
    return child;
  }

  private items(): unknown[] {
    if (this.flattened) return this.flattened;
    const items: unknown[] = [];
    const collect = (value: unknown): void => {
      this.allowance.left--;
      if (Array.isArray(value)) value.forEach(collect);
      else items.push(value);
    };
    this.values.forEach(collect);
    this.flattened = items;
    return items;
  }

  private atPosition(step: string): unknown[] {
    if (!/^\d+$/.test(step)) return [];
    const position = Number(step);
    this.longestFirst ??= this.values.filter(Array.isArray).sort((a, b) => b.length - a.length);
    const tooShort = this.longestFirst.findIndex((array) => array.length <= position);
    return this.longestFirst.slice(0, tooShort < 0 ? undefined : tooShort).map((array) => array[position]);
  }

  /** Letter case counts only where members differ by nothing else. */
  private named(name: string): unknown[] {
    this.members ??= this.gatherMembers();
    const exact = this.members.get(name);
    if (exact) return exact;
    this.namesByLowerCase ??= new Map([...this.members.keys()].map((one) => [one.toLowerCase(), one]));
    return this.members.get(this.namesByLowerCase.get(name.toLowerCase()) ?? name) ?? [];
  }

  private gatherMembers(): Map<string, unknown[]> {
    const members = new Map<string, unknown[]>();
    for (const object of this.items().filter(isContainer)) {
      for (const [whole, member] of entriesOf(object)) {
        const dot = whole.indexOf(".");
        const name = dot < 0 ? whole : whole.slice(0, dot);
        const value = dot < 0 ? member : new Dotted(whole.slice(dot + 1), member);
        if (!members.get(name)?.push(value)) members.set(name, [value]);
        this.allowance.left--;
      }
    }
    return members;
  }
}
