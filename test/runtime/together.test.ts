import { setImmediate as nextTurn } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { together } from "../../functions/async/together.ts";

describe("together", () => {
  it("gives results in the order of the work", async () => {
    expect(await together([nextTurn("slow"), "quick"])).toEqual(["slow", "quick"]);
  });

  it("fails only once nothing is left running, with the first failure in the list", async () => {
    const ended = [];
    const work = [
      nextTurn().then(() => Promise.reject(new Error("late"))),
      Promise.reject(new Error("early")),
      nextTurn()
        .then(nextTurn)
        .then(() => ended.push("slowest")),
    ];
    await expect(together(work)).rejects.toThrow("late");
    expect(ended).toEqual(["slowest"]);
  });
});
