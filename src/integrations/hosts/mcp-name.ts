/** SERVER/TOOL, for a host that joins the two with a character that either may hold. Undefined if two servers fit. */
export function splitMcpName(name: string, servers: string[], joint: string): string | undefined {
  const [server, other] = [...new Set(servers)].filter((each) => name.startsWith(each.replace(/[^\w-]/g, "_") + joint));
  return server === undefined || other !== undefined ? undefined : `${server}/${name.slice(server.length + 1)}`;
}
