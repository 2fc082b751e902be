import assert from "node:assert/strict";
import { test } from "node:test";
import { fieldsOf, meets, takenValue } from "../../web/src/settings/declared.ts";
import { editBetween, filled, guarded, holdsAll, withEdit, withoutPastedSpace } from "../../web/src/settings/values.ts";

test("Empty fields and lines are left out, and false and 0 are kept", () => {
  const form = { a: "", b: ["x", ""], c: { "": "x", k: "" }, d: false, e: 0, f: [{}], g: null };
  assert.deepEqual(filled(form), { b: ["x"], d: false, e: 0 });
});

test("An edit holds only what changed, and says what the user saw of that", () => {
  const seen = { header: "2", rename: { a: "x", b: "y" }, keys: ["a"], range: "A:F" };
  const edit = editBetween(seen, { header: "2", rename: { b: "y", c: "z" }, keys: ["a", "b"], range: "" });
  assert.deepEqual(edit, { rename: { a: "", c: "z" }, keys: ["a", "b"], range: null });
  assert.deepEqual(guarded(seen, edit).expected, { rename: { a: "x", c: "" }, keys: ["a"], range: "A:F" });
});

test("A fix joins a map's entries and replaces any other value", () => {
  const values = { column_types: { a: "text" }, header: "1", path: "*.csv" };
  assert.deepEqual(withEdit(values, { column_types: { b: "date" }, header: "3" }), {
    column_types: { a: "text", b: "date" },
    header: "3",
    path: "*.csv",
  });
});

test("Saved settings are recognised as those that were sent", () => {
  const saved = { path: "a.csv", keep_versions: 5, rename: { a: "x", b: "y" } };
  assert.ok(holdsAll(saved, { keep_versions: "5", rename: { b: "y", a: "x" }, password: "p" }, ["password"]));
  assert.ok(!holdsAll(saved, { path: "b.csv" }));
  assert.ok(!holdsAll(saved, { range: "A:F" }));
});

test("A pasted secret loses the space around it, and a typed one keeps it", () => {
  assert.equal(withoutPastedSpace("", " s3cret \n"), "s3cret");
  assert.equal(withoutPastedSpace("wrong!", "s3cret "), "s3cret");
  assert.equal(withoutPastedSpace("two", "two "), "two ");
  assert.equal(withoutPastedSpace("two w", "two "), "two ");
});

test("A field that goes with another's value follows that value, or its default", () => {
  const settings = [
    { name: "auth", default: "password" },
    { name: "password", only_with: { setting: "auth", value: "password" } },
    { name: "key", only_with: { setting: "auth", value: "key" } },
    { name: "project", shown: "apart" },
  ];
  const names = (values) => fieldsOf(settings, values).map(({ name }) => name);
  assert.deepEqual(names({}), ["auth", "password"]);
  assert.deepEqual(names({ auth: "key" }), ["auth", "key"]);
  assert.ok(meets(undefined, settings, {}));
});

test("A value is taken from a pasted key, or else stays as it was saved", () => {
  const email = { name: "email", taken_from: { setting: "key", value: "client_email" } };
  assert.equal(takenValue(email, { key: '{"client_email": "new@x"}', email: "old@x" }), "new@x");
  for (const key of ["", "{", "null"]) assert.equal(takenValue(email, { key, email: "old@x" }), "old@x");
  assert.equal(takenValue({ name: "host" }, { host: "h" }), "");
});
