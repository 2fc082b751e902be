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

type Format = (typeof FORMATS)[number][0];

export interface RowSet {
  /** "All rows" */
  label: string;
  fetch: (format: Format, signal: AbortSignal) => Promise<Blob>;
}

/** `name` is the file's, without its extension. */
export function DownloadMenu({ name, sets }: { name: string; sets: RowSet[] }) {
  const running = useRef<AbortController>(null);
  // The file is saved once all of it has come. A plain link would say nothing of a refusal, or of a file cut short.
  const download = useMutation({
    mutationFn: async ({ fetch, format }: { fetch: RowSet["fetch"]; format: Format }) => {
      running.current = new AbortController();
      const href = URL.createObjectURL(await fetch(format, running.current.signal));
      Object.assign(document.createElement("a"), { href, download: `${name}.${format}` }).click();
      URL.revokeObjectURL(href);
    },
  });
  function cancel() {
    running.current?.abort();
    download.reset();
  }
  const items = sets.flatMap(({ label, fetch }) =>
    FORMATS.map(([format, title]) => ({
      label: `${label} as ${title}`,
      icon: FileDown,
      onSelect: () => download.mutate({ fetch, format }),
    })),
  );
  if (download.isPending) {
    return (
      <Button onClick={cancel}>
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
      {download.error && (
        <Dialog title="The download failed" onClose={download.reset}>
          <Problem error={download.error} />
        </Dialog>
      )}
    </>
  );
}
