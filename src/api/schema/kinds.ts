import { describeKind, type Kind, type RememberedBy } from "../../model/kind.ts";
import { builder, describedEnum } from "./builder.ts";

export const KindType = builder.objectRef<Kind>("Kind").implement({
  description: "What is remembered of something merely unknown: a command, a host, an MCP tool or a directory.",
  fields: (t) => ({
    action: t.exposeString("action", {
      description:
        "`shell.exec`, `net.fetch` or `mcp.call`; for a directory, `fs.list`, `fs.read`, `fs.write` or `shell.cd`.",
    }),
    pattern: t.exposeString("pattern", { description: "Exact, but that a closing `/**` takes in all that is below." }),
    description: t.string({ description: "The same in words.", resolve: describeKind }),
  }),
});

export const RememberedByType = describedEnum<RememberedBy>("RememberedBy", "Who had a kind remembered.", {
  APPROVER: 'An approver said "always". It holds for every agent of the project.',
  TERMINAL: "A host said that the person at its keyboard agreed. It holds for that host's own key in the project.",
});

export const TerminalPromptType = builder.objectRef<Kind[]>("TerminalPrompt").implement({
  description: "Leave for a host to put a request to the person at its keyboard.",
  fields: (t) => ({
    remembers: t.field({ type: [KindType], description: "What a yes will remember.", resolve: (kinds) => kinds }),
  }),
});
