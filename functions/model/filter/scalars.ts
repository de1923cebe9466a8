export type Scalar = string | number | boolean | null;

const DECIMAL = /^-?(0|[1-9]\d*)(\.\d+)?$/;
const MAX_SPELLING_LENGTH = 40;

/** The number or truth value that a text spells. Larger numbers are rounded, so they compare only as text. */
function meaningOf(text: string): number | boolean | undefined {
  if (text.length > MAX_SPELLING_LENGTH) return undefined;
  if (/^(true|false)$/i.test(text)) return text.length === 4;
  return DECIMAL.test(text) && Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER ? Number(text) : undefined;
}

/** The first of `sorted` that `reaches` holds for, given that it then holds for all the rest. */
function firstThat<T>(sorted: ArrayLike<T>, reaches: (value: T) => boolean): T | undefined {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (reaches(sorted[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return sorted[low];
}

/**
 * A set of values in which `123` and `"123"` are alike, as are `true` and `"true"`. Two texts are alike only if
 * they are the same. Each kind of question builds its index once, so that thousands of them cost little more than one.
 */
export class Scalars {
  private readonly all: Set<Scalar>;
  private meanings?: Set<unknown>;
  private lowered?: Set<string>;
  private texts?: string[];
  private numbers?: Float64Array;

  constructor(values: Scalar[]) {
    this.all = new Set(values);
  }

  has(value: Scalar): boolean {
    if (this.all.has(value)) return true;
    if (typeof value === "string") return this.all.has(meaningOf(value) as Scalar);
    this.meanings ??= new Set([...this.all].map((one) => (typeof one === "string" ? meaningOf(one) : one)));
    return this.meanings.has(value);
  }

  hasOtherThan(others: Scalars): boolean {
    for (const value of this.all) if (!others.has(value)) return true;
    return false;
  }

  hasInAnyCase(text: string): boolean {
    this.lowered ??= new Set(this.sortedTexts().map((one) => one.toLowerCase()));
    return this.lowered.has(text.toLowerCase());
  }

  hasPrefix(prefix: string): boolean {
    return firstThat(this.sortedTexts(), (text) => text >= prefix)?.startsWith(prefix) ?? false;
  }

  /** The least number that `reaches` holds for. It must hold for every larger one too. */
  leastNumber(reaches: (value: number) => boolean): number | undefined {
    this.numbers ??= Float64Array.from(
      [...this.all].filter(
        (one) => typeof one === "number" || (typeof one === "string" && DECIMAL.test(one)),
      ),
      Number,
    ).sort();
    return firstThat(this.numbers, reaches);
  }

  private sortedTexts(): string[] {
    this.texts ??= [...this.all].flatMap((one) => (one === null ? [] : String(one))).sort();
    return this.texts;
  }
}
