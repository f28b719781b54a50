import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { join, resolve } from "../../../src/integrations/hooks/quick-path.ts";

test("the bundle's join and resolve give what Node's do", () => {
  const part = fc.string({ unit: fc.constantFrom("/", "/a", ".", "a", "\n"), maxLength: 4 });
  const agrees = fc.property(fc.array(part, { maxLength: 3 }), (parts) => {
    expect([join(...parts), resolve(...parts)]).toEqual([path.join(...parts), path.resolve(...parts)]);
  });
  fc.assert(agrees, { seed: 1, numRuns: 3_000 });
});
