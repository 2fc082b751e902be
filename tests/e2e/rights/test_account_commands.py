"""`folder`, `user`, `group`, `grant`, `token` and `audit`."""

import json

import pytest

PASSWORD = "four plain words here"


def names(sheaf, noun):
    return [line["name"] for line in sheaf.run(noun, "list", "--json").lines]


def refusal(sheaf, *args, status=1, **options):
    return sheaf.run(*args, "--json", status=status, **options).json["findings"][0]["code"]


def grants(sheaf):
    lines = sheaf.run("grant", "list", "--json").lines
    return [(line["folder"], line["capability"], line["user"] or line["group"]) for line in lines]


def audit(sheaf, *flags):
    """The oldest first."""
    lines = sheaf.run("audit", "--json", *flags).lines
    return [(line["action"], line["object"], line["detail"]) for line in reversed(lines)]


def add_users(sheaf, *users):
    for user in users:
        sheaf.run("user", "add", user, "--no-password")


def add_table(sheaf, name):
    sheaf.write("inbox/a.csv", "code,kg\nx,1\n")
    sheaf.apply(
        [{"name": "Links/inbox", "type": "folder", "root": "inbox"}],
        [{"name": name, "connection": "inbox", "path": "a.csv"}],
    )


def test_a_folder_moves_with_its_tables_and_grants(sheaf):
    add_table(sheaf, "Operations/Tables/stock")
    sheaf.refresh("stock")
    add_users(sheaf, "anna")
    sheaf.run("grant", "add", "view", "operations/tables", "--user", "Anna")
    sheaf.run("folder", "move", "Operations/Tables", "Archive/2026/")
    assert names(sheaf, "folder") == ["", "Archive", "Archive/2026", "Archive/2026/Tables", "Links", "Operations"]
    assert grants(sheaf) == [("Archive/2026/Tables", "VIEW", "anna")]
    assert sheaf.table("Archive/2026/Tables/stock").num_rows == 1


def test_a_folder_cannot_go_into_itself_onto_another_or_past_the_longest_name(sheaf):
    add_table(sheaf, "A/B/" + "x" * 400)
    assert refusal(sheaf, "folder", "move", "A", "a/B/", status=2) == "bad_name"
    assert refusal(sheaf, "folder", "move", "A", "links") == "name_taken"
    assert refusal(sheaf, "folder", "move", "A", "y" * 200, status=2) == "bad_name"
    assert refusal(sheaf, "folder", "move", "/", "Top", status=2) == "bad_name"
    assert names(sheaf, "folder") == ["", "A", "A/B", "Links"]


def test_only_an_empty_folder_is_removed_and_its_grants_do_not_come_back(sheaf):
    add_table(sheaf, "A/B/stock")
    add_users(sheaf, "anna")
    sheaf.run("grant", "add", "EDIT", "A/B", "--user", "anna")
    assert refusal(sheaf, "folder", "remove", "A") == "folder_not_empty"
    assert refusal(sheaf, "folder", "remove", "Links") == "folder_not_empty"
    sheaf.run("datasource", "move", "stock", "/")
    sheaf.run("folder", "remove", "A")
    assert sheaf.run("folder", "add", "A/B", "--json").json["status"] == "created"
    assert sheaf.run("folder", "add", "a/b", "--json").json["status"] == "unchanged"
    assert grants(sheaf) == []


def test_passwords_and_tokens_are_stored_only_as_hashes(sheaf):
    sheaf.run("user", "add", "anna", "--password-env", "PASSWORD", env={"PASSWORD": PASSWORD})
    token = sheaf.run("token", "add", "reports", "--user", "anna").out.strip()
    assert sheaf.ask("SELECT password_hash FROM users")[0][0].startswith("$argon2id$")
    assert token.startswith("sheaf_") and len(token) == 70
    shown = "".join(sheaf.run(*words, "--json").out for words in (["user", "list"], ["token", "list"], ["audit"]))
    for secret in (PASSWORD, token[6:]):
        assert secret.encode() not in sheaf.stored_bytes() and secret not in shown


def test_a_password_is_never_a_flag_missing_or_short(sheaf):
    assert refusal(sheaf, "user", "add", "anna", "--password", PASSWORD, status=2) == "secret_in_flag"
    assert refusal(sheaf, "user", "add", "anna", status=2) == "bad_usage"
    for password in ("ééééééé", "x" * 1025):
        code = refusal(sheaf, "user", "add", "anna", "--password-env", "P", env={"P": password}, status=2)
        assert code == "bad_password"
    assert names(sheaf, "user") == []


@pytest.mark.parametrize("name", ["", "a/b", "a\nb", "..", "x" * 201])
def test_a_bad_name_for_a_user_or_a_group_is_refused(sheaf, name):
    assert refusal(sheaf, "user", "add", name, "--no-password", status=2) == "bad_name"
    assert refusal(sheaf, "group", "add", name, status=2) == "bad_name"


def test_no_user_can_pass_for_another_or_for_the_command_line(sheaf):
    add_users(sheaf, "Éva", "luca")
    for name in ("éva", " ÉVA ", "Command Line"):
        assert refusal(sheaf, "user", "add", name, "--no-password") == "name_taken"
        assert refusal(sheaf, "user", "edit", "luca", "--name", name) == "name_taken"


def test_a_renamed_user_keeps_their_rights_and_a_removed_one_leaves_none(sheaf):
    add_users(sheaf, "anna", "luca")
    sheaf.run("group", "add", "finance", "anna")
    sheaf.run("group", "edit", "finance", "--add", "luca")
    sheaf.run("grant", "add", "RUN", "/", "--user", "anna")
    sheaf.run("token", "add", "reports", "--user", "anna")
    renamed = sheaf.run("user", "edit", "anna", "--name", "hanna", "--administrator", "--disabled", "--json").json
    assert (renamed["administrator"], renamed["disabled"], renamed["groups"]) == (True, True, ["finance"])
    assert not sheaf.run("user", "edit", "hanna", "--disabled=false", "--json").json["disabled"]
    assert grants(sheaf) == [("", "RUN", "hanna")]
    sheaf.run("user", "remove", "hanna")
    add_users(sheaf, "hanna")
    assert grants(sheaf) == [] and names(sheaf, "token") == []
    assert sheaf.run("group", "list", "--json").json["members"] == ["luca"]


def test_a_group_with_an_unknown_member_is_not_made(sheaf):
    add_users(sheaf, "anna")
    assert 'Did you mean "anna"' in sheaf.run("group", "add", "finance", "ana", status=1).err
    assert names(sheaf, "group") == []


def test_a_grant_is_given_once_and_taken_exactly(sheaf):
    add_users(sheaf, "finance")
    sheaf.run("group", "add", "finance")
    sheaf.run("folder", "add", "A/B")
    for holder in ("--group", "--group", "--user"):
        sheaf.run("grant", "add", "VIEW", "A", holder, "finance")
    assert len(grants(sheaf)) == 2
    assert refusal(sheaf, "grant", "remove", "VIEW", "A/B", "--group", "finance") == "unknown_grant"
    assert refusal(sheaf, "grant", "add", "VIEW", "C", "--group", "finance") == "unknown_folder"
    assert refusal(sheaf, "grant", "add", "READ", "A", "--group", "finance", status=2) == "unknown_capability"
    assert refusal(sheaf, "grant", "add", "MANAGE", "", "--group", "finance", status=2) == "bad_usage"
    sheaf.run("grant", "remove", "VIEW", "A", "--user", "finance")
    assert sheaf.run("grant", "list", "--json").json["group"] == "finance"
    sheaf.run("group", "remove", "finance")
    assert grants(sheaf) == []


def test_tokens_are_revoked_by_id_or_by_a_name_that_is_unique(sheaf):
    add_users(sheaf, "anna")
    add = ["token", "add", "reports", "--user", "anna"]
    first = sheaf.run(*add, "--read-only", "--expires", "2099-03-31", "--json").json
    assert first["read_only"] and first["expires_at"].startswith("2099-03-31T00:00:00")
    sheaf.run(*add)
    assert refusal(sheaf, "token", "revoke", "reports") == "ambiguous_name"
    assert first["token"] not in sheaf.run("token", "revoke", first["token"], status=1).err
    sheaf.run("token", "revoke", first["id"])
    sheaf.run("token", "revoke", "reports")
    for expiry in ("2001-01-01", "soon", "0d"):
        assert refusal(sheaf, *add, "--expires", expiry, status=2) == "bad_time"
    assert refusal(sheaf, *add[:3], status=2) == "bad_usage"
    assert names(sheaf, "token") == []


def test_the_audit_log_has_each_change_run_and_export_and_outlives_their_objects(sheaf):
    add_table(sheaf, "stock")
    sheaf.run("datasource", "edit", "stock", "--description", "Counted")
    sheaf.refresh("stock")
    sheaf.run("export", "stock", "-o", "stock.csv")
    sheaf.run("datasource", "move", "stock", "A/")
    sheaf.run("datasource", "remove", "stock", "--yes")
    sheaf.run("connection", "remove", "inbox")
    assert audit(sheaf) == [
        ("connection.create", "Links/inbox", ""),
        ("datasource.create", "stock", ""),
        ("datasource.update", "stock", "description"),
        ("datasource.refresh", "stock", ""),
        ("datasource.export", "stock", "version 1"),
        ("datasource.move", "A/stock", "from stock"),
        ("datasource.delete", "A/stock", ""),
        ("connection.delete", "Links/inbox", ""),
    ]
    # The two entries under its later name count too.
    assert len(audit(sheaf, "--action", "datasource", "--object", "STOCK", "--since", "1h")) == 6
    assert audit(sheaf, "--actor", "command line", "--before", 5, "--limit", 2) == audit(sheaf)[2:4]
    for flags in (["--action", "data"], ["--actor", "anna"], ["--since", "2099-01-01"]):
        assert audit(sheaf, *flags) == []


def test_what_changes_nothing_is_not_in_the_audit_log(sheaf):
    add_table(sheaf, "stock")
    before = audit(sheaf)
    add_table(sheaf, "stock")
    good = {"name": "other", "connection": "inbox", "path": "a.csv"}
    sheaf.apply(datasources=[good, {"name": "bad"}], status=2)
    sheaf.run("apply", sheaf.write("good.yaml", json.dumps({"datasources": [good]})), "--dry-run")
    assert audit(sheaf) == before
