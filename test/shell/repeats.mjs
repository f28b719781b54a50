// Commands that repeat a fragment, in the places where the reader or the redactor has something to look for.
// The test reads them at the largest size, and `npm run bench:reading` compares two sizes.

export const LONGEST_COMMAND = 256 * 1024;

const SYNTAX = [
  ..."'\"`\\({[<&$*?~= \n/a1,:",
  ...["$(", "${", "$((", "((", "$[", "[[ ", "<(", "<<E\n", "<<E ", "<<'E'\n$(\nE\n", "&&a", "../", "a=(", "a["],
  ...[
    "$a",
    "${a:-",
    "${a/",
    "{a,",
    "{a,b}",
    "@(",
    "$'",
    "\\\n",
    "$(a)",
    '"$(',
    "$((a) ",
    "$(case ",
    "a() ",
    "a|",
    "f;",
  ],
];
const ARGUMENTS = ["..a", "../", "a/", "e", " -a", " ", ".a", "\n", "mise", "?", "@", ":a"];
const CODE = [..." \n\"'{[/#", '\\"', "from.", "import a,", "f'{", "print(", "__a", "throughline", "s/", "require('"];
const SECRETS = [
  ..."'\"\\",
  ...["password=", "password=a1b2c3d4 ", "password='", "--token a1b2c3d4e5 ", "key=a:", "secret>", "$TOKEN ", "?a"],
  ...["curl -u a:b ", "mysql;", "mysql 'a ", "://a:", "-eyJaaaaaaaaa", "Cookie: a=b;", "a:*:", "Bearer "],
  ...["-----BEGIN PRIVATE KEY-----\n", "ab_Aaaaaaaaaaaaaaaaaaaa1 "],
];

const PROGRAMS = ["cat", "rm -r", "git log", "git add", "git push", "ps", "tar xf", "npm i", "curl", "scp", "unknown"];
const INTERPRETERS = ["python -c", "node -e", "awk", "sed", "perl -pe", "jq", "sqlite3 a.db", "bash -c"];
const QUOTED = "x=$(cat <<'END'\n…\nEND\n)";

/** Each `…` of a frame is filled with the fragment at its position. */
const families = (frames, fragments) => frames.flatMap((frame) => fragments.map((each) => [frame, each]));

export const FAMILIES = [
  ...families(["…", 'cat "…"', "cat <<E\n…\nE", "echo $((…))", "f() { :; }; …"], SYNTAX),
  ...families(
    PROGRAMS.map((program) => `${program} '…!/'`),
    ARGUMENTS,
  ),
  ...families(
    INTERPRETERS.map((program) => `${QUOTED}; ${program} "$x"`),
    CODE,
  ),
  ...families(["mysql password=a1b2c3d4 pgpass; cat …"], SECRETS),
  ["cat $…", "a"],
  ["echo > …; mise run a", "mise"],
  // One part is long, and the other comes back to it many times.
  ["x=…; …", "a", "cat $x;"],
  ["x='…'; …", "a ", "for a in $x; do :; done;"],
  ["f() { echo '…'; }; …", "a", "f;"],
  ["f() { ((…)); }; …", "a+", "f;"],
  ["f() { :; }; : …; …", "a", "f;"],
  ["{ … } <<'E'\n…\nE", "python;", "a = 1\n"],
  ["cat > a.py <<'E'\n…\nE\n…", "a = 1\n", "python a.py;"],
  ["……", ":>a;", "./a;"],
  ["……", ":>a;", "make;"],
  ["……", "mv a b;", "rm b;"],
  [`${Array.from({ length: 199 }, (_, n) => `v${n}=1;`).join("")}…`, "v1=2&&v2=3;"],
];

export function commandOf([frame, ...fragments], length) {
  const room = (length - frame.length) / fragments.length;
  return fragments.reduce((text, each) => text.replace("…", () => each.repeat(room / each.length)), frame);
}
