import { ChevronRight, FileSpreadsheet, Folder, List, Sheet } from "lucide-react";
import { Fragment, useState } from "react";
import { useList } from "../../api/queries";
import type { Connection, Entry, Setting } from "../../api/types";
import { countOf, formatBytes } from "../../lib/format";
import { folderOf, inFolder, lastPart } from "../../lib/names";
import { useSettled } from "../../lib/useSettled";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { SearchBox } from "../../ui/Field";
import { Loaded } from "../../ui/States";
import { Time } from "../../ui/Time";

const MOST_SHOWN = 500;

/** Each answer costs the service a request, so it is asked again only when the user comes back to the window. */
export const useEntries = ({ name }: Connection, place: string, search = "", enabled = true) =>
  useList(
    "/connections/{name}/browse",
    { path: { name }, query: { place, search } },
    { enabled, refetchInterval: false, gcTime: 0 },
  );

export const isLink = (text: string) => /^\s*https:\/\/[^/]+\/./i.test(text);

/** In a path, one brace would start a placeholder. */
const literal = (path: string) => path.replace(/[{}]/g, "$&$&");

interface BrowseProps {
  connection: Connection;
  /** The setting that is being chosen. */
  setting: Setting;
  /** Where to begin: "" for the top, or a link to a folder or a file. */
  start: string;
  /** Gets a path, a list's name or a spreadsheet's ID; and a name for people. */
  onPick: (place: string, name: string) => void;
  onClose: () => void;
}

export function BrowseDialog({ connection, setting, start, onPick, onClose }: BrowseProps) {
  const [asked, setPlace] = useState(start);
  const [search, setSearch] = useState("");
  const settled = useSettled(search, 250);
  const entries = useEntries(connection, asked, search && settled);
  // Only the server knows where a link leads, and the paths in its answer tell.
  const [first] = entries.data ?? [];
  const place = isLink(asked) ? folderOf(first && "path" in first ? first.path : "") : asked;
  const parts = place ? place.split("/") : [];
  const files = (entries.data ?? []).flatMap((entry) => (entry.kind === "file" ? [entry.path] : []));
  const extensions = new Set(files.flatMap((path) => /\.(xls[xmb]?|ods|[ct]sv)$/.exec(path.toLowerCase())?.[0] ?? []));

  const hasFolders = place !== "" && entries.data?.some(({ kind }) => kind === "folder");

  function open(folder: string) {
    setPlace(folder);
    setSearch("");
  }

  function pick(picked: string, name: string) {
    onPick(picked, name);
    onClose();
  }

  function line(entry: Entry) {
    if (entry.kind === "tab") return null;
    const name = "path" in entry ? lastPart(entry.path) : entry.name;
    const Icon = { folder: Folder, file: FileSpreadsheet, spreadsheet: Sheet, list: List }[entry.kind];
    function choose() {
      if (!("path" in entry)) return pick(entry.kind === "list" ? name : String(entry.id), name);
      return entry.kind === "file" ? pick(literal(entry.path), name.replace(/\.\w+$/, "")) : open(entry.path);
    }
    return (
      <button
        key={"path" in entry ? entry.path : entry.id}
        type="button"
        className="pick"
        title={name}
        onClick={choose}
      >
        <Icon />
        <span className="truncate grow">{name}</span>
        <span className="muted small nowrap">
          {entry.kind === "file" && `${formatBytes(entry.size)} · `}
          {entry.kind !== "folder" && <Time at={entry.modified_at} />}
        </span>
        {entry.kind === "folder" && <ChevronRight />}
      </button>
    );
  }

  return (
    <Dialog title={`Choose the ${setting.label.toLowerCase()}`} size="wide" onClose={onClose}>
      <div className="row wrap">
        <nav className="crumbs grow" aria-label="Folders above">
          <button type="button" className="truncate" onClick={() => open("")}>
            {lastPart(connection.name)}
          </button>
          {parts.map((part, index) => (
            <Fragment key={index}>
              <span aria-hidden>/</span>
              <button type="button" className="truncate" onClick={() => open(parts.slice(0, index + 1).join("/"))}>
                {part}
              </button>
            </Fragment>
          ))}
        </nav>
        <SearchBox label="Search here" value={search} onChange={setSearch} />
      </div>
      <div className="picks">
        <Loaded query={entries}>
          {(items) => (
            <>
              {items.slice(0, MOST_SHOWN).map(line)}
              {items.length > MOST_SHOWN && (
                <p className="muted">Search to see {countOf(items.length - MOST_SHOWN, "other")}.</p>
              )}
              {items.length === 0 && (
                <p className="muted">
                  {search ? "Nothing here has such a name." : "There is nothing here that the connection can read."}
                </p>
              )}
            </>
          )}
        </Loaded>
      </div>
      {(extensions.size > 0 || hasFolders) && (
        <div className="row wrap end">
          <span className="muted grow lead">Choose one file, or stack several into one table.</span>
          {[...extensions].map((extension) => (
            <Button key={extension} onClick={() => pick(inFolder(literal(place), `*${extension}`), lastPart(place))}>
              All {extension} files here
            </Button>
          ))}
          {hasFolders && (
            <Button onClick={() => pick(inFolder(literal(place), "**/*"), lastPart(place))}>
              All files in these folders
            </Button>
          )}
        </div>
      )}
    </Dialog>
  );
}
