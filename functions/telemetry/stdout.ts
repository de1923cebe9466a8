// Not console.log: Lambda would prefix each line, and CloudWatch reads metrics only from bare JSON.

const pending: string[] = [];

/** The lines of one turn of the event loop share a system call. */
export function writeLine(line: string): void {
  if (pending.push(`${line}\n`) === 1) setImmediate(flushLines);
}

/** Lambda may freeze the process as soon as a handler has returned. */
export function flushLines(): void {
  if (pending.length > 0) process.stdout.write(pending.splice(0).join(""));
}
