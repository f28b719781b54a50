import { Component, type ReactNode } from "react";
import { useLocation } from "wouter";
import { useGraph } from "../api/queries.ts";
import { useCsrfToken } from "../api/session.ts";
import { VIEWER, ViewerContext } from "../api/viewer.ts";
import { EnrolPage } from "../pages/sign-in/enrol-page.tsx";
import { SignInPage } from "../pages/sign-in/sign-in-page.tsx";
import { Notice } from "../ui/layout.tsx";
import { Loaded } from "../ui/states.tsx";
import { Frame } from "./frame.tsx";
import { Routes } from "./routes.tsx";

/** Signing in happens at whatever address was opened, so a request's link still leads to the request. */
export function App(): ReactNode {
  const token = useCsrfToken();
  const [path] = useLocation();
  if (path === "/enrol") return <EnrolPage />;
  return token === null || path.startsWith("/sign-in") ? <SignInPage /> : <SignedIn key={token} path={path} />;
}

function SignedIn({ path }: { path: string }): ReactNode {
  const query = useGraph(VIEWER, {});
  if (!query.data) {
    return (
      <main className="gate">
        <Loaded query={query}>{() => null}</Loaded>
      </main>
    );
  }
  return (
    <ViewerContext value={query.data.viewer}>
      <Frame>
        <Boundary key={path}>
          <Routes />
        </Boundary>
      </Frame>
    </ViewerContext>
  );
}

/** A page that cannot be drawn whole shows none of itself, so that nothing is approved half seen. */
class Boundary extends Component<{ children: ReactNode }, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError(): { hasFailed: boolean } {
    return { hasFailed: true };
  }

  override componentDidMount(): void {
    scrollTo(0, 0);
  }

  override render(): ReactNode {
    if (!this.state.hasFailed) return this.props.children;
    return (
      <Notice tone="bad" role="alert" title="This page could not be drawn">
        Reload it. If that does not help, the <code>throughline</code> command shows the same records.
      </Notice>
    );
  }
}
