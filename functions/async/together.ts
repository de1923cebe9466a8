/**
 * Promise.all, except that it waits for every promise before it fails. Lambda freezes when the handler
 * returns, and work left running would thaw inside some later invocation.
 */
export async function together<const T extends readonly unknown[]>(
  work: T,
): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }> {
  try {
    return await Promise.all(work);
  } catch {
    // Fails with the first in the list, whichever came first in time.
    await Promise.allSettled(work);
    return Promise.all(work);
  }
}
