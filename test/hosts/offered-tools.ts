import type { Host } from "../../src/integrations/hosts/host.ts";

/** The tools that were offered to the model in these requests, and those of them that the host does not map. */
export function offeredTools(host: Host, requests: { body: string }[]) {
  const tools = requests.flatMap(({ body }) => (body ? (JSON.parse(body).tools ?? []) : []));
  const offered = [...new Set(tools.map(({ name }) => name))].sort();
  const isMapped = ({ name, type, input_schema, parameters = input_schema }) => {
    const patch = "*** Add File: a";
    const fields = Object.keys(parameters?.properties ?? {}).map((field) => [field, patch]);
    const input = type === "custom" ? patch : Object.fromEntries(fields);
    return host.builtIn({ name, input, cwd: "/shop", isRemote: false }) !== undefined;
  };
  return { offered, unmapped: [...new Set(tools.filter((tool) => !isMapped(tool)).map(({ name }) => name))] };
}
