// Which of Rego's built-in functions a policy may call: those that the compiler puts into the module itself, and that
// answer there as they do in `opa eval`. policies/capabilities.json is printed from this.

/** Operators, and the compiler's own helpers for `in`, `print` and interpolation, are allowed as well. */
export const ALLOWED_FUNCTIONS: readonly string[] = `
  abs ceil floor round max min product sum sort count to_number numbers.range
  bits.and bits.lsh bits.negate bits.or bits.rsh bits.xor
  array.concat array.flatten array.reverse array.slice intersection union walk graph.reachable
  object.filter object.get object.keys object.remove object.union object.union_n json.filter json.remove json.unmarshal
  concat contains endswith indexof lower replace split startswith strings.replace_n strings.reverse substring upper
  trim trim_left trim_prefix trim_right trim_space trim_suffix
  glob.match regex.find_all_string_submatch_n regex.is_valid regex.match net.cidr_contains net.cidr_intersects
  base64.decode base64.encode base64url.decode base64url.encode
  is_array is_boolean is_null is_number is_object is_set is_string type_name print`
  .trim()
  .split(/\s+/);

const ALTERNATIVES: [names: RegExp, advice: string][] = [
  [/^time\.now_ns$/, "Use input.now, the time of the call in milliseconds since 1970."],
  [/^time\./, "Work from input.now, in milliseconds: floor(input.now / 3600000) % 24 is the hour in UTC."],
  [/^(sprintf|format_int|strings\.render_template)$/, 'Use interpolation, as in $"{count(input.parts)} parts".'],
  [/^strings\.any_(prefix|suffix)_match$/, "Use `some` with startswith or endswith."],
  [/^strings\.count$/, "Use count(split(text, piece)) - 1."],
  [/^regex\./, "Use regex.match, regex.find_all_string_submatch_n, split or replace."],
  [/^object\.subset$/, "Use `every`, or compare the result of object.filter."],
  [/^json\.marshal/, "Compare the values themselves, or look inside them with walk."],
  [/^json\.is_valid$/, "Use json.unmarshal, which is undefined for what is not JSON."],
  [
    /^(http\.send|net\.lookup_ip_addr|opa\.runtime|yaml\.)/,
    "Put the data under `team` in settings.yaml, and read data.settings.team.",
  ],
  [/^io\.jwt\./, "The server verifies tokens: read input.principal.account."],
  [/^crypto\./, "Use input.digests, which holds the operation's SHA-256 digests."],
  [/^(rand|uuid)\./, "A decision must come out the same when it is evaluated again."],
];

/** What to tell someone who called a function that is not allowed. */
export function adviceOn(name: string): string {
  const advice = ALTERNATIVES.find(([names]) => names.test(name))?.[1];
  return `${name} is not available to a policy. ${advice ?? "docs/policy-reference.md lists the functions that are."}`;
}
