import { Eye } from "lucide-react";
import { useRef, useState } from "react";
import { useChange } from "../../api/changes";
import { api, hasStatus } from "../../api/client";
import { startUpload } from "../../api/jobs";
import { useDatasources, useDeclarations } from "../../api/lists";
import type { Trial, Values } from "../../api/types";
import { datasourcePage, navigate } from "../../lib/address";
import { inFolder, suggestedName } from "../../lib/names";
import { settingThatPicks } from "../../settings/declared";
import { SettingsForm } from "../../settings/SettingsForm";
import { filled, textAt, without } from "../../settings/values";
import { Button } from "../../ui/Button";
import { FileField } from "../../ui/FileField";
import { Form } from "../../ui/Form";
import { useName } from "../../ui/NameFields";
import { Page } from "../../ui/Page";
import { Problem } from "../../ui/States";
import { LayoutEditor } from "../layout/LayoutEditor";
import { PreviewPanel } from "./PreviewPanel";
import { SheetField } from "./SheetField";
import { trialName, usePreview } from "./usePreview";

export function UploadForm({ folder }: { folder: string }) {
  const [file, setFile] = useState<File>();
  const [values, setValues] = useState<Values>({});
  const {
    name,
    folder: into,
    fields,
  } = useName("EDIT", inFolder(folder, ""), suggestedName(file?.name.replace(/\.\w+$/, "") ?? ""));
  const datasources = useDatasources();
  const settings = useDeclarations().upload;
  const sheetSetting = settingThatPicks(settings, "sheets");

  // The server keeps the file for a while, so that settings can be tried on it without sending it again.
  const [draft, setDraft] = useState<Trial["draft"]>();
  const request = (chosen: Values, kept = draft) => ({
    name: trialName(into),
    draft: kept,
    settings: { upload: true, ...filled(chosen) },
  });
  const preview = usePreview(request(values));
  const keep = useChange(
    (chosen: File, { signal }) =>
      api("put", "/previews/draft", {
        query: { name: trialName(into), file: chosen.name },
        body: chosen,
        signal,
      }),
    (kept) => {
      setDraft(kept);
      preview.run(request(values, kept));
    },
  );
  function choose(chosen?: File) {
    keep.cancel();
    setFile(chosen);
    setDraft(undefined);
    if (chosen) keep.mutate(chosen);
  }
  function change(next: Values) {
    setValues(next);
    if (draft) preview.run(request(next));
  }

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
    await startUpload(name, file as File, { ...preview.proved, ...filled(values) }).catch((error: unknown) => {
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
      <div className="beside result">
        <Form onSubmit={upload.mutate}>
          <FileField file={file} onChange={choose} />
          <LayoutEditor disabled={!draft} trial={request({})} values={values} onChange={change} />
          {sheetSetting && preview.sheets.length > 0 && (
            <SheetField
              setting={sheetSetting}
              sheets={preview.sheets}
              value={textAt(values, sheetSetting.name)}
              onChange={(sheet) => change({ ...values, [sheetSetting.name]: sheet })}
            />
          )}
          {fields}
          <SettingsForm
            settings={without(settings, sheetSetting && preview.sheets.length > 0 ? [sheetSetting.name] : [])}
            values={values}
            onChange={setValues}
          />
          <Problem error={upload.error ?? keep.error} />
          <div className="row">
            <Button type="submit" kind="primary" busy={upload.isPending}>
              Upload &amp; import
            </Button>
            <Button icon={Eye} disabled={!draft} busy={keep.isPending} onClick={() => change(values)}>
              Preview
            </Button>
          </div>
        </Form>
        <PreviewPanel preview={preview} fixes={{ values, onChange: change }} />
      </div>
    </Page>
  );
}
