import { Folder, LayoutList, Search, Settings, SquareTerminal, Unplug, type LucideIcon } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { Link } from "wouter";
import { usePathname } from "wouter/use-browser-location";
import { useRefreshes } from "../api/jobs";
import { useDatasources, useFolders } from "../api/lists";
import { ReplyFindings } from "../findings/ReplyFindings";
import { folderPage, usePageName } from "../lib/address";
import { shortcut } from "../lib/format";
import { folderOf, isWithin, lastPart } from "../lib/names";
import { isAlarming } from "../ui/Status";
import { Toasts } from "../ui/Toasts";
import { AccountMenu } from "./AccountMenu";
import { Boundary } from "./Boundary";
import { Finder } from "./Finder";
import { Brand } from "./Gate";
import { RestoreBanner } from "./RestoreBanner";

function NavItem({
  href,
  icon: Icon,
  current,
  children,
}: {
  href: string;
  icon: LucideIcon;
  current: boolean;
  children: ReactNode;
}) {
  return (
    <Link className="nav-item" href={href} aria-current={current ? "page" : undefined}>
      <Icon />
      {children}
    </Link>
  );
}

/** The folders in `parent`, and the way down to what the page shows. */
function FolderTree({ parent }: { parent: string }) {
  const folders = (useFolders().data ?? []).filter(({ name }) => name && folderOf(name) === parent);
  const alarms = (useDatasources().data ?? []).filter(isAlarming);
  const shown = usePageName();
  const path = usePathname();
  if (folders.length === 0) return null;
  return (
    <>
      {parent === "" && <h2>Folders</h2>}
      <ul className="tree">
        {folders.map(({ name }) => (
          <li key={name}>
            <NavItem href={folderPage(name)} icon={Folder} current={path.startsWith("/folders/") && shown === name}>
              <span className="truncate grow" title={lastPart(name)}>
                {lastPart(name)}
              </span>
              {alarms.some((alarm) => isWithin(alarm.name, name)) && (
                <span className="dot" role="img" aria-label="needs attention" />
              )}
            </NavItem>
            {isWithin(`${shown}/`, name) && <FolderTree parent={name} />}
          </li>
        ))}
      </ul>
    </>
  );
}

function Unanswered() {
  if (!useRefreshes().error) return null;
  return (
    <div className="banner warning" role="status">
      <Unplug className="warn" />
      <span className="grow">
        <strong>Out of touch with the server.</strong> This page may be out of date. It catches up by itself.
      </span>
    </div>
  );
}

export function Shell({ children }: { children: ReactNode }) {
  const path = usePathname();
  const [isFinding, setFinding] = useState(false);
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      if (event.key !== "k" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      setFinding(true);
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);

  return (
    <div className="shell">
      <nav className="sidebar" aria-label="Main">
        <button type="button" className="button skip" onClick={() => document.querySelector("main")?.focus()}>
          Skip to the page
        </button>
        <Link href="/">
          <Brand />
        </Link>
        <button type="button" className="nav-item" onClick={() => setFinding(true)}>
          <Search />
          <span className="grow nav-label">Go to</span>
          <kbd className="wide-only">{shortcut("K")}</kbd>
        </button>
        <NavItem href="/" icon={LayoutList} current={path === "/"}>
          <span className="nav-label">Explore</span>
        </NavItem>
        <NavItem href="/sql" icon={SquareTerminal} current={path.startsWith("/sql")}>
          <span className="nav-label">SQL</span>
        </NavItem>
        <NavItem href="/admin" icon={Settings} current={path.startsWith("/admin")}>
          <span className="nav-label">Administration</span>
        </NavItem>
        <div className="sidebar-folders">
          <FolderTree parent="" />
        </div>
        <AccountMenu />
      </nav>
      <main tabIndex={-1}>
        <Unanswered />
        <RestoreBanner />
        <ReplyFindings />
        <Boundary key={path}>{children}</Boundary>
      </main>
      {isFinding && <Finder onClose={() => setFinding(false)} />}
      <Toasts />
    </div>
  );
}
