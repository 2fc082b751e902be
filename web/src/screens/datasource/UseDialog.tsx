import { useState } from "react";
import { Link } from "wouter";
import { useList } from "../../api/queries";
import { Prose } from "../../findings/Findings";
import { Dialog } from "../../ui/Dialog";
import { Copyable, Options, SelectField } from "../../ui/Field";
import { Loaded } from "../../ui/States";
import type { TabProps } from "./edit";

/** Text to paste into another tool, so that it reads the table's current version. */
export function UseDialog({ datasource, onClose }: TabProps & { onClose: () => void }) {
  const recipes = useList("/datasources/{name}/recipes", { path: datasource });
  const [tool, setTool] = useState<string>();
  return (
    <Dialog title="Use this table" size="wide" onClose={onClose}>
      <Loaded query={recipes}>
        {(all) => {
          const recipe = all.find((one) => one.tool === tool) ?? all[0];
          return (
            recipe && (
              <>
                <SelectField label="Tool" value={recipe.tool} onChange={setTool}>
                  <Options of={all.map((one) => [one.tool, one.title])} />
                </SelectField>
                <p>
                  <Prose text={recipe.steps} /> <Link href="/admin/tokens">Make a token</Link>
                </p>
                <Copyable key={recipe.tool} text={recipe.text} label="the text" />
              </>
            )
          );
        }}
      </Loaded>
    </Dialog>
  );
}
