// Short names for the API's shapes. `make` generates schema.d.ts from `sheaf openapi`.
import type { Reply } from "./client";
import type { components } from "./schema";

type Schemas = components["schemas"];

export type AuditEntry = Schemas["AuditEntry"];
export type Capability = Schemas["Capability"];
export type Cells = Schemas["Cells"];
export type Change = Schemas["Change"];
export type Channel = Schemas["Channel"];
export type Column = Schemas["Column"];
export type Connection = Schemas["Connection"];
export type ConnectionType = Schemas["ConnectionType"];
export type Datasource = Schemas["Datasource"];
export type DatasourceSummary = Schemas["DatasourceSummary"];
export type Diff = Schemas["Diff"];
export type DiffRow = Schemas["DiffRow"];
export type Discovery = Schemas["Discovery"];
export type Entry = Schemas["Entry"];
export type Finding = Schemas["Finding"];
export type Grant = Schemas["Grant"];
export type Group = Schemas["Group"];
export type Job = Schemas["Job"];
export type Layout = Schemas["Layout"];
export type Outcome = Schemas["Outcome"];
export type Preview = Schemas["Preview"];
export type Profile = Schemas["Profile"];
export type Proposal = Schemas["Proposal"];
export type Report = Schemas["Report"];
export type Rows = Schemas["Rows"];
export type Run = Schemas["Run"];
export type RunDetails = Schemas["RunDetails"];
export type Schedule = Schemas["Schedule"];
export type Self = Schemas["Self"];
export type Setting = Schemas["Setting"];
export type SheetCell = Schemas["SheetCell"];
export type SheetPreview = Schemas["SheetPreview"];
export type Source = Schemas["Source"];
export type Stopped = Schemas["Stopped"];
export type Submission = Schemas["Submission"];
export type Token = Schemas["Token"];
export type Trial = Schemas["Trial"];
export type User = Schemas["User"];
export type Value = Schemas["Value"];
export type Version = Schemas["Version"];

export type Declarations = Schemas["Settings"];
export type Fix = NonNullable<Finding["fixes"]>[number];
export type Lineage = Reply<"get", "/datasources/{name}/lineage">;

/** Settings by name. */
export type Values = Datasource["settings"];
