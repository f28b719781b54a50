// Builds dist/, first installing the locked dependencies if any is missing. Needs nothing but Node and npm.
//   --if-stale   keep a build that matches the sources
//   --dev        install the development dependencies even if there is nothing to build
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const STAMP = join("dist", ".stamp");

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const manifest = readJson("package.json");
if (Number.parseInt(process.versions.node, 10) < 20)
  fail(`Node 20 or later is needed, and this is ${process.version}.`);

const sources = digest(["src", "migrations", "schema", "scripts", ...configurationFiles()]);
// The output is part of the stamp, because tsc run by hand changes it too.
const stamp = () => `${sources} ${digest(["dist"])}\n`;
const isCurrent = process.argv.includes("--if-stale") && existsSync(STAMP) && readFileSync(STAMP, "utf8") === stamp();

if (!isInstalled({ dev: !isCurrent || process.argv.includes("--dev") })) install();
if (!isCurrent) build();

function install() {
  // npm ci empties the folder, and a link leads to one that belongs to another checkout.
  if (lstatSync("node_modules", { throwIfNoEntry: false })?.isSymbolicLink()) return;
  console.error("Installing dependencies...");
  // The flags undo what an outer npm, or NODE_ENV=production, would pass down.
  run(
    "npm ci --include=dev --global=false --dry-run=false --prefix=. --ignore-scripts --no-audit --no-fund --loglevel=error",
  );
}

function build() {
  console.error("Building...");
  rmSync("dist", { recursive: true, force: true });
  run("npm run --silent --global=false --prefix=. build:server");
  run("npm run --silent --global=false --prefix=. --if-present build:console");
  for (const file of Object.values(manifest.bin)) chmodSync(file, 0o755);
  writeFileSync(STAMP, stamp());
}

function isInstalled({ dev }) {
  return Object.entries(readJson("package-lock.json").packages).every(([path, locked]) => {
    if (path === "" || locked.optional || locked.devOptional || (locked.dev && !dev)) return true;
    const file = join(path, "package.json");
    return existsSync(file) && readJson(file).version === locked.version;
  });
}

function configurationFiles() {
  return readdirSync(".").filter((name) => /^(package|tsconfig|vite\.config).*\.(json|m?[jt]s)$/.test(name));
}

/** Of names and contents. Times would miss a checkout of older files. */
function digest(paths) {
  const hash = createHash("sha256");
  const add = (path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) for (const name of readdirSync(path).sort()) add(join(path, name));
    else if (stats?.isFile() && path !== STAMP) hash.update(`${path}\0${stats.size}\0`).update(readFileSync(path));
  };
  paths.forEach(add);
  return hash.digest("hex");
}

function run(command) {
  // Standard output stays clean for `npm pack --json`.
  if (spawnSync(command, { shell: true, stdio: ["ignore", 2, 2] }).status !== 0) fail(`Failed: ${command}`);
}

function readJson(path) {
  return JSON.parse(readFileSync(path, "utf8"));
}

function fail(message) {
  console.error(message);
  process.exit(1);
}
