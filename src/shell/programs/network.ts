import { posix } from "node:path";
import { access, doubtCall, has, hasRole, reportRun, valuesOf } from "../calls/call.ts";
import type { Call, UsageTable } from "../calls/usage.ts";
import { report } from "../findings.ts";
import { doubtful } from "../part.ts";
import { act, READ, WRITE } from "../syntax/shell.ts";
import { isExact, literal, type Word, withText } from "../syntax/word.ts";
import { urlPart } from "../urls.ts";

const CURL_DATA = "-d -F --data --data-raw --data-binary --data-urlencode --form --json";

/** A team may allow one host, so an option that is not listed, and could go to another, is in doubt. */
export const NETWORK: UsageTable = {
  curl: {
    anywhere: true,
    flag: "-s -S -f -L -I -i -v -g -k -N -G -4 -6 -# --insecure --no-buffer --get --globoff --fail-with-body --no-progress-meter --retry-connrefused --retry-all-errors --http1.1 --http2 --silent --show-error --fail --location --head --include --verbose --compressed",
    text: "-m -A -u -e --max-time --connect-timeout --retry --retry-delay --retry-max-time --user-agent --user",
    value: `${CURL_DATA} -X -H -w --request --header --url --write-out`,
    read: "-T --upload-file",
    write: "-o -D --output --dump-header",
    mode: "-O --remote-name",
    handle: curl,
  },
  wget: {
    anywhere: true,
    flag: "-q -c -S --quiet --spider",
    text: "-T -t --timeout --tries --header",
    value: "-O --output-document",
    handle: wget,
  },
  "ssh, sftp": {
    nature: "outward",
    anywhere: true,
    text: "-B -b -c -D -e -I -J -L -l -m -O -o -P -p -Q -R -S -W -w",
    read: "-i -F",
    write: "-E",
    check: sshOptions,
    handle: connect,
  },
  "nc, ncat, netcat, socat, telnet, ftp": { nature: "outward", anywhere: true, text: "-p -l -w", handle: connect },
};

export function reportAddress(call: Call, action: string, address: Word): void {
  const { text } = address;
  if (text.startsWith("file:")) access(call, READ, withText(address, text.replace(/^file:(?:\/\/)?/, "")));
  // A `?` makes a word a pattern to the shell, but in an address it matches no file and is passed on as it is.
  const isPlain = address.known && !/[{}*]/.test(text);
  const url = /^[\w.-]+(?::\d+)?(?:[/?]|$)/.test(text) ? `http://${text}` : text;
  report(call.shell.findings, isPlain ? urlPart(action, url) : doubtful(action, text, "the address is not known"));
}

function reportAddresses(call: Call, action: string, addresses: readonly Word[]): void {
  if (addresses.length === 0 || call.options.some(({ role }) => role === undefined)) {
    doubtCall(call, "it has an option that is not known, or no address");
  }
  for (const address of addresses) reportAddress(call, action, address);
}

function saveByName(call: Call, addresses: readonly Word[]): void {
  for (const { text } of addresses) access(call, WRITE, literal(`./${posix.basename(text.replace(/[?#].*/s, ""))}`));
}

function curl(call: Call): undefined {
  const changes =
    valuesOf(call, "-X --request").some(({ text }) => !/^(?:GET|HEAD)$/.test(text)) ||
    valuesOf(call, "-H --header").some(({ text }) => /^x-(?:http-)?method/i.test(text));
  const addresses = [...call.operands, ...valuesOf(call, "--url")];
  reportAddresses(call, changes || has(call, `${CURL_DATA} -T --upload-file`) ? "net.send" : "net.fetch", addresses);
  for (const word of valuesOf(call, `${CURL_DATA} -H -w --header --write-out`)) {
    const path = /^(?:[\w-]*=?@|[\w-]+=<)([^;]*)/.exec(word.text)?.[1];
    if (path !== undefined && path !== "-") access(call, READ, withText(word, path));
    if (word.text.includes("%output{")) doubtCall(call, "its format writes to a file");
  }
  if (hasRole(call, "mode")) saveByName(call, addresses);
}

function wget(call: Call): undefined {
  reportAddresses(call, "net.fetch", call.operands);
  const files = valuesOf(call, "-O --output-document");
  for (const file of files) if (file.text !== "-") access(call, WRITE, file);
  if (files.length === 0 && !has(call, "--spider")) saveByName(call, call.operands);
}

function connect(call: Call): undefined {
  const [host] = call.operands;
  act(call.shell, "net.send", isExact(host) ? host.text : undefined);
  reportRun(call, isExact(host) ? [host.text] : []);
}

/** A team may allow one host, and these would reach another or run a program here. */
function sshOptions(call: Call): string | undefined {
  const isPlain =
    /^(?:Connect\w+|ServerAlive\w+|BatchMode|StrictHostKeyChecking|IdentitiesOnly|LogLevel|Port|User)[= ]/i;
  const settings = valuesOf(call, "-o").filter(({ text }) => !isPlain.test(text));
  const leadsElsewhere =
    has(call, "-J -F -I") ||
    settings.some((word) => !isExact(word) || /command|proxy|host|include|provider|file|["']/i.test(word.text));
  return leadsElsewhere ? "an option can take it to another host, or run a program here" : undefined;
}
