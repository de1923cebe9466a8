import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { flushLines, writeLine } from "../../functions/telemetry/stdout.ts";

let writes;

beforeEach(() => {
  writes = [];
  vi.useFakeTimers();
  vi.spyOn(process.stdout, "write").mockImplementation((text) => writes.push(text) > 0);
});

afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

test("a short invocation's lines are one write, and leave no timer behind for a frozen process", () => {
  writeLine("attempt");
  vi.advanceTimersByTime(10);
  writeLine("metrics");
  flushLines();
  expect(writes).toEqual(["attempt\nmetrics\n"]);
  expect(vi.getTimerCount()).toBe(0);
});

test("a line is out within 50 ms, however many follow it, so a timeout does not take it along", () => {
  for (const line of ["1", "2", "3", "4"]) {
    writeLine(line);
    vi.advanceTimersByTime(25);
  }
  expect(writes).toEqual(["1\n2\n", "3\n4\n"]);
});
