"""What a user means by each change of the files, as a plain model. It knows no tags, digests, caches or Parquet.

Every run looks at every matching file. The table is a list of batches, each some rows of one content of one file.
"""

import copy
import datetime as dt
import itertools
from collections import Counter
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Content:
    serial: int
    """In every row, so that two contents share rows only if one was made from the other."""
    rows: tuple = ()
    """(code or None, qty as text)"""
    has_note: bool = False
    is_broken: bool = False

    def csv(self):
        note = self.has_note
        lines = [f"{code or ''},{qty},{self.serial}{',n' * note}" for code, qty in self.rows]
        return "\n".join(["code,qty,serial" + ",note" * note, *lines, *['"cut'] * self.is_broken]) + "\n"

    def whole_rows(self):
        return [(*row, self.serial, self.has_note) for row in self.rows]

    def rows_of(self, code):
        return sorted(row for row in self.whole_rows() if row[0] == code)

    @property
    def qty_type(self):
        values = [qty for _, qty in self.rows]
        return "text" if "tbc" in values else "float" if any("." in qty for qty in values) else "int"


@dataclass
class File:
    id: int
    content: Content
    modified: dt.datetime


@dataclass(eq=False)
class Known:
    path: str
    id: int
    content: Content | None = None
    modified: dt.datetime | None = None
    was_seen: bool = True
    """By the last run that succeeded."""


@dataclass
class Batch:
    file: Known
    content: Content
    rows: list
    modified: dt.datetime
    as_text: bool
    is_latest: bool = True

    @property
    def qty_type(self):
        return "text" if self.as_text else self.content.qty_type


class NotPublished(Exception):
    pass


@dataclass
class Model:
    has_ids: bool
    known: list = field(default_factory=list)
    batches: list = field(default_factory=list)
    as_text: bool = False
    stale: int = 0
    table: list | None = None
    doubts: int = 0
    """How often, in the last run, only a person could tell what was meant."""

    def after_run(self, everywhere, takes, settings, accept):
        """The model after a refresh. Of the files `everywhere`, it reads those whose path it `takes`."""
        model = copy.deepcopy(self)
        model.doubts = 0
        files = {path: file for path, file in everywhere.items() if takes(path)}
        rows_before = model.rows_by_file()
        expected = [known for known in rows_before if takes(known.path) and known.was_seen]
        model.as_text = "column_types" in settings
        broken = [file for file in files.values() if file.content.is_broken]
        if not files or (broken and settings.get("on_error") != "skip"):
            raise NotPublished
        files = dict(sorted(files.items()))
        if settings["mode"] == "snapshot":
            model.take_snapshot(files)
        else:
            unread = model.append(files, everywhere, takes, settings.get("keys", []))
            if unread and model.as_text != self.as_text and not accept:
                raise NotPublished
        model.doubt_mass_loss(rows_before, expected, settings["mode"] == "snapshot")
        if model.doubts and not accept:
            raise NotPublished
        model.stale = len(broken)
        model.table = model.make_table(settings)
        return model

    def rows_by_file(self):
        rows = Counter()
        for batch in self.batches:
            rows[batch.file] += len(batch.rows)
        return +rows

    def doubt_mass_loss(self, before, expected, drops_gone_files):
        """Nobody means most of a table's files to go, or to be emptied, with little in their place."""
        after = self.rows_by_file()
        present = [known for known in before if known in self.known and known.was_seen]
        gone = [known for known in expected if known not in self.known] if drops_gone_files else []
        lost = gone + [known for known in present if known not in after and known.content and not known.content.rows]
        added = [known for known in after if known not in before and known.was_seen]
        is_replaced = 2 * len(added) >= len(lost) or 2 * sum(map(after.get, added)) >= sum(map(before.get, lost))
        self.doubts += 2 * len(lost) > len(present) + len(gone) and not is_replaced

    def is_renamed(self, known, file, files, everywhere):
        """Moving a file changes neither its content nor its time, and leaves another or none in its place."""
        if not (known.was_seen and same(known.content, file.content) and known.modified == file.modified):
            return False
        if known.path in files:
            return not same(known.content, files[known.path].content)
        return bool(everywhere) and known.path not in everywhere

    def recognise(self, files, everywhere=None):
        """Each path's known file: by ID, or as renamed where there are none and old rows are kept; else by path."""
        found = {}
        by_path = {known.path: known for known in self.known}
        for path, file in files.items():
            is_unchanged = path in by_path and same(by_path[path].content, file.content)
            for known in self.known:
                if self.has_ids:
                    is_same = known.id == file.id
                else:
                    is_same = everywhere and file.content.rows and not is_unchanged
                    is_same = is_same and self.is_renamed(known, file, files, everywhere)
                if is_same and known not in found.values() and path not in found:
                    found[path] = known
        unclaimed = {known.path: known for known in self.known if known not in found.values()}
        for path, file in files.items():
            known = found.get(path) or unclaimed.get(path) or Known(path, file.id)
            found[path], known.path, known.id = known, path, file.id
        return found

    def read(self, known, file):
        known.content = file.content
        return Batch(known, file.content, list(file.content.rows), file.modified, self.as_text)

    def take_snapshot(self, files):
        found = self.recognise(files)
        old, self.batches, self.known = self.batches, [], list(found.values())
        for path, file in files.items():
            if file.content.is_broken:
                last_good = [batch for batch in old if batch.file is found[path]]
                self.batches += [batch for batch in last_good if batch.qty_type == "text" or not self.as_text]
            else:
                self.batches.append(self.read(found[path], file))

    def append(self, files, everywhere, takes, keys):
        """Returns the batches that are left and could not be read again."""
        earlier = list(self.known)
        found = self.recognise(files, everywhere)
        if not self.has_ids and ("_file" in keys or not keys):
            gone = [old for old in earlier if old.was_seen and takes(old.path) and old not in found.values()]
            gone = [old for old in gone if old.path not in files]
            self.doubt_edited_renames(gone, [files[path] for path, known in found.items() if known not in earlier])
        displaced = {known: found[known.path] for known in self.known if known.path in found}
        displaced = {known: heir for known, heir in displaced.items() if known is not heir}
        self.known = [known for known in self.known if known.path not in found and known.content] + [*found.values()]
        good = {found[path]: file for path, file in files.items() if not file.content.is_broken}
        changed = {known: known.content for known, file in good.items() if not same(known.content, file.content)}
        new = [self.read(known, good[known]) for known in changed]
        if len({"text" if batch.qty_type == "text" else "number" for batch in new if batch.rows}) > 1:
            raise NotPublished
        for known in self.known:
            known.was_seen = known in found.values()
            known.modified = good[known].modified if known in good else known.modified
        lost = {known: self.lost_codes(known, before) for known, before in changed.items() if before}
        grown = [batch for batch in new if not keys and self.take_added_rows(batch, changed[batch.file])]
        for batch in self.batches:
            if batch.file in displaced or (batch.file in changed and not any(batch.file is g.file for g in grown)):
                batch.file, batch.is_latest = displaced.get(batch.file, batch.file), False
            is_read = batch.is_latest and batch.file in good
            batch.as_text = self.as_text or (batch.as_text and not is_read)
        if "_file" in keys:
            renamed = [batch for batch in self.batches if batch.is_latest and batch.file in displaced.values()]
            self.batches = [batch for batch in self.batches if not any(batch is other for other in renamed)]
            self.add(renamed, keys)
        elif keys:
            for batch in new:
                self.keep_corrections(batch, changed[batch.file], lost.get(batch.file))
        self.add(new, keys)
        return [batch for batch in self.batches if batch.rows and not (batch.is_latest and batch.file in good)]

    def doubt_edited_renames(self, gone, new_files):
        for old, file in itertools.product(gone, new_files):
            if file.content.is_broken or not old.content or same(old.content, file.content):
                continue
            held = [batch for batch in self.batches if batch.file is old and batch.is_latest]
            rows = [(*row, batch.content.serial, batch.content.has_note) for batch in held for row in batch.rows]
            self.doubts += 2 * sum(row in file.content.whole_rows() for row in rows) > len(rows)

    def take_added_rows(self, batch, before):
        """Whoever adds lines to a file means only those to be new."""
        had = before.whole_rows() if before else []
        if not had or batch.content.whole_rows()[: len(had)] != had:
            return False
        batch.rows = batch.rows[len(had) :]
        for old in self.batches:
            if old.file is batch.file and old.is_latest:
                old.content = batch.content
        return True

    def lost_codes(self, known, content):
        held = {code for batch in self.batches if batch.file is known and batch.is_latest for code, _ in batch.rows}
        return {code for code, _ in content.rows} - held

    def keep_corrections(self, batch, before, lost):
        """Whoever edits a file does not mean its untouched rows to undo what other files have corrected since."""
        elsewhere = {code for other in self.batches if other.file is not batch.file for code, _ in other.rows}
        contested = {code for code, _ in batch.rows if code and code in elsewhere}
        if not lost or not contested:
            return
        if before.has_note != batch.content.has_note:
            self.doubts += 1
        untouched = {code for code in contested & lost if before.rows_of(code) == batch.content.rows_of(code)}
        batch.rows = [row for row in batch.rows if row[0] not in untouched]

    def add(self, new, keys):
        """Files that come in one run come as if one by one, the oldest first. A blank key is its own file's."""

        def key(batch, row):
            return tuple(batch.file.path if name == "_file" else row[0] or batch.file for name in keys)

        waiting = sorted(new, key=lambda batch: batch.modified) if keys else []
        for turn, arrival in enumerate(waiting):
            came = {key(arrival, row) for row in arrival.rows}
            if keys == ["_file"]:
                came.add((arrival.file.path,))
            for batch in self.batches + waiting[:turn]:
                batch.rows = [row for row in batch.rows if key(batch, row) not in came]
        self.batches += new

    def make_table(self, settings):
        batches = [batch for batch in self.batches if batch.rows]
        types = {batch.qty_type for batch in batches}
        if not batches or ("text" in types and len(types) > 1):
            raise NotPublished
        convert = str if "text" in types else float if "float" in types else int
        serial = settings.get("rename", {}).get("serial", "serial")
        table = []
        for batch in batches:
            for code, qty in batch.rows:
                row = {"code": code, "qty": convert(qty), serial: batch.content.serial}
                if any(other.content.has_note for other in batches):
                    row["note"] = "n" if batch.content.has_note else None
                if "origin_columns" in settings:
                    row["_file_name"] = batch.file.path.rpartition("/")[2]
                table.append(row | {"_file": batch.file.path, "_file_modified_at": batch.modified})
        return table


def same(applied, content):
    return applied is not None and applied.csv() == content.csv()
