import { LogOut, Menu, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useLocation } from "wouter";
import { useLiveApprovals } from "../api/live.ts";
import { endSession } from "../api/session.ts";
import { post } from "../api/transport.ts";
import { may, useViewer } from "../api/viewer.ts";
import { useWaiting } from "../pages/approvals/waiting.ts";
import { Notice } from "../ui/layout.tsx";
import { Bold, Text } from "../ui/text.tsx";
import { TIME_ZONE } from "../ui/time.tsx";
import { sectionsFor } from "./routes.tsx";
import { ThemeSwitch } from "./theme.tsx";

export function Frame({ children }: { children: ReactNode }): ReactNode {
  const viewer = useViewer();
  const [path] = useLocation();
  const [menuAt, setMenuAt] = useState<string | null>(null);
  const isMenuOpen = menuAt === path;
  const connection = useLiveApprovals(may(viewer, "APPROVE", "AUDIT"));
  const { count } = useWaiting();
  return (
    <div className="frame">
      <a className="skip" href="#content">
        Skip to the content
      </a>
      <header className={isMenuOpen ? "sidebar open" : "sidebar"}>
        <div className="row between">
          <Link href="/" className="brand">
            <img src="/icon.svg" alt="" /> Throughline
          </Link>
          <button
            type="button"
            className="menu"
            aria-expanded={isMenuOpen}
            onClick={() => setMenuAt(isMenuOpen ? null : path)}
          >
            {isMenuOpen ? <X /> : <Menu />} Menu {count && <span className="count">{count}</span>}
          </button>
        </div>
        <nav aria-label="Sections">
          {sectionsFor(viewer).map(({ name, href, icon: Icon, pages }) => (
            <Link
              key={href}
              href={href}
              onClick={() => setMenuAt(null)}
              aria-current={Object.keys(pages).some((page) => topOf(page) === topOf(path)) ? "page" : undefined}
            >
              <Icon /> {name}
              {href === "/" && count && <span className="count">{count}</span>}
            </Link>
          ))}
        </nav>
        <div className="viewer">
          <Bold>{viewer.name}</Bold>
          <small>{viewer.permissions.map((name) => name.toLowerCase().replace("_", " ")).join(", ")}</small>
          <small>
            <Text>{viewer.projects ? `in ${viewer.projects.join(", ") || "no project"}` : "in all projects"}</Text>
          </small>
          <small>Times are in {TIME_ZONE}</small>
          <div className="row between">
            <ThemeSwitch />
            <button type="button" className="small" onClick={signOut}>
              <LogOut /> Sign out
            </button>
          </div>
        </div>
      </header>
      <main id="content">
        {connection === "lost" && (
          <div className="lost">
            <Notice tone="warn" role="alert" title="The connection is lost">
              What you see may be out of date. The console keeps trying to reconnect.
            </Notice>
          </div>
        )}
        {children}
      </main>
    </div>
  );
}

function topOf(path: string): string | undefined {
  return path.split("/")[1];
}

/** It does not wait for the server: dropping this half of the session leaves the cookie useless. */
function signOut(): void {
  post("/auth/sign-out", {}).catch(() => {});
  endSession(null);
}
