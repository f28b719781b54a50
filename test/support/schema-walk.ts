// Makes requests from the schema alone, so that a test covers fields which were added after it was written.
import {
  astFromValue,
  getNamedType,
  isEnumType,
  isInputObjectType,
  isLeafType,
  isListType,
  isNonNullType,
  isObjectType,
  print,
} from "graphql";
import { schema } from "../../src/api/schema/index.ts";

/** How many records deep a selection goes. Wrappers such as connections are free. */
const RECORDS_DEEP = 2;

const isRequired = ({ type, defaultValue }) => isNonNullType(type) && defaultValue === undefined;

export const ROOT_FIELDS = [schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()].flatMap(
  (root) => Object.values(root.getFields()).map((field) => ({ kind: root.name.toLowerCase(), field })),
);

/** A value of the type. `given` has values by the name of an argument or input field, and `ID` for any other id. */
function sample(name, type, given) {
  if (isNonNullType(type)) return sample(name, type.ofType, given);
  if (isListType(type)) return [sample(name, type.ofType, given)];
  if (isInputObjectType(type)) return samples(Object.values(type.getFields()), given);
  if (isEnumType(type)) return given[type.name] ?? type.getValues()[0].name;
  const plain = { ID: given.ID, Int: 50, Float: 1, Boolean: true, DateTime: new Date().toISOString() };
  return given[name] ?? plain[type.name] ?? "0";
}

function samples(inputs, given) {
  const wanted = inputs.filter((each) => isRequired(each) || each.name in given);
  return Object.fromEntries(wanted.map(({ name, type }) => [name, sample(name, type, given)]));
}

/** Every argument of a field and every field of its input objects, each with the names that lead to it. */
function inputsOf(inputs, path = []) {
  return inputs.flatMap(({ name, type }) => {
    const named = getNamedType(type);
    return isInputObjectType(named) && path.length < 2
      ? inputsOf(Object.values(named.getFields()), [...path, name])
      : [{ path, name, type: named }];
  });
}

/** The plainest variables for a field, and then with each id in each place that takes one, each name, and each choice. */
export function variablesFor(field, { defaults, ids, names = {} }) {
  const variations = inputsOf(field.args).flatMap(({ path, name, type }) => {
    const within = Object.fromEntries(path.map((each) => [each, true]));
    if (type.name === "ID") return ids.map((id) => ({ ...within, [name]: id }));
    if (name in names) return [{ ...within, ...(path.length === 0 ? names : { [name]: names[name] }) }];
    return isEnumType(type) && path.length === 0
      ? type.getValues().map((value) => ({ [name]: value.name, [type.name]: value.name }))
      : [];
  });
  const all = [{}, ...variations].map((each) => JSON.stringify(samples(field.args, { ...defaults, ...each })));
  return [...new Set(all)].map((each) => JSON.parse(each));
}

/** A document that selects everything under a root field but the fields in `skipped`, named as `Type.field`. */
export function documentFor({ kind, field }, skipped = new Set()) {
  const fragments = new Map();
  function selection(type, depth) {
    if (isLeafType(type)) return "";
    const left = isObjectType(type) && "id" in type.getFields() ? depth - 1 : depth;
    const name = `${type.name}_${left}`;
    if (left < 0 || fragments.get(name) === null) return null;
    if (!fragments.has(name)) {
      fragments.set(name, null);
      const members = isObjectType(type)
        ? Object.values(type.getFields()).map((each) => member(type, each, left))
        : schema
            .getPossibleTypes(type)
            .map((each) => `... on ${each.name} ${selection(each, left) ?? "{ __typename }"}`);
      fragments.set(name, `fragment ${name} on ${type.name} { __typename ${members.join(" ")} }`);
    }
    return `{ ...${name} }`;
  }
  function member(parent, { name, args, type }, depth) {
    const inner = skipped.has(`${parent.name}.${name}`) ? null : selection(getNamedType(type), depth);
    const given = args.filter(isRequired).map((each) => `${each.name}: ${literal(each)}`);
    // The alias tells an error's path which type the field is of.
    return inner === null ? "" : `${parent.name}_${name}: ${name}${given.length ? `(${given})` : ""} ${inner}`;
  }
  const list = (each) => (field.args.length ? `(${field.args.map(each)})` : "");
  const declared = list(
    ({ name, type, defaultValue }) => `$${name}: ${defaultValue === undefined ? type : `${type}`.replace(/!$/, "")}`,
  );
  const root = `${field.name}${list(({ name }) => `${name}: $${name}`)} ${selection(getNamedType(field.type), RECORDS_DEEP)}`;
  return `${kind} ${declared} { ${root} } ${[...fragments.values()].join(" ")}`;
}

function literal({ name, type }) {
  return print(astFromValue(sample(name, type, { ID: "0" }), type));
}

/** The fields that failed in an answer. One that may not be null takes its neighbours with it. */
export function failedFields({ errors = [] }) {
  return errors.flatMap(({ path = [] }) =>
    path.length > 1 && /_/.test(path.at(-1)) ? path.at(-1).replace("_", ".") : [],
  );
}
