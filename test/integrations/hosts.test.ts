import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { HOST_PROVIDERS } from "../../src/gate/access/renewal.ts";
import { HOST_NAMES, HOSTS } from "../../src/integrations/hosts/lookup.ts";
import { packagePath } from "../../src/model/package-root.ts";

const FOLDER = "integrations/hosts";

const sources = readdirSync(packagePath("src"), { recursive: true, encoding: "utf8" })
  .filter((file) => /\.tsx?$/.test(file))
  .map((file) => ({ file, text: readFileSync(packagePath(`src/${file}`), "utf8") }));

test("each folder is a listed host of that name", () => {
  const folders = readdirSync(packagePath(`src/${FOLDER}`)).filter((name) => !name.endsWith(".ts"));
  expect(HOST_NAMES.toSorted()).toEqual(folders.sort());
});

test("an enrolment may attest the provider of each host", () => {
  expect(HOST_PROVIDERS).toEqual(HOSTS.map(({ provider }) => provider).sort());
});

test.each(HOSTS)("$name is named only in its folder and in the list", ({ name }) => {
  // In any case and spelling: a-host, A Host, aHost, A_HOST.
  const anyCase = new RegExp(name.replaceAll("-", "[-_ ]?"), "i");
  // In lower case, this one is also a place in a list.
  const spelling = name === "cursor" ? /\bCursor\b(?! =|[,;}>)|])|CURSOR_|as cursor|hosts\/cursor/ : anyCase;
  const naming = sources.filter(({ file, text }) => {
    // `policy import` reads one host's format of permissions, and a new host changes nothing in it.
    if (/^cli\/policy\/(?:import\/|policy-command)/.test(file)) return false;
    // They list protected paths for the text of a script, fixed text for packing entries, and providers.
    if (["shell/own-paths.ts", "ledger/dictionary.ts", "gate/access/renewal.ts"].includes(file)) return false;
    return !file.startsWith(`${FOLDER}/${name}/`) && spelling.test(text);
  });
  expect(naming.map(({ file }) => file)).toEqual([`${FOLDER}/hosts.ts`]);
});
