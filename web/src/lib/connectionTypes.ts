import { Cloud, Database, FolderOpen, Library, Plug, Server, Sheet, type LucideIcon } from "lucide-react";
import type { Connection } from "../api/types";
import { textAt } from "../settings/values";

interface Look {
  title: string;
  Icon: LucideIcon;
  /** The setting that tells what a connection reaches. */
  reaches: string;
}

// In the order in which they are offered.
export const CONNECTION_LOOKS: Record<string, Look> = {
  sharepoint: { title: "SharePoint", Icon: Library, reaches: "url" },
  google_sheets: { title: "Google Sheets", Icon: Sheet, reaches: "email" },
  folder: { title: "Server folder", Icon: FolderOpen, reaches: "root" },
  sftp: { title: "SFTP", Icon: Server, reaches: "host" },
  s3: { title: "S3", Icon: Cloud, reaches: "bucket" },
  postgres: { title: "PostgreSQL", Icon: Database, reaches: "host" },
};

export const lookOf = (type: string): Look => CONNECTION_LOOKS[type] ?? { title: type, Icon: Plug, reaches: "" };

export const reachOf = ({ type, settings }: Connection) =>
  textAt(settings, lookOf(type).reaches).replace(/^https:\/\//, "");
