import { ListChecks, RefreshCw, RotateCcw, Upload, UserRoundCheck } from "lucide-react";
import { useState } from "react";
import { api } from "../../api/client";
import { startUpload } from "../../api/jobs";
import { useSelf } from "../../api/lists";
import { datasourcePage, setParameters, useParameters } from "../../lib/address";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { FileField } from "../../ui/FileField";
import { Menu } from "../../ui/Menu";
import { useMoveAndDelete } from "../../ui/MoveAndDelete";
import { CheckDialog } from "./CheckDialog";
import type { TabProps } from "./edit";
import { canTakeOver, TakeOverDialog } from "./TakeOverDialog";

function UploadDialog({ name, onClose }: { name: string; onClose: () => void }) {
  const [file, setFile] = useState<File>();
  return (
    <FormDialog
      title="Upload a new version"
      action="Upload"
      send={({ signal }) => startUpload(name, file as File, {}, signal)}
      onClose={onClose}
    >
      <FileField file={file} onChange={setFile} />
    </FormDialog>
  );
}

export function Actions({
  datasource,
  isBusy,
  onRefresh,
}: TabProps & { isBusy: boolean; onRefresh: (full: boolean) => void }) {
  const { name, kind, can } = datasource;
  const [open, setOpen] = useState<"check" | "take over">();
  const onClose = () => setOpen(undefined);
  const { items, dialog } = useMoveAndDelete({
    name,
    pageOf: datasourcePage,
    capability: "EDIT",
    move: (to) => api("post", "/datasources/{name}/move", { path: { name }, body: { to } }),
    remove: () => api("delete", "/datasources/{name}", { path: { name } }),
    warning: "All its versions and its history are deleted for good. The files that it reads are not touched.",
  });
  const canRefresh = can.includes("refresh");
  const self = useSelf();
  const isUploading = useParameters().has("upload");
  const canUpload = kind === "upload" && can.includes("edit");
  return (
    <>
      {canUpload && (
        <Button kind="primary" icon={Upload} disabled={isBusy} onClick={() => setParameters({ upload: true })}>
          Upload a new version
        </Button>
      )}
      {canRefresh && (
        <Button
          kind={canUpload ? undefined : "primary"}
          icon={RefreshCw}
          disabled={isBusy}
          onClick={() => onRefresh(false)}
        >
          Refresh
        </Button>
      )}
      <Menu
        label="Datasource actions"
        items={[
          canRefresh && { label: "Check without importing", icon: ListChecks, onSelect: () => setOpen("check") },
          canRefresh && { label: "Read everything again", icon: RotateCcw, onSelect: () => onRefresh(true) },
          canTakeOver(datasource, self.name) && {
            label: "Take over",
            icon: UserRoundCheck,
            onSelect: () => setOpen("take over"),
          },
          ...(can.includes("edit") ? items : []),
        ]}
      />
      {dialog}
      {canUpload && isUploading && <UploadDialog name={name} onClose={() => setParameters({ upload: false })} />}
      {open === "take over" && <TakeOverDialog datasource={datasource} onClose={onClose} />}
      {open === "check" && <CheckDialog datasource={datasource} onClose={onClose} />}
    </>
  );
}
