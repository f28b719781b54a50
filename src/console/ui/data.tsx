import type { ReactNode } from "react";
import type { Json, JsonObject } from "../../model/json.ts";
import { Listing } from "./listing.tsx";
import { plural, revealed } from "./text.tsx";

/** Past this depth, indenting would leave no room for the value. */
const DEEPEST = 5;

/** In characters. A list this short reads best on one line. */
const SHORT_LIST = 60;

/** Past this many, each entry takes one line of JSON, which is far quicker to draw and to scan. */
const MAX_ENTRIES = 100;

/** The whole of a JSON value. Nothing is folded, and a string is told from a number by its quotes. */
export function Data({ value, depth = 0 }: { value: Json; depth?: number }): ReactNode {
  if (typeof value === "string" && value.trimEnd().includes("\n")) return <Listing text={value} />;
  if (typeof value === "string") return <code className="string">{revealed(value)}</code>;
  if (!isNested(value) || depth >= DEEPEST) {
    return <code className="literal">{revealed(JSON.stringify(value))}</code>;
  }
  const entries = Object.entries(value as JsonObject);
  if (entries.length > MAX_ENTRIES) {
    const nameOf = (key: string): string => (Array.isArray(value) ? `[${key}]` : JSON.stringify(key));
    return (
      <>
        <small>{plural(entries.length, "entry", "entries")}</small>
        <Listing text={entries.map(([key, item]) => `${nameOf(key)} ${JSON.stringify(item)}`).join("\n")} />
      </>
    );
  }
  return (
    <dl className="data">
      {entries.map(([key, item]) => (
        <div key={key} className={isNested(item) ? "nested" : undefined}>
          <dt>
            <code>{Array.isArray(value) ? `[${key}]` : revealed(key || '""')}</code>
          </dt>
          <dd>
            <Data value={item} depth={depth + 1} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

function isNested(value: Json): boolean {
  if (typeof value === "string") return value.trimEnd().includes("\n");
  if (Array.isArray(value) && JSON.stringify(value).length <= SHORT_LIST) return false;
  return typeof value === "object" && value !== null && Object.keys(value).length > 0;
}
