import type { SheetCell } from "../../api/types";

/** The words for each role. layout.css gives each a mark as well as a colour. */
export const ROLES: Record<SheetCell["role"], string> = {
  header: "Header",
  label: "Label",
  value: "Value",
  section: "Section",
  title: "Title cell",
  total: "Checked total",
  left_out: "Left out",
  none: "No role yet",
};
