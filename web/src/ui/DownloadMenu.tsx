import { useMutation } from "@tanstack/react-query";
import { Download, FileDown } from "lucide-react";
import { useRef } from "react";
import { Button, Spinner } from "./Button";
import { Dialog } from "./Dialog";
import { Menu } from "./Menu";
import { Problem } from "./States";

const FORMATS = [
  ["xlsx", "Excel"],
  ["csv", "CSV"],
  ["parquet", "Parquet"],
  ["jsonl", "JSON Lines"],
] as const;

export type Format = (typeof FORMATS)[number][0];

type Fetch = (signal: AbortSignal) => Promise<Blob>;

/** Saves a file once all of it has come. A plain link would say nothing of a refusal, or of a file cut short. */
export function useDownload() {
  const running = useRef<AbortController>(null);
  const download = useMutation({
    mutationFn: async ({ name, fetch }: { name: string; fetch: Fetch }) => {
      running.current = new AbortController();
      const href = URL.createObjectURL(await fetch(running.current.signal));
      Object.assign(document.createElement("a"), { href, download: name }).click();
      URL.revokeObjectURL(href);
    },
  });
  return {
    start: (name: string, fetch: Fetch) => download.mutate({ name, fetch }),
    isPending: download.isPending,
    cancel() {
      running.current?.abort();
      download.reset();
    },
    failure: download.error && (
      <Dialog title="The download failed" onClose={download.reset}>
        <Problem error={download.error} />
      </Dialog>
    ),
  };
}

export interface RowSet {
  /** "All rows" */
  label: string;
  fetch: (format: Format, signal: AbortSignal) => Promise<Blob>;
}

/** `name` is the file's, without its extension. */
export function DownloadMenu({ name, sets }: { name: string; sets: RowSet[] }) {
  const download = useDownload();
  const items = sets.flatMap(({ label, fetch }) =>
    FORMATS.map(([format, title]) => ({
      label: `${label} as ${title}`,
      icon: FileDown,
      onSelect: () => download.start(`${name}.${format}`, (signal) => fetch(format, signal)),
    })),
  );
  if (download.isPending) {
    return (
      <Button onClick={download.cancel}>
        <Spinner />
        Cancel download
      </Button>
    );
  }
  return (
    <>
      <Menu label="Download" className="button" items={items}>
        <Download />
        Download
      </Menu>
      {download.failure}
    </>
  );
}
