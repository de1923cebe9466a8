// Not console.log: Lambda would prefix each line, and CloudWatch reads metrics only from bare JSON.

/** Lines that come this close together share a system call. A process that is killed loses no older ones. */
const GATHER_MS = 50;

const pending: string[] = [];
let gathering: NodeJS.Timeout | undefined;

export function writeLine(line: string): void {
  if (pending.push(`${line}\n`) === 1) gathering = setTimeout(flushLines, GATHER_MS);
}

/** Lambda may freeze the process as soon as a handler has returned. */
export function flushLines(): void {
  clearTimeout(gathering);
  if (pending.length > 0) process.stdout.write(pending.splice(0).join(""));
}
