interface Waiting<In, Out> {
  input: In;
  resolve(result: Out): void;
  reject(error: unknown): void;
}

export interface BatchOptions {
  maxSize?: number;
  /** One batch at a time; calls made meanwhile form the next. */
  serial?: boolean;
}

/**
 * Turns calls made in one turn of the event loop into one call of `run`, which answers in the same order.
 * An Error among its results fails that call alone. This is how code written for one webhook makes batch
 * requests when it runs for many.
 */
export function batcher<In, Out>(
  run: (inputs: In[]) => Promise<(Out | Error)[]>,
  { maxSize = Number.POSITIVE_INFINITY, serial = false }: BatchOptions = {},
): (input: In) => Promise<Out> {
  const waiting: Waiting<In, Out>[] = [];
  let flushing = false;

  async function runBatch(batch: Waiting<In, Out>[]): Promise<void> {
    try {
      const results = await run(batch.map((call) => call.input));
      batch.forEach((call, index) => {
        const result = results[index];
        if (result instanceof Error) call.reject(result);
        else call.resolve(result as Out);
      });
    } catch (error) {
      for (const call of batch) call.reject(error);
    }
  }

  async function flush(): Promise<void> {
    while (waiting.length > 0) {
      const running = runBatch(waiting.splice(0, maxSize));
      if (serial) await running;
    }
    flushing = false;
  }

  return (input) =>
    new Promise((resolve, reject) => {
      waiting.push({ input, resolve, reject });
      if (!flushing) setImmediate(flush);
      flushing = true;
    });
}
