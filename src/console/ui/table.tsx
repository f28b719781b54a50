import type { CSSProperties, ReactNode } from "react";
import type { Pages } from "../api/queries.ts";
import { Loaded } from "./states.tsx";

/** The `main` column takes the spare width, and where room is short leads its row. One named "Actions" shows no heading. */
export type Column<Row> = { name: string; main?: boolean; cell(row: Row): ReactNode };

/** Where room is short a cell has its column's name above it, but these say for themselves what they are. */
const UNLABELLED: string[] = [
  "Actions",
  "Outcome",
  "Status",
  "Event",
  "Direction",
  "Change",
  "Time",
  "Work",
  "Account",
  "Asked",
  "By",
];

type TableProps<Row> = { label: string; columns: Column<Row>[]; rows: Row[] };

export function Table<Row extends { id: string }>({ label, columns, rows }: TableProps<Row>): ReactNode {
  const kindOf = ({ name, main }: Column<Row>): string | undefined =>
    main ? "main" : name === "Actions" ? "actions" : undefined;
  const labelOf = ({ name, main }: Column<Row>): string | undefined =>
    main || UNLABELLED.includes(name) ? undefined : name;
  return (
    <div className="table-box" style={{ "--others": columns.length - 1 } as CSSProperties}>
      <table className="table" aria-label={label}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.name} scope="col" className={kindOf(column)}>
                <span className={column.name === "Actions" ? "unseen" : undefined}>{column.name}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.id}>
              {columns.map((column) => (
                <td key={column.name} data-label={labelOf(column)} className={kindOf(column)}>
                  <div>{column.cell(row)}</div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

type PagedProps<Row> = Omit<TableProps<Row>, "rows"> & { pages: Pages<Row>; empty: ReactNode };

export function PagedTable<Row extends { id: string }>({ pages, empty, ...table }: PagedProps<Row>): ReactNode {
  return (
    <Loaded query={pages}>
      {(rows) => (
        <div className="card">
          {rows.length === 0 ? empty : <Table {...table} rows={rows} />}
          {pages.hasMore && (
            <footer>
              <button type="button" onClick={pages.loadMore} disabled={pages.isLoadingMore}>
                Show older
              </button>
            </footer>
          )}
        </div>
      )}
    </Loaded>
  );
}
