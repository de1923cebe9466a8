import { RE2JS } from "re2js";

/** RE2 takes time in proportion to the text, whatever the pattern. For that it lacks lookaround and backreferences. */
export function compilePattern(pattern: string): RE2JS {
  return RE2JS.compile(RE2JS.translateRegExp(pattern));
}
