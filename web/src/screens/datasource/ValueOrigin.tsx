// From a value in Rows to the cell that it was read from.
import { Grid3x3 } from "lucide-react";
import { useState } from "react";
import type { Input } from "../../api/client";
import { FIXED, useGet } from "../../api/queries";
import { Notice } from "../../findings/Findings";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Loaded } from "../../ui/States";
import type { TabProps } from "./edit";
import { SourceCells } from "./SourceCells";

interface OriginProps extends TabProps {
  query: Input<"get", "/datasources/{name}/origin">["query"];
}

function Origin({ datasource, query }: OriginProps) {
  return (
    <Loaded query={useGet("/datasources/{name}/origin", { path: datasource, query }, FIXED)}>
      {({ file, sheet, cell, row, old }) => (
        <>
          <p>
            <strong>
              {[file, sheet && `sheet “${sheet}”`, cell ? `cell ${cell}` : `row ${row}`].filter(Boolean).join(", ")}
            </strong>
          </p>
          {!cell && <p className="muted">No cell holds this value. This is where its row came from.</p>}
          {old && <Notice severity="notice">The file has changed or gone since this row was read.</Notice>}
          {!old && datasource.can.includes("read_source") && (
            <div className="found">
              <SourceCells datasource={datasource} place={{ file, sheet, cell: cell || `A${row}` }} />
            </div>
          )}
        </>
      )}
    </Loaded>
  );
}

export function ValueOrigin(props: OriginProps) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button kind="quiet" icon={Grid3x3} onClick={() => setOpen(true)}>
        Show its cell
      </Button>
      {isOpen && (
        <Dialog title="Where this value came from" size="wide" onClose={() => setOpen(false)}>
          <Origin {...props} />
        </Dialog>
      )}
    </>
  );
}
