"""Channels, and what they are told. With no server running, the command line sends the messages."""

import datetime as dt
import json
import shutil

import pytest
from receivers import SMTP_PASSWORD, Mailbox, Webhook
from refreshing import NOON, at, codes


@pytest.fixture
def hook(sheaf):
    with Webhook() as webhook:
        webhook.add(sheaf)
        yield webhook


def channel(sheaf):
    return sheaf.run("channel", "list", "--json").json


def break_stock(stock, value="many"):
    stock.put("a.csv", f"A,{value}")
    stock.set(notify=stock.settings.get("notify", ["chat"]), column_types={"qty": "int64"})


def test_a_refusal_and_a_lost_column_are_each_told_once(stock, hook):
    stock.put("a.csv", "A,1")
    stock.set(notify=["chat", "CHAT"], schema_changes="fail")
    stock.refresh()
    stock.put("a.csv", "A", header="code")
    stock.refresh(status=1)
    stock.refresh(status=1)
    assert hook.events == ["refused"]
    stock.refresh("--accept")
    stock.refresh()
    assert hook.events == ["refused", "well", "columns_changed"]
    assert codes(hook.messages[-1]) == ["column_removed"]


def test_a_new_column_and_a_whole_number_with_decimals_are_not_worth_a_message(stock, hook):
    stock.put("a.csv", "A,1")
    stock.set(notify=["chat"])
    stock.refresh()
    stock.put("a.csv", "A,1.5,x", header="code,qty,note")
    stock.refresh()
    assert hook.events == []
    stock.put("a.csv", "A,some,x", header="code,qty,note")
    stock.refresh()
    assert [codes(message) for message in hook.messages] == [["column_retyped"]]


def test_a_failed_delivery_counts_as_failing(sheaf, stock, hook):
    out = sheaf.folder / "out"
    out.mkdir()
    sheaf.run("connection", "add", "out", "--type", "folder", "--root", out, "--allow-write")
    stock.put("a.csv", "A,1")
    stock.set(notify=["chat"], destinations=[{"connection": "out", "path": "stock.csv"}])
    shutil.rmtree(out)
    stock.refresh(status=1)
    out.mkdir()
    stock.refresh()
    assert [message["subject"] for message in hook.messages] == ["stock is failing to deliver", "stock is well again"]


def test_messages_wait_for_a_dead_webhook_and_keep_their_order(sheaf, stock, hook, shim):
    break_stock(stock)
    hook.status = 503
    result = sheaf.run("refresh", "stock", status=1, env=at(shim, NOON))
    assert "will be sent later" in result.err and "secret-path" not in result.err
    stock.put("a.csv", "A,1")
    hook.status = 202
    stock.refresh(env=at(shim, NOON))
    assert (hook.events, channel(sheaf)["waiting"]) == ([], 2)
    stock.refresh(env=at(shim, NOON + dt.timedelta(minutes=1)))
    assert (hook.events, hook.refused, channel(sheaf)["waiting"]) == (["failing", "well"], 1, 0)


def test_a_cell_stays_text_in_a_chat(sheaf, stock, hook):
    hook.add(sheaf, "teams", "/workflows/1/triggers/manual/paths/invoke")
    stock.set(notify=["chat", "teams"])
    break_stock(stock, "<!channel> & co")
    stock.refresh(status=1)
    slack, teams = hook.messages
    assert "&lt;!channel&gt; &amp; co" in slack["text"] and slack["mrkdwn"] is False and "attachments" not in slack
    assert slack["findings"][0]["cell"] == "B2"
    (run,) = teams["attachments"][0]["content"]["body"][0]["inlines"]
    assert run["type"] == "TextRun" and "<!channel> & co" in run["text"]


def test_an_email_holds_any_name_and_any_cell(sheaf, stock):
    name = "Qualità/" + "é" * 70 + " =?UTF-8?B?QQ==?="
    with Mailbox(sheaf.folder) as mailbox:
        mailbox.add(sheaf)
        stock.set(notify=["mail"])
        break_stock(stock, '"più\n.\nQUIT"')
        sheaf.run("datasource", "move", "stock", name)
        sheaf.refresh(name, status=1)
    (message,) = mailbox.messages
    assert message["Subject"] == f"{name} is failing"
    assert mailbox.recipients == [["anna@example.com", "luca@example.com"]]
    body = message.get_body().get_content()
    assert "a.csv" in body and "più" in body and "QUIT" in body


@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_email_over_tls_checks_the_certificate_and_the_password(sheaf, security):
    with Mailbox(sheaf.folder, security) as mailbox:
        mailbox.add(sheaf)
        assert "SSL_CERT_FILE" in sheaf.run("channel", "test", "mail", status=1).err
        sheaf.env["SSL_CERT_FILE"] = str(mailbox.certificate)
        sheaf.run("channel", "test", "mail")
        sheaf.run("channel", "edit", "mail", "--password-env", "PASSWORD", env={"PASSWORD": "wrong"})
        assert "user and password" in sheaf.run("channel", "test", "mail", status=1).err
    assert mailbox.subjects == ["Sheaf can reach the channel mail"]


def test_starttls_never_falls_back_to_clear(sheaf):
    with Mailbox(sheaf.folder) as mailbox:
        mailbox.add(sheaf)
        assert sheaf.run("channel", "edit", "mail", "--unset", "security", "--json").json["changed"] == ["security"]
        sheaf.run("channel", "test", "mail", status=1)
    assert mailbox.messages == []


def test_secrets_are_neither_shown_nor_stored_in_clear_nor_sent_elsewhere(sheaf, hook):
    with Mailbox(sheaf.folder, "starttls") as mailbox:
        mailbox.add(sheaf)
    sheaf.run("channel", "edit", "mail", "--to", "eva@example.com")
    assert "must be given again" in sheaf.run("channel", "edit", "mail", "--host", "127.0.0.1", status=1).err
    shown = sheaf.run("channel", "list", "--json").out + sheaf.run("audit").out
    for text in (shown.encode(), sheaf.stored_bytes()):
        assert b"eva@example.com" in text and SMTP_PASSWORD.encode() not in text and b"secret-path" not in text


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--to", "anna@example.com>\r\nRCPT TO:<eva@example.com"], "not a plain email address"),
        (["--to", "Anna <anna@example.com>"], "not a plain email address"),
        (["--host", "localhost/path"], "not a host name"),
        (["--user", "sheaf", "--password-env", "PASSWORD"], "in clear"),
        (["--password-env", "PASSWORD"], "without a user"),
        (["--url-env", "PASSWORD"], 'no setting "url"'),
        (["--type", "webhook"], "cannot change"),
    ],
)
def test_a_wrong_email_setting_is_refused(sheaf, flags, words):
    settings = ["--host", "localhost", "--security", "none", "--from", "s@example.com", "--to", "a@example.com"]
    sheaf.run("channel", "add", "mail", "--type", "email", *settings)
    assert words in sheaf.run("channel", "edit", "mail", *flags, env={"PASSWORD": "x"}, status=2).err


def test_a_webhook_must_be_an_address(sheaf):
    result = sheaf.run("channel", "add", "x", "--type", "webhook", "--url-env", "U", env={"U": "tok-99"}, status=2)
    assert "https" in result.err and "tok-99" not in result.err


def test_a_channel_must_exist_and_stays_while_it_is_used(sheaf, stock, hook):
    assert 'Did you mean "chat"?' in stock.set(notify=["chats"], status=1).err
    stock.set(notify=["chat"])
    assert channel(sheaf)["datasources"] == ["stock"]
    assert '"stock"' in sheaf.run("channel", "remove", "chat", status=1).err
    stock.set(notify=None)
    sheaf.run("channel", "remove", "chat")
    assert sheaf.run("channel", "list", "--json").lines == []


def test_mail_goes_through_microsoft_365_and_its_refusals_are_named(sheaf, graph, stock):
    def add(name, secret=graph.app.secret, sender="sheaf@acme.example"):
        sign_in = [
            "--tenant-id",
            "acme.onmicrosoft.com",
            "--client-id",
            graph.app.client_id,
            "--client-secret-env",
            "S",
        ]
        people = ["--from", sender, "--to", "anna@example.com,luca@example.com"]
        sheaf.run("channel", "add", name, "--type", "microsoft365", *sign_in, *people, env={"S": secret})

    add("mail")
    add("wrong secret", secret="old")
    add("no mailbox", sender="nobody@acme.example")
    assert "Mail.Send" in sheaf.run("channel", "test", "mail", status=1).err
    graph.app.roles = ("Mail.Send",)
    assert "secret is wrong" in sheaf.run("channel", "test", "wrong secret", status=1).err
    assert "ErrorInvalidUser" in sheaf.run("channel", "test", "no mailbox", status=1).err
    stock.set(notify=["mail"])
    break_stock(stock, "<b>many</b>")
    stock.refresh(status=1)
    (mail,) = (sent["message"] for sent in graph.sent_mail["sheaf@acme.example"])
    assert [one["emailAddress"]["address"] for one in mail["toRecipients"]] == ["anna@example.com", "luca@example.com"]
    assert (mail["body"]["contentType"], "<b>many</b>" in mail["body"]["content"]) == ("Text", True)
    assert graph.app.secret.encode() not in sheaf.stored_bytes()


def test_a_long_message_is_cut_to_what_teams_and_slack_take(sheaf, stock):
    with Webhook() as hook:
        hook.add(sheaf, suffix="/triggers/manual/paths/invoke")
        for number in range(12):
            stock.put(f"{'é' * 100}{number}/{'ü' * 100}/{'ö' * 100}.csv", "A,many")
        stock.set(path="**/*.csv", notify=["chat"], column_types={"qty": "int64"})
        stock.refresh(status=1)
    (message,) = hook.messages
    assert len(json.dumps(message["attachments"], ensure_ascii=False).encode()) < 5000
    assert (message["text"].endswith("has the rest."), message["unfurl_links"]) == (True, False)
