import { together } from "../async/together.ts";

/** Merges streams that are each in order of `id` into one that is. */
export async function* mergeById<T extends { id: string }>(
  streams: AsyncIterator<T>[],
  newestFirst = false,
): AsyncGenerator<T> {
  const firsts = await together(streams.map(async (stream) => ({ stream, next: await stream.next() })));
  const heads = firsts.flatMap(({ stream, next }) => (next.done ? [] : [{ stream, value: next.value }]));
  while (heads.length > 0) {
    const head = heads.reduce((best, other) =>
      other.value.id > best.value.id === newestFirst ? other : best,
    );
    yield head.value;
    const next = await head.stream.next();
    if (next.done) heads.splice(heads.indexOf(head), 1);
    else head.value = next.value;
  }
}

/** Stops reading as soon as it has `count`. */
export async function take<T>(stream: AsyncIterable<T>, count = Number.POSITIVE_INFINITY): Promise<T[]> {
  const taken: T[] = [];
  for await (const value of stream) {
    if (taken.push(value) >= count) break;
  }
  return taken;
}

/** The page size at which one request to each shard nearly always finds `wanted` rows between them. */
export function pageSizeFor(wanted: number, shards: number): number {
  const share = wanted / shards;
  return Math.min(Math.ceil(share + 3 * Math.sqrt(share)) + 1, 1000);
}
