import { together } from "../async/together.ts";

/** Merges streams that are each in order of `id` into one that is. */
export function mergeById<T extends { id: string }>(
  streams: AsyncIterator<T>[],
  newestFirst = false,
): AsyncGenerator<T> {
  return merge(streams, (a, b) => a.id > b.id === newestFirst);
}

export async function* merge<T>(
  streams: AsyncIterator<T>[],
  precedes: (a: T, b: T) => boolean,
): AsyncGenerator<T> {
  const firsts = await together(streams.map(async (stream) => ({ stream, next: await stream.next() })));
  const heads = firsts.flatMap(({ stream, next }) => (next.done ? [] : [{ stream, value: next.value }]));
  while (heads.length > 0) {
    const head = heads.reduce((best, other) => (precedes(other.value, best.value) ? other : best));
    yield head.value;
    const next = await head.stream.next();
    if (next.done) heads.splice(heads.indexOf(head), 1);
    else head.value = next.value;
  }
}

/** Stops reading as soon as it has `count`, and leaves the stream open for more. */
export async function take<T>(stream: AsyncIterator<T>, count = Number.POSITIVE_INFINITY): Promise<T[]> {
  const taken: T[] = [];
  while (taken.length < count) {
    const next = await stream.next();
    if (next.done) break;
    taken.push(next.value);
  }
  return taken;
}

/** All of a stream, `size` at a time. */
export async function* chunksOf<T>(stream: AsyncIterator<T>, size: number): AsyncGenerator<T[]> {
  for (let chunk = await take(stream, size); chunk.length > 0; chunk = await take(stream, size)) yield chunk;
}

/** The page size at which one request to each shard nearly always finds `wanted` rows between them. */
export function pageSizeFor(wanted: number, shards: number): number {
  const share = wanted / shards;
  return Math.min(Math.ceil(share + 3 * Math.sqrt(share)) + 1, 1000);
}
