import { FileSpreadsheet, Upload } from "lucide-react";
import { formatBytes } from "../lib/format";

/** The input covers the whole box, so the browser itself takes a dropped file. */
export function FileField({ file, onChange }: { file?: File; onChange: (file?: File) => void }) {
  return (
    <div className="drop">
      <input
        type="file"
        aria-label="File"
        required
        accept=".xlsx,.xlsm,.xlsb,.xls,.ods,.csv,.tsv,.txt,.gz,.zip"
        onChange={(event) => onChange(event.target.files?.[0])}
      />
      {file ? <FileSpreadsheet /> : <Upload />}
      <p>
        <strong>{file?.name ?? "Drop a file here, or click to choose one"}</strong>
      </p>
      <p className="muted small">{file ? formatBytes(file.size) : "Excel, OpenDocument, CSV or TSV"}</p>
    </div>
  );
}
