import { Cloud, Database, FolderOpen, Library, Plug, Server, Sheet, type LucideIcon } from "lucide-react";
import type { ConnectionType } from "../api/types";

const ICONS: Record<ConnectionType["icon"], LucideIcon> = {
  plug: Plug,
  folder: FolderOpen,
  library: Library,
  sheet: Sheet,
  server: Server,
  cloud: Cloud,
  database: Database,
};

export const iconOf = (type?: ConnectionType) => ICONS[type?.icon ?? "plug"];
