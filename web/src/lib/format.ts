// Numbers and times as the app words them. Values from tables never pass through here.

const numbers = new Intl.NumberFormat("en");
const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const instants = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

export const formatNumber = (value: number) => numbers.format(value);

/** "1 row", "1,200 rows" */
export const countOf = (count: number, noun: string) => `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;

export const formatInstant = (iso: string) => instants.format(new Date(iso));

/** The instant at which a day such as "2026-03-31" starts on the user's clock. Nothing for another text. */
export function startOfLocalDay(day: string): string | undefined {
  const start = new Date(`${day}T00:00`);
  return /^\d{4}-\d\d-\d\d$/.test(day) && start.getFullYear() >= 1000 ? start.toISOString() : undefined;
}

export const capitalized = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** "Ctrl K" */
export const shortcut = (key: string) => `${navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl"} ${key}`;

export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${Number((bytes / 1000 ** power).toFixed(1))} ${["bytes", "kB", "MB", "GB"][power]}`;
}

export function formatDuration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 10) return `${Math.max(0.1, milliseconds / 1000).toFixed(1)} s`;
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** "5 minutes ago", "in 3 days" */
export function formatRelative(iso: string): string {
  const minutes = (Date.parse(iso) - Date.now()) / 60_000;
  const size = Math.abs(minutes);
  if (size < 1) return minutes > 0.1 ? "in a moment" : "just now";
  if (size < 59.5) return relative.format(Math.round(minutes), "minute");
  if (size < 23.5 * 60) return relative.format(Math.round(minutes / 60), "hour");
  if (size < 30 * 1440) return new Intl.RelativeTimeFormat("en").format(Math.round(minutes / 1440), "day");
  return new Date(iso).toLocaleDateString("en-GB", { dateStyle: "medium" });
}
