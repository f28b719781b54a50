import { type LucideIcon, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import type { Loadable } from "../api/queries.ts";
import { codeOf } from "../api/transport.ts";
import { Notice, Page } from "./layout.tsx";
import { Prose } from "./text.tsx";

type LoadedProps<Data> = { query: Loadable<Data>; children(data: Data): ReactNode };

/** What was read stays on the page when reading it again fails, under a notice that says so. */
export function Loaded<Data>({ query: { data, error, refetch }, children }: LoadedProps<Data>): ReactNode {
  return (
    <>
      {error && (
        <Notice
          tone="bad"
          role="alert"
          title={data === undefined ? "This could not be loaded" : "This may be out of date"}
        >
          <Prose>{error.message}</Prose>{" "}
          {["UNAVAILABLE", "RATE_LIMITED"].includes(codeOf(error) ?? "") && (
            <button type="button" className="link" onClick={() => refetch()}>
              Try again
            </button>
          )}
        </Notice>
      )}
      {data === undefined ? !error && <Loading /> : children(data)}
    </>
  );
}

export function Loading(): ReactNode {
  return (
    <div className="loading" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

export function Failure({ error }: { error: Error | null }): ReactNode {
  return (
    error && (
      <Notice tone="bad" role="alert">
        <Prose>{error.message}</Prose>
      </Notice>
    )
  );
}

type EmptyProps = { icon: LucideIcon; title: string; children: ReactNode };

/** `children` says what to do next. */
export function Empty({ icon: Icon, title, children }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      <Icon />
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}

/** The page of a record that does not exist, or that the viewer may not read. */
export function NoSuch({ page, what, children }: { page: string; what: string; children: ReactNode }): ReactNode {
  return (
    <Page title={page}>
      <Empty icon={SearchX} title={`There is no such ${what}`}>
        {children}
      </Empty>
    </Page>
  );
}
