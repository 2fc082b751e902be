import { Eye, FolderOpen, ListChecks, ScanSearch } from "lucide-react";
import { useState } from "react";
import { useChange } from "../../api/changes";
import { createOnce } from "../../api/create";
import { startRefresh } from "../../api/jobs";
import type { Connection, Setting, Values } from "../../api/types";
import { Prose } from "../../findings/Findings";
import { datasourcePage, navigate, withQuery } from "../../lib/address";
import { inFolder, lastPart, suggestedName } from "../../lib/names";
import { useVisitDraft } from "../../lib/useDraft";
import { useSettled } from "../../lib/useSettled";
import { hasLayout, settingThatPicks } from "../../settings/declared";
import { SettingsForm } from "../../settings/SettingsForm";
import { filled, textAt, without } from "../../settings/values";
import { Button, LinkButton } from "../../ui/Button";
import { Field } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { useName } from "../../ui/NameFields";
import { Page } from "../../ui/Page";
import { Problem } from "../../ui/States";
import { LayoutEditor } from "../layout/LayoutEditor";
import { BrowseDialog, isLink, useEntries } from "./BrowseDialog";
import { PreviewPanel } from "./PreviewPanel";
import { SheetField } from "./SheetField";
import { trialName, usePreview } from "./usePreview";

const nameFromPath = (path: string) =>
  path
    .replace(/\.\w+$|\{[^}]*\}/g, "")
    .split("/")
    .map(suggestedName)
    .findLast(Boolean) ?? "";

interface ImportProps {
  connection: Connection;
  folder: string;
  /** Those of the connection's source. */
  settings: Setting[];
  /** The one among them that says where the rows are. */
  placeSetting: Setting;
}

export function ImportForm({ connection, folder, settings, placeSetting }: ImportProps) {
  const sheetSetting = settingThatPicks(settings, "sheets", "tabs");
  const sheetKey = sheetSetting?.name ?? "";
  // Tabs are listed by browsing their place, which is one document. Sheets come with a preview of the files.
  const hasTabs = sheetSetting?.picks === "tabs";
  const draft = useVisitDraft<{ values: Values; title: string }>(`import ${connection.name}`, {
    values: {},
    title: "",
  });
  const { values, title } = draft.value;
  const setValues = (next: Values) => draft.set({ values: next, title });
  const place = textAt(values, placeSetting.name);
  const {
    name,
    folder: into,
    fields,
  } = useName(
    "EDIT",
    inFolder(folder, ""),
    suggestedName(title) || (hasTabs ? placeSetting.name : nameFromPath(place) || "files"),
  );
  const request = (chosen: Values) => ({
    name: trialName(into),
    settings: { connection: connection.name, ...filled(chosen) },
  });

  const [browsedFrom, setBrowsedFrom] = useState<string>();
  const preview = usePreview(request(values));

  const settledPlace = useSettled(place, 300);
  const tabs = useEntries(connection, settledPlace, "", hasTabs && settledPlace !== "");
  const sheets = hasTabs ? (tabs.data ?? []).filter((entry) => entry.kind === "tab") : preview.sheets;

  // A path is no link, so a link leads to the browser, at the folder that it names.
  const needsBrowsing = (text: string) => sheetSetting?.picks === "sheets" && isLink(text);

  function tryOut(chosen: Values) {
    if (needsBrowsing(place)) return setBrowsedFrom(place);
    preview.run(request(chosen));
    if (tabs.error) void tabs.refetch();
  }

  function setPlace(next: string, nextTitle: string) {
    draft.set({
      values: { ...values, [placeSetting.name]: next, ...(hasTabs && { [sheetKey]: "" }) },
      title: nextTitle,
    });
    const isPasted = !place.startsWith(next) && next.slice(0, -1) !== place;
    if (isPasted && needsBrowsing(next)) setBrowsedFrom(next);
  }

  function change(next: Values) {
    setValues(next);
    if (preview.hasRun) tryOut(next);
  }

  const create = useChange(async () => {
    await createOnce("/datasources", name, request({ ...preview.proved, ...filled(values) }).settings);
    await startRefresh(name);
    draft.discard();
    navigate(datasourcePage(name), { replace: true });
  });

  const others = without(
    settings.filter(({ picks }) => picks !== "connections"),
    [placeSetting.name, ...(hasTabs || sheets.length > 0 ? [sheetKey] : [])],
  );
  return (
    <Page
      title="New datasource"
      folder={folder}
      summary={<span className="truncate">Through the connection {lastPart(connection.name)}</span>}
      actions={
        <LinkButton icon={ScanSearch} href={withQuery("/discover", { folder, connection: connection.name })}>
          Discover tables
        </LinkButton>
      }
    >
      <div className="beside result">
        <Form onSubmit={() => (needsBrowsing(place) ? setBrowsedFrom(place) : create.mutate())}>
          <Field label={placeSetting.label} help={(hasTabs && title) || <Prose text={placeSetting.help} />}>
            {(link) => (
              <div className="row">
                <input
                  className="input"
                  required
                  autoComplete="off"
                  spellCheck={false}
                  {...link}
                  value={place}
                  onChange={(event) => setPlace(event.target.value, "")}
                />
                <Button icon={FolderOpen} onClick={() => setBrowsedFrom("")}>
                  Browse
                </Button>
              </div>
            )}
          </Field>
          <div className="row wrap">
            {sheetSetting?.picks === "sheets" && (
              <Button icon={ListChecks} disabled={!place} onClick={() => tryOut(values)}>
                Check files
              </Button>
            )}
            {hasLayout(settings) && (
              <LayoutEditor
                disabled={!place || needsBrowsing(place)}
                trial={request({})}
                values={values}
                onChange={(next) => {
                  setValues(next);
                  tryOut(next);
                }}
              />
            )}
          </div>
          <Problem error={tabs.error} retry={() => void tabs.refetch()} />
          {sheetSetting && sheets.length > 0 && (
            <SheetField
              setting={sheetSetting}
              sheets={sheets}
              value={textAt(values, sheetKey)}
              onChange={(sheet) => change({ ...values, [sheetKey]: sheet })}
            />
          )}
          {fields}
          <SettingsForm
            settings={others}
            wanted={place.includes("{") ? ["variables"] : []}
            values={values}
            onChange={setValues}
          />
          <Problem error={create.error} />
          <div className="row">
            <Button type="submit" kind="primary" busy={create.isPending}>
              Create &amp; import
            </Button>
            <Button icon={Eye} disabled={!place} onClick={() => tryOut(values)}>
              Preview
            </Button>
          </div>
        </Form>
        <PreviewPanel preview={preview} fixes={{ values, onChange: change }} />
      </div>
      {browsedFrom !== undefined && (
        <BrowseDialog
          connection={connection}
          setting={placeSetting}
          start={browsedFrom}
          onPick={setPlace}
          onClose={() => setBrowsedFrom(undefined)}
        />
      )}
    </Page>
  );
}
