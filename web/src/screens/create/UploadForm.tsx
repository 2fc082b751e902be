import { useRef, useState } from "react";
import { useChange } from "../../api/changes";
import { hasStatus } from "../../api/client";
import { startUpload } from "../../api/jobs";
import { useDatasources, useDeclarations } from "../../api/lists";
import type { Values } from "../../api/types";
import { datasourcePage, navigate } from "../../lib/address";
import { inFolder } from "../../lib/names";
import { SettingsForm } from "../../settings/SettingsForm";
import { filled } from "../../settings/values";
import { Button } from "../../ui/Button";
import { FileField } from "../../ui/FileField";
import { Form } from "../../ui/Form";
import { useName } from "../../ui/NameFields";
import { Page } from "../../ui/Page";
import { Problem } from "../../ui/States";
import { suggestedName } from "./ImportForm";

export function UploadForm({ folder }: { folder: string }) {
  const [file, setFile] = useState<File>();
  const [values, setValues] = useState<Values>({});
  const { name, fields } = useName("EDIT", inFolder(folder, ""), suggestedName(file?.name.replace(/\.\w+$/, "") ?? ""));
  const datasources = useDatasources();
  // After a network cut, it may be this form's own first try that has the name.
  const claimed = useRef<string>(null);
  const upload = useChange(async () => {
    // The same request makes the next version of an upload that exists.
    const { data = [] } = await datasources.refetch({ throwOnError: true });
    if (claimed.current !== name && data.some((other) => other.name.toLowerCase() === name.toLowerCase())) {
      throw new Error(
        "A datasource already has this name. Choose another, or open that one to upload its next version.",
      );
    }
    await startUpload(name, file as File, filled(values)).catch((error: unknown) => {
      if (hasStatus(error, 0)) claimed.current = name;
      throw error;
    });
    navigate(datasourcePage(name), { replace: true });
  });
  return (
    <Page
      title="Upload a file"
      folder={folder}
      summary="Each file that you send later becomes the table’s next version."
    >
      <div className="beside">
        <Form onSubmit={upload.mutate}>
          <FileField file={file} onChange={setFile} />
          {fields}
          <SettingsForm settings={useDeclarations().upload} values={values} onChange={setValues} />
          <Problem error={upload.error} />
          <Button type="submit" kind="primary" busy={upload.isPending}>
            Upload &amp; import
          </Button>
        </Form>
      </div>
    </Page>
  );
}
