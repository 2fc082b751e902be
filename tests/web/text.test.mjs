import assert from "node:assert/strict";
import { test } from "node:test";
import { formatBytes, formatDuration, startOfLocalDay } from "../../web/src/lib/format.ts";
import { isSameTarget, isWithin, matches } from "../../web/src/lib/names.ts";
import { quoted, sqlTables, tablesIn } from "../../web/src/lib/sqlNames.ts";
import { cronOf, planOf } from "../../web/src/screens/datasource/cron.ts";

test("A day starts at the user's own midnight", () => {
  process.env.TZ = "Europe/Rome";
  assert.equal(startOfLocalDay("2026-02-14"), "2026-02-13T23:00:00.000Z");
  assert.equal(startOfLocalDay("2026-07-14"), "2026-07-13T22:00:00.000Z");
  for (const text of ["", "0002-02-14", "2026-13-01", "soon"]) assert.equal(startOfLocalDay(text), undefined);
});

test("Sizes and durations", () => {
  assert.deepEqual([0, 999, 1500, 2e9].map(formatBytes), ["0 bytes", "999 bytes", "1.5 kB", "2 GB"]);
  assert.deepEqual([3, 12_400, 119_600].map(formatDuration), ["0.1 s", "12 s", "2 min 0 s"]);
});

test("Names are compared by whole folders, and searched by words", () => {
  assert.ok(isWithin("Sales/2026/orders", "Sales") && !isWithin("Salesforce/orders", "Sales"));
  assert.ok(matches("Sales/Orders", "ord sal") && !matches("Sales/Orders", "ord x"));
});

test("A delivery is matched with its destination, however that is spelt", () => {
  for (const path of ["/out/a.csv", "./out//a.csv", "out/{today}.csv"]) assert.ok(isSameTarget(path, "out/a.csv"));
  assert.ok(!isSameTarget("out/b.csv", "out/a.csv"));
});

test("SQL names are quoted only where they must be", () => {
  assert.deepEqual(["total", "order", "a b", 'a"b'].map(quoted), ["total", '"order"', '"a b"', '"a""b"']);
});

test("A table goes by its last part, unless another table or a flow's input has that name", () => {
  const shorts = (...given) => sqlTables(...given).map(({ name, short }) => `${short}=${name}`);
  assert.deepEqual(shorts(["A/x", "B/X", "A/y"]), ["A/x=A/x", "B/X=B/X", "y=A/y"]);
  assert.deepEqual(shorts(["A/old", "B/y", "z"], { y: "A/old", z: "A/old" }), [
    "y=A/old",
    "z=A/old",
    "old=A/old",
    "B/y=B/y",
  ]);
  const tables = sqlTables(["A/x", "A/xy", "A/a b"]);
  assert.deepEqual(tablesIn('from X join "a b"', tables), [tables[0], tables[2]]);
});

test("A schedule comes back from the form as it went in", () => {
  const repeats = {
    "": "never",
    "0 * * * *": "hour",
    "30 6 * * 1-5": "weekday",
    "0 7 * * 0": "week",
    "5 0 31 * *": "month",
    "0 7 1 1 *": "custom",
  };
  for (const [cron, repeat] of Object.entries(repeats)) {
    assert.equal(planOf(cron).repeat, repeat);
    assert.equal(cronOf(planOf(cron)), cron);
  }
});
