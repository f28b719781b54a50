import { memo, type ReactNode } from "react";
import { describeFile, splitSnapshot } from "../../model/disk-facts.ts";
import { isJsonObject, type Json, type JsonObject } from "../../model/json.ts";
import type { Operation } from "../api/fields.ts";
import { Data } from "../ui/data.tsx";
import { Card, Notice } from "../ui/layout.tsx";
import { Diff, Listing, Patch } from "../ui/listing.tsx";
import { Code, hasHidden, plural, Text } from "../ui/text.tsx";

type Edit = { old: string; new: string; all?: boolean };

/** Everything that the digest covers. A parameter with no picture of its own is shown as data, so none is left out. */
export const OperationCard = memo(function OperationCard({ operation }: { operation: Operation }): ReactNode {
  const { action, targets, params, snapshot, digest, erased, redacted } = operation;
  const pictures = isJsonObject(params) ? picturesOf(action, params) : new Map<string, ReactNode>();
  const rest = isJsonObject(params) && pictures.size > 0 ? without(params, pictures) : params;
  const { files, rest: state } = splitSnapshot(snapshot);
  const bound = files.filter(([, { text }]) => text === undefined);
  return (
    <Card title="Operation" aside={<Code>{action}</Code>}>
      {erased && <Notice tone="plain">An admin has erased its content. The action and the digest remain.</Notice>}
      {holdsHidden([action, targets, params, snapshot]) && (
        <Notice tone="warn" title="It holds invisible or direction-changing characters">
          Each is drawn as its code point, like <mark className="hidden-character bad">U+200B</mark>.
        </Notice>
      )}
      {targets.length > 0 && (
        <Piece title={targets.length === 1 ? "Target" : `${targets.length} targets`}>
          {targets.map((target, position) => (
            <div key={position} className="target">
              <Code>{target || '""'}</Code>
            </div>
          ))}
        </Piece>
      )}
      {[...pictures.values()]}
      {rest !== null && (
        <Piece title={pictures.size > 0 ? "Other parameters" : "Parameters"}>
          <Data value={rest} />
        </Piece>
      )}
      {files.map(
        ([path, file]) =>
          file.text !== undefined && (
            <Piece key={path} title={`${path.includes("#") ? "Step of a task" : "File"}${lengthOf(file.text)}`}>
              <Code>{path}</Code>{" "}
              <span className="muted small">
                <Text>{describeFile(file)}</Text>
              </span>
              <Listing text={file.text} {...(/#|\.(?:ba|z)?sh$/.test(path) && { language: "bash" })} />
            </Piece>
          ),
      )}
      {bound.length > 0 && (
        <Piece title="Files that an approval holds for, by their digests">
          {bound.map(([path, file]) => (
            <div key={path} className="target">
              <Code>{path}</Code>{" "}
              <span className="muted small">
                <Text>{describeFile(file)}</Text>
              </span>
            </div>
          ))}
        </Piece>
      )}
      {state !== null && (
        <Piece title="Snapshot: the state that an approval holds for">
          <Data value={state} />
        </Piece>
      )}
      {redacted && (
        <Notice tone="plain">Secrets are replaced by markers here. The digest covers the real values.</Notice>
      )}
      <p className="muted small">
        Digest <Code>{digest}</Code>
      </p>
    </Card>
  );
});

function Piece({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="piece">
      <h3>{title}</h3>
      {children}
    </div>
  );
}

/** By the name of the parameter that each shows. */
function picturesOf(action: string, params: JsonObject): Map<string, ReactNode> {
  const { command, cwd, content, edits, patch } = params;
  const pictures = new Map<string, ReactNode>();
  const add = (name: string, title: string, picture: ReactNode): void =>
    void pictures.set(
      name,
      <Piece key={name} title={title}>
        {picture}
      </Piece>,
    );
  if (action === "shell.exec" && typeof command === "string") {
    add("command", `Command${lengthOf(command)}`, <Listing text={command} language="bash" />);
  }
  if (action === "fs.write" && typeof content === "string") {
    // Another parameter, such as a notebook's cell, may say that it is not the whole file.
    const title =
      Object.keys(params).length === 1 ? "New content, in place of anything that the file holds" : "New content";
    add(
      "content",
      `${title}${lengthOf(content)}`,
      content === "" ? <p>It is empty.</p> : <Diff before="" after={content} />,
    );
  }
  if (action === "fs.write" && Array.isArray(edits) && edits.length > 0 && edits.every(isEdit)) {
    add("edits", plural(edits.length, "edit"), (edits as Edit[]).map(editPicture));
  }
  if (action === "fs.write" && typeof patch === "string")
    add("patch", `Patch${lengthOf(patch)}`, <Patch text={patch} />);
  if (typeof cwd === "string") add("cwd", "Working directory", <Code>{cwd}</Code>);
  return pictures;
}

function editPicture(edit: Edit, position: number): ReactNode {
  return (
    <div key={position} className="edit">
      {edit.all && <p className="urgent">Everywhere that the old text occurs:</p>}
      <Diff before={edit.old} after={edit.new} />
    </div>
  );
}

/** An edit with any other field is shown as data. */
function isEdit(value: Json): boolean {
  if (!isJsonObject(value)) return false;
  const { old, new: replacement, all = false, ...others } = value;
  const isPlain = typeof all === "boolean" && Object.keys(others).length === 0;
  return typeof old === "string" && typeof replacement === "string" && isPlain;
}

/** Said up front, so that blank lines cannot pass for the end. */
function lengthOf(text: string): string {
  const lines = text.replace(/\n$/, "").split("\n").length;
  return lines > 1 ? ` (${lines.toLocaleString("en")} lines)` : "";
}

function without(params: JsonObject, shown: Map<string, ReactNode>): JsonObject | null {
  const rest = Object.entries(params).filter(([name]) => !shown.has(name));
  return rest.length > 0 ? Object.fromEntries(rest) : null;
}

function holdsHidden(value: Json): boolean {
  if (typeof value === "string") return hasHidden(value);
  if (typeof value !== "object" || value === null) return false;
  return Object.entries(value).some(([key, item]) => hasHidden(key) || holdsHidden(item));
}
