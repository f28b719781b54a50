import { ChevronLeft, CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from "lucide-react";
import { type ReactNode, useEffect, useLayoutEffect, useRef } from "react";
import { Link, useLocation, useSearchParams } from "wouter";
import type { Tone } from "./badge.tsx";
import { Text } from "./text.tsx";

type PageProps = {
  title: string;
  /** The title by default. */
  heading?: ReactNode;
  summary?: ReactNode;
  back?: [label: string, href: string];
  actions?: ReactNode;
  children: ReactNode;
};

/** The query that each page was last seen with, so that the way back to a list keeps its filters. */
const lastQueries = new Map<string, string>();

export function Page({ title, heading = title, summary, back, actions, children }: PageProps): ReactNode {
  const start = useRef<HTMLHeadingElement>(null);
  // A new page takes the focus, as it would after a real navigation.
  useLayoutEffect(() => start.current?.focus({ preventScroll: true }), []);
  const [path] = useLocation();
  const query = useSearchParams()[0].toString();
  useEffect(() => void lastQueries.set(path, query && `?${query}`), [path, query]);
  return (
    <>
      <title>{`${title} · Throughline`}</title>
      <header className="page-head">
        <div>
          {back && (
            <Link className="back" href={`${back[1]}${back[1] === path ? "" : (lastQueries.get(back[1]) ?? "")}`}>
              <ChevronLeft /> {back[0]}
            </Link>
          )}
          <h1 ref={start} tabIndex={-1}>
            {heading}
          </h1>
          {summary && <p className="muted">{summary}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      <div className="stack">{children}</div>
    </>
  );
}

type CardProps = { title: string; aside?: ReactNode; flush?: boolean; children: ReactNode };

/** `flush` is for a table or a listing that reaches the card's edges. */
export function Card({ title, aside, flush = false, children }: CardProps): ReactNode {
  return (
    <section className="card" aria-label={title}>
      <header>
        <h2>
          <Text>{title}</Text>
        </h2>
        {aside && <div className="row muted">{aside}</div>}
      </header>
      <div className={flush ? "flush" : "card-body"}>{children}</div>
    </section>
  );
}

const NOTICE_ICONS: Record<Tone, LucideIcon> = {
  good: CircleCheck,
  warn: TriangleAlert,
  bad: CircleAlert,
  info: Info,
  plain: Info,
};

type NoticeProps = { tone: Tone; title?: ReactNode; role?: "alert" | "status"; children?: ReactNode };

export function Notice({ tone, title, role, children }: NoticeProps): ReactNode {
  const Icon = NOTICE_ICONS[tone];
  return (
    <div className={`notice ${tone}`} role={role}>
      <Icon />
      <div>
        {title && <strong>{title}</strong>}
        {children && <div>{children}</div>}
      </div>
    </div>
  );
}

/** Labelled values. One with nothing to show is left out. */
export function Facts({ of, inColumns }: { of: Record<string, ReactNode>; inColumns?: boolean }): ReactNode {
  const shown = Object.entries(of).filter(([, value]) => value !== null && value !== undefined && value !== false);
  return (
    <dl className={inColumns ? "facts in-columns" : "facts"}>
      {shown.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

type TabsProps = { label: string; tabs: [name: string, href: string][]; current: string };

export function Tabs({ label, tabs, current }: TabsProps): ReactNode {
  return (
    <nav className="tabs" aria-label={label}>
      {tabs.map(([name, href]) => (
        <Link key={href} href={href} aria-current={name === current ? "page" : undefined}>
          {name}
        </Link>
      ))}
    </nav>
  );
}

/** A list's two views. The address of the `ended` one has its name, in lower case, as the query. */
export function StatusTabs({ path, live, ended }: Record<"path" | "live" | "ended", string>): ReactNode {
  const hrefs = { [live]: path, [ended]: `${path}?${ended.toLowerCase()}` };
  const hasEnded = useSearchParams()[0].has(ended.toLowerCase());
  return <Tabs label="Status" current={hasEnded ? ended : live} tabs={Object.entries(hrefs)} />;
}
