import { ExternalLink } from "lucide-react";
import { useTrial } from "../../api/jobs";
import type { Cells, Finding } from "../../api/types";
import { Findings } from "../../findings/Findings";
import { Loaded } from "../../ui/States";
import type { TabProps } from "./edit";

function Sheet({ cells: { columns, rows, cell: marked, sheet, url } }: { cells: Cells }) {
  return (
    <div className="sheet">
      <div className="sheet-cells" tabIndex={0} role="group" aria-label="The cells in the file">
        <table>
          <thead>
            <tr>
              <td />
              {columns.map((letters) => (
                <th key={letters} scope="col">
                  {letters}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ number, cells }) => (
              <tr key={number}>
                <th scope="row">{number}</th>
                {columns.map((letters, index) => (
                  <td
                    key={letters}
                    aria-current={letters + number === marked || undefined}
                    title={cells[index] ?? undefined}
                  >
                    {cells[index]}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div className="row small">
        <strong className="truncate">{sheet || "The file"}</strong>
        <span className="muted grow nowrap">as it is now</span>
        {url && /^https?:\/\//.test(url) && (
          <a className="link row" href={url} target="_blank" rel="noreferrer">
            Open the file
            <ExternalLink />
          </a>
        )}
      </div>
    </div>
  );
}

interface CellsProps extends TabProps {
  place: Pick<Finding, "file" | "sheet" | "cell">;
  encoding?: string;
}

/** The cells around a place, drawn as a sheet. `encoding` is tried in place of the datasource's own. */
export function SourceCells({ datasource, place: { file, sheet, cell }, encoding }: CellsProps) {
  const input = { path: datasource, body: { file, sheet, cell, encoding } };
  // After another run, the same cell may hold something else.
  const query = useTrial("/datasources/{name}/cells", input, datasource.last_run?.finished_at);
  return (
    <Loaded query={query}>
      {(cells) => ("rows" in cells ? <Sheet cells={cells} /> : <Findings findings={cells.findings} />)}
    </Loaded>
  );
}
