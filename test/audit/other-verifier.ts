// A second verifier, which follows docs/ledger-format.md and shares no code with the product.
import { createHash, createPublicKey, verify } from "node:crypto";

const bytes = (base64) => Buffer.from(base64, "base64");
const sha = (...parts) => parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest();
const digest = (...parts) => `sha256:${sha(...parts).toString("hex")}`;
const leaf = (body) => sha(Buffer.of(0), body);
const node = (left, right) => sha(Buffer.of(1), left, right);
const leftSize = (count) => 2 ** ((count - 1).toString(2).length - 1);

function must(condition, check) {
  if (!condition) throw new Error(check);
}

function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const names = Object.keys(value).sort();
  return `{${names.map((name) => `${JSON.stringify(name)}:${canonical(value[name])}`)}}`;
}

export function isSigned(note, verifierKey) {
  const [, name, id, key] = /^([^+]+)\+([^+]+)\+(.+)$/.exec(verifierKey);
  must(sha(`${name}\n`, bytes(key)).toString("hex", 0, 4) === id, "key");
  const x = bytes(key).subarray(1).toString("base64url");
  const publicKey = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } });
  const [text, signatures = ""] = note.split("\n\n");
  return signatures.split("\n").some((line) => {
    const [dash, signer, encoded = ""] = line.split(" ");
    if (dash !== "—" || signer !== name || bytes(encoded).toString("hex", 0, 4) !== id) return false;
    return verify(null, Buffer.from(`${text}\n`), publicKey, bytes(encoded).subarray(4));
  });
}

function chainOf(trusted, notes) {
  const rotations = notes
    .flatMap((note) => {
      const [heading, index, , previous, next] = note.split("\n");
      const named = heading === "throughline key rotation v1" && previous.split("+")[0] === next.split("+")[0];
      return named && isSigned(note, previous) && isSigned(note, next) ? { index: Number(index), previous, next } : [];
    })
    .sort((a, b) => a.index - b.index);
  const chain = [{ key: trusted, cameIn: -1 }];
  for (const { index, previous, next } of rotations.toReversed()) {
    if (next === chain[0].key) chain.splice(0, 1, { key: previous, cameIn: -1 }, { key: next, cameIn: index });
  }
  for (const { index, previous, next } of rotations) {
    if (previous === chain.at(-1).key && index > chain.at(-1).cameIn) chain.push({ key: next, cameIn: index });
  }
  return chain;
}

function openCheckpoint(note, chain) {
  const [name, size, root] = note.split("\n");
  const { key } = chain.findLast(({ cameIn }) => cameIn < Number(size));
  must(key.startsWith(`${name}+`) && isSigned(note, key), "checkpoint");
  return { size: Number(size), root: bytes(root), key };
}

function rootOf(leaves) {
  if (leaves.length < 2) return leaves[0] ?? sha();
  const left = leftSize(leaves.length);
  return node(rootOf(leaves.slice(0, left)), rootOf(leaves.slice(left)));
}

function includes({ size, root }, { index, body, proof }) {
  const path = proof.map(bytes);
  function climb(place, count) {
    if (count === 1) return leaf(body);
    const [sibling = "", left] = [path.pop(), leftSize(count)];
    return place < left ? node(climb(place, left), sibling) : node(sibling, climb(place - left, count - left));
  }
  return index < size && climb(index, size).equals(root) && path.length === 0;
}

function isConsistent(earlier, later, proof) {
  if (earlier.size > later.size) return false;
  if (earlier.size === 0) return earlier.root.equals(sha());
  const path = proof.map(bytes);
  function roots(old, count, known) {
    if (old === count) return Array(2).fill(known ? earlier.root : (path.pop() ?? sha()));
    const [sibling = "", left] = [path.pop(), leftSize(count)];
    if (old > left) return roots(old - left, count - left, false).map((right) => node(sibling, right));
    const [before, after] = roots(old, left, known);
    return [before, node(after, sibling)];
  }
  const [before, after] = roots(earlier.size, later.size, true);
  return before.equals(earlier.root) && after.equals(later.root) && path.length === 0;
}

function checkContents(header, signed, chain, entries, erasureLines) {
  for (const line of erasureLines) {
    const later = openCheckpoint(line.checkpoint, chain);
    must(includes(later, line) && isConsistent(signed, later, line.extends), "erasures");
  }
  const erasers = [...entries, ...erasureLines].filter(({ entry }) => entry.type === "content.erased");
  for (const { index, entry, salt, content, withheld } of entries) {
    const erasedBy = erasers.filter(
      (each) => each.index > index && each.entry.ranges.some(([first, last]) => first <= index && index <= last),
    );
    if (content === undefined) {
      must(entry.content === null || erasedBy.length > 0 || (header.partial && withheld), "erasures");
      continue;
    }
    must(bytes(salt).length === 16 && digest(bytes(salt), content) === entry.content, "content");
    must(!erasedBy.some(({ kind }) => kind === "entry"), "erasures");
  }
}

function checkPolicies(header, lines) {
  const seen = new Set();
  for (const { kind, revision, module, settings, entry } of lines) {
    if (kind === "policy") {
      must(revision === digest(canonical({ module: digest(bytes(module)), settings })), "policies");
      seen.add(revision);
    } else if (kind === "entry" && header.policies) {
      const named = entry.decision?.policy ?? entry.invocation?.policy ?? entry.revision?.id ?? entry.policy;
      must(named === undefined || seen.has(named), "policies");
    }
  }
}

/** Returns the number of entries, or throws the name of the check that fails. */
export function verifyEvidence(file, trustedKey, kept?) {
  const texts = file
    .replace(/^\uFEFF/, "")
    .split(/[\r\n]/)
    .map((text) => text.trim())
    .filter(Boolean);
  const [header, ...lines] = texts.map((text) => JSON.parse(text));
  const end = lines.pop();
  must(header.kind === "header" && header.format === "throughline-evidence/1" && end?.kind === "end", "frame");
  for (const line of lines) {
    must(["policy", "entry", "erasure"].includes(line.kind), "frame");
    if (line.kind !== "policy") line.entry = JSON.parse(line.body);
  }
  const [entries, erasures] = ["entry", "erasure"].map((kind) => lines.filter((line) => line.kind === kind));

  const notes = entries.flatMap(({ entry }) => (entry.type === "signer.rotated" ? entry.note : []));
  const chain = chainOf(trustedKey, [...new Set([...header.rotations, ...notes])]);
  const signed = openCheckpoint(header.checkpoint, chain);

  const hash = sha(...texts.slice(0, -1).map((text) => `${text}\n`)).toString("base64");
  must(end.seal.startsWith(`throughline evidence seal v1\n${hash}\n\n`) && isSigned(end.seal, signed.key), "seal");

  const leaves = entries.map(({ body }) => leaf(body));
  for (const [position, line] of entries.entries()) {
    const placed = header.partial ? line.position === position && includes(signed, line) : line.index === position;
    must(placed && line.entry.index === line.index, "entries");
  }
  must(header.partial || (leaves.length === signed.size && rootOf(leaves).equals(signed.root)), "entries");

  checkContents(header, signed, chain, entries, erasures);
  checkPolicies(header, lines);

  if (kept) {
    const earlier = openCheckpoint(kept, chain);
    const proof = header.extends?.size === earlier.size ? header.extends.proof : [];
    const isPrefix = earlier.size <= signed.size && rootOf(leaves.slice(0, earlier.size)).equals(earlier.root);
    must(header.partial ? isConsistent(earlier, signed, proof) : isPrefix, "kept checkpoint");
  }
  return entries.length;
}
