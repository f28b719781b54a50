import { Download } from "lucide-react";
import type { ReactNode } from "react";
import type { DecisionFilter } from "../../../client/schema.generated.ts";
import { download } from "../../api/transport.ts";
import { isUnlimited, useViewer } from "../../api/viewer.ts";
import { Action } from "../../ui/dialog.tsx";
import { Select, textIn } from "../../ui/form.tsx";

const FORMATS: [string, string][] = [
  ["csv", "CSV, for a spreadsheet"],
  ["jsonl", "JSON Lines, with proofs"],
  ["ocsf", "OCSF, for a SIEM"],
];

export function save(file: File): void {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: file.name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function Export({ filter }: { filter: DecisionFilter }): ReactNode {
  const scopes: [string, string][] = [
    ["decisions", "The decisions that match the filters"],
    ["everything", isUnlimited(useViewer()) ? "The whole ledger" : "All entries of your projects"],
  ];
  const run = async (form: FormData): Promise<void> => {
    const selection = form.get("scope") === "decisions" && { list: "decisions", filter: JSON.stringify(filter) };
    const query = new URLSearchParams({ format: textIn(form, "format") ?? "", ...selection });
    save(await download(`/audit/export?${query}`));
  };
  const button = (
    <>
      <Download /> Export
    </>
  );
  return (
    <Action button={button} title="Export" confirm="Download" run={run}>
      <Select name="scope" label="What" options={scopes} />
      <Select name="format" label="Format" options={FORMATS} />
      <p className="muted">
        <code>throughline audit verify</code> checks a JSON Lines export with the ledger's verifier key and no server.
        For a very large one, use <code>throughline audit export</code>.
      </p>
    </Action>
  );
}
