import type { ComponentType } from "react";
import { usePathname } from "wouter/use-browser-location";
import { hasStatus } from "../api/client";
import { SelfContext } from "../api/lists";
import { useGet } from "../api/queries";
import { AdminPage } from "../screens/admin/AdminPage";
import { AuthorizedPage, BackToSession, isStrayRedirect } from "../screens/connection/Authorize";
import { ConnectionPage } from "../screens/connection/ConnectionPage";
import { NewConnectionPage } from "../screens/connection/NewConnectionPage";
import { DiscoverPage } from "../screens/create/DiscoverPage";
import { NewDatasourcePage } from "../screens/create/NewDatasourcePage";
import { DatasourcePage } from "../screens/datasource/DatasourcePage";
import { ExplorePage } from "../screens/explore/ExplorePage";
import { SqlPage } from "../screens/sql/SqlPage";
import { NotFound, Problem } from "../ui/States";
import { Gate, SignIn } from "./Gate";
import { Shell } from "./Shell";
import { SignedOn } from "./SignOn";

// By the first part of the path. What follows it is usePageName().
const SCREENS: Record<string, ComponentType> = {
  "": ExplorePage,
  setup: ExplorePage,
  folders: ExplorePage,
  "new-connection": NewConnectionPage,
  connections: ConnectionPage,
  authorized: AuthorizedPage,
  "new-datasource": NewDatasourcePage,
  discover: DiscoverPage,
  datasources: DatasourcePage,
  sql: SqlPage,
  admin: AdminPage,
};

function SignedIn() {
  const self = useGet("/me", {}, { refetchOnWindowFocus: (query) => !query.state.error });
  const path = usePathname();
  if (hasStatus(self.error, 401)) return isStrayRedirect() ? <BackToSession /> : <SignIn />;
  if (!self.data) {
    return (
      self.error && (
        <Gate title="Something went wrong">
          <Problem error={self.error} retry={() => void self.refetch()} />
        </Gate>
      )
    );
  }
  const Screen = SCREENS[path.split("/")[1] ?? ""] ?? NotFound;
  return (
    <SelfContext value={self.data}>
      <Shell>
        <Screen />
      </Shell>
    </SelfContext>
  );
}

export function App() {
  if (location.pathname !== "/signed-on") return <SignedIn />;
  return (
    <Gate title="Sign in">
      <SignedOn />
    </Gate>
  );
}
