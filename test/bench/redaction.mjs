// `npm run bench:redaction`: the redactor's time on generated text of two lengths. It fails unless that grows in proportion.
import fc from "fast-check";
import { redact } from "../../dist/src/redact/redact.js";

const PIECES = [
  ...["token", "key", "password", "--secret ", "PASSWORD=", "APP_KEY=", "<password>", "Bearer ", "set ", "://", "a:"],
  ...["curl ", "-u ", "redis-cli ", "-a ", "gh secret set ", "echo ", "eyJ", "shpat_", "sk-", "$A", "${", "{a,b}"],
  ...["aB3xK9mQ7z", "aaaaaaaaaa", "-----BEGIN PRIVATE KEY-----\n", ..." \n'\"\\=:;|@./-_"],
];
const [SHORT, LONG] = [1 << 16, 1 << 19];
const MAX_GROWTH = 3;

/** The fastest of three, in nanoseconds of this process's CPU for each character. */
function cost(unit, length) {
  const command = unit.repeat(Math.ceil(length / unit.length));
  const rounds = [1, 2, 3].map(() => {
    const before = process.cpuUsage();
    redact({ command });
    const { user, system } = process.cpuUsage(before);
    return ((user + system) * 1000) / command.length;
  });
  return Math.min(...rounds);
}

const units = fc.sample(fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 4 }), {
  seed: 16,
  numRuns: 120,
});
const rows = [...PIECES, ...units.map((each) => each.join(""))].map((unit) => {
  const [short, long] = [cost(unit, SHORT), cost(unit, LONG)];
  // Below 50 ns a character, a short run is over too soon to time.
  return { unit, "ns a character": Math.round(long), growth: Number((long / Math.max(short, 50)).toFixed(1)) };
});
for (const column of ["ns a character", "growth"])
  console.table(rows.toSorted((a, b) => b[column] - a[column]).slice(0, 5));
if (rows.some(({ growth }) => growth > MAX_GROWTH)) process.exitCode = 1;
