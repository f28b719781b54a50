import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { shellOperation } from "../../src/integrations/snapshot/shell-operation.ts";
import { packagePath } from "../../src/model/package-root.ts";
import { judgeWith } from "../policy/operations/judge.ts";
import { GIT_ENV } from "../support/git.ts";

const judge = judgeWith();

// Each installed package stands for a project. Its scripts are only read.
test("reading real test, build and lint scripts stops under 2% of them needlessly", async ({ annotate }) => {
  const { packages } = JSON.parse(readFileSync(packagePath("package-lock.json"), "utf8"));
  const [stopped, needless]: string[][] = [[], []];
  let count = 0;
  for (const path of Object.keys(packages).filter((each) => each !== "" && existsSync(packagePath(each)))) {
    const workspace = realpathSync(packagePath(path));
    const { scripts = {}, devDependencies = {} } = JSON.parse(readFileSync(join(workspace, "package.json"), "utf8"));
    for (const name of ["test", "build", "lint"].filter((each) => scripts[each])) {
      const operation = await shellOperation(`npm run ${name}`, workspace, { workspace, env: GIT_ENV });
      const [before, after] = [null, operation.snapshot].map((snapshot) =>
        judge({ ...operation, snapshot }, { workspace }),
      );
      count++;
      if (after.effect === before.effect) continue;
      stopped.push(`${path} ${name}: ${after.messages.join(" ")}`);
      // Fetching and running a package that the project does not declare is a consequence. Nothing else here is.
      const fetched = after.messages.flatMap((message) => /^Installing (\S+)/.exec(message)?.[1] ?? []);
      if (fetched.every((each) => each in devDependencies)) needless.push(stopped.at(-1));
    }
  }
  await annotate(`Of ${count}, ${stopped.length} newly stop, ${needless.length} needlessly:\n${needless.join("\n")}`);
  expect(count).toBeGreaterThan(300);
  expect(needless.length, needless.join("\n")).toBeLessThan(count / 50);
});
