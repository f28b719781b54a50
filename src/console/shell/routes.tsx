import {
  ChartNoAxesGantt,
  Eye,
  FileCheck,
  Inbox,
  KeyRound,
  Laptop,
  Lock,
  type LucideIcon,
  MapPinOff,
  Repeat,
  Scale,
  ScrollText,
  SearchCheck,
  Snowflake,
  Tag,
  UserRoundKey,
} from "lucide-react";
import type { ComponentType, ReactNode } from "react";
import { Link, Redirect, Route, Switch } from "wouter";
import type { Permission } from "../../model/principal.ts";
import { isUnlimited, may, useViewer, type Viewer } from "../api/viewer.ts";
import { FleetPage } from "../pages/admin/fleet-page.tsx";
import { FreezesPage } from "../pages/admin/freezes-page.tsx";
import { GrantsPage } from "../pages/admin/grants-page.tsx";
import { KeysPage } from "../pages/admin/keys-page.tsx";
import { MarksPage } from "../pages/admin/marks-page.tsx";
import { InboxPage } from "../pages/approvals/inbox-page.tsx";
import { RequestPage } from "../pages/approvals/request-page.tsx";
import { DecisionPage } from "../pages/history/decision-page.tsx";
import { FindingsPage } from "../pages/history/findings-page.tsx";
import { HistoryPage } from "../pages/history/history-page.tsx";
import { InvocationPage } from "../pages/history/invocation-page.tsx";
import { ObservedPage } from "../pages/history/observed-page.tsx";
import { PermissionsPage } from "../pages/history/permissions-page.tsx";
import { ReportPage } from "../pages/history/report-page.tsx";
import { EditPage } from "../pages/policies/edit-page.tsx";
import { PoliciesPage } from "../pages/policies/policies-page.tsx";
import { RevisionPage } from "../pages/policies/revision-page.tsx";
import { TrialPage } from "../pages/policies/trial-page.tsx";
import { TryPage } from "../pages/policies/try-page.tsx";
import { TimelinePage } from "../pages/timeline/timeline-page.tsx";
import { Page } from "../ui/layout.tsx";
import { Empty } from "../ui/states.tsx";

type Section = {
  name: string;
  href: string;
  icon: LucideIcon;
  /** Any one will do. */
  permissions: Permission[];
  needsAllProjects?: boolean;
  pages: Record<string, ComponentType>;
};

// The server lists the same addresses, in server/console-files.ts.
const SECTIONS: Section[] = [
  {
    name: "Inbox",
    href: "/",
    icon: Inbox,
    permissions: ["APPROVE", "AUDIT"],
    pages: { "/": InboxPage, "/approvals/:id": RequestPage },
  },
  {
    name: "History",
    href: "/history",
    icon: ScrollText,
    permissions: ["AUDIT"],
    pages: { "/history": HistoryPage, "/decisions/:id": DecisionPage },
  },
  { name: "Observed", href: "/observed", icon: Eye, permissions: ["AUDIT"], pages: { "/observed": ObservedPage } },
  {
    name: "Findings",
    href: "/findings",
    icon: SearchCheck,
    permissions: ["AUDIT"],
    pages: { "/findings": FindingsPage, "/invocations/:id": InvocationPage },
  },
  {
    name: "Timelines",
    href: "/timeline",
    icon: ChartNoAxesGantt,
    permissions: ["AUDIT"],
    pages: { "/timeline": TimelinePage },
  },
  { name: "Report", href: "/report", icon: FileCheck, permissions: ["AUDIT"], pages: { "/report": ReportPage } },
  {
    name: "Permissions",
    href: "/permissions",
    icon: UserRoundKey,
    permissions: ["AUDIT"],
    pages: { "/permissions": PermissionsPage },
  },
  {
    name: "Policies",
    href: "/policies",
    icon: Scale,
    permissions: ["EDIT_POLICY", "AUDIT"],
    needsAllProjects: true,
    pages: {
      "/policies": PoliciesPage,
      "/policies/edit": EditPage,
      "/policies/try": TryPage,
      "/policies/trials/:id": TrialPage,
      "/policies/:id": RevisionPage,
    },
  },
  {
    name: "Standing grants",
    href: "/grants",
    icon: Repeat,
    permissions: ["APPROVE", "AUDIT", "ADMIN"],
    pages: { "/grants": GrantsPage },
  },
  {
    name: "Marks",
    href: "/marks",
    icon: Tag,
    permissions: ["APPROVE", "AUDIT", "ADMIN"],
    pages: { "/marks": MarksPage },
  },
  {
    name: "Freezes",
    href: "/freezes",
    icon: Snowflake,
    permissions: ["APPROVE", "AUDIT", "ADMIN"],
    pages: { "/freezes": FreezesPage },
  },
  { name: "Fleet", href: "/fleet", icon: Laptop, permissions: ["ADMIN", "AUDIT"], pages: { "/fleet": FleetPage } },
  { name: "Keys", href: "/keys", icon: KeyRound, permissions: ["ADMIN"], pages: { "/keys": KeysPage } },
];

export function sectionsFor(viewer: Viewer): Section[] {
  return SECTIONS.filter(
    ({ permissions, needsAllProjects }) => may(viewer, ...permissions) && (!needsAllProjects || isUnlimited(viewer)),
  );
}

export function Routes(): ReactNode {
  const open = sectionsFor(useViewer());
  const home = open[0]?.href ?? "/";
  return (
    <Switch>
      {home !== "/" && (
        <Route path="/">
          <Redirect to={home} replace />
        </Route>
      )}
      {SECTIONS.flatMap((section) =>
        Object.entries(section.pages).map(([path, Content]) => (
          <Route key={path} path={path}>
            {open.includes(section) ? <Content /> : <Closed section={section} />}
          </Route>
        )),
      )}
      <Route>
        <Page title="Not found">
          <Empty icon={MapPinOff} title="There is no page at this address">
            Check the link, or <Link href="/">go to the start</Link>.
          </Empty>
        </Page>
      </Route>
    </Switch>
  );
}

function Closed({ section: { name, permissions, needsAllProjects } }: { section: Section }): ReactNode {
  return (
    <Page title={name}>
      <Empty icon={Lock} title="You may not see this page">
        It takes the permission {permissions.join(" or ")}
        {needsAllProjects && ", for all projects"}. Ask an admin for it, or sign in as someone who has it.
      </Empty>
    </Page>
  );
}
