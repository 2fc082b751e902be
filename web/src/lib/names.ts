// Connections, datasources and folders are named by path: "Operations/Tables/stock". The top folder is "".

export const lastPart = (name: string) => name.slice(name.lastIndexOf("/") + 1);

export const folderOf = (name: string) => name.slice(0, Math.max(0, name.lastIndexOf("/")));

export const inFolder = (folder: string, name: string) => (folder ? `${folder}/${name}` : name);

export const isWithin = (name: string, folder: string) => folder === "" || name.startsWith(`${folder}/`);

/** Whether the text holds every word of the search, in any letter case. */
export const matches = (text: string, search: string) =>
  search
    .toLowerCase()
    .split(" ")
    .every((word) => text.toLowerCase().includes(word));

/** A name that needs no quotes in SQL. */
export const suggestedName = (text: string) =>
  text
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join("_") ?? "";

const stepsOf = (path: string) =>
  path
    .split(/[/\\]/)
    .map((step) => step.trim())
    .filter((step) => step !== "" && step !== ".")
    .join("/");

/** A delivery names its target in the plainest spelling, and with the placeholders filled in. */
export const isSameTarget = (declared: string, delivered: string) =>
  declared.includes("{") || stepsOf(declared) === stepsOf(delivered);
