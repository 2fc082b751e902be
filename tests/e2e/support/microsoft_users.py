"""What a person does with a Microsoft account, for the tests that need one signed in."""

import re
from urllib.parse import quote

from plain_http import fetch
from program import Result


def start_login(sheaf, *flags, **options):
    """The waiting program, and the address or the code that it shows."""
    process = sheaf.start("connection", "login", "sharepoint", *flags, **options)
    for line in process.stderr:
        if found := re.search(r"^http\S+|(?<=enter the code )\w+", line.decode()):
            return process, found[0]
    raise AssertionError(f"exit {process.wait()} before any address or code")


def finish(process, status=0):
    with process:
        result = Result(process.wait(60), process.stdout.read().decode(), process.stderr.read().decode())
    assert result.status == status, result
    return result


def redirect_of(address):
    return fetch(address).headers["Location"]


def login(sheaf, status=0):
    process, address = start_login(sheaf)
    fetch(redirect_of(address))
    return finish(process, status)


def escaped(path):
    """As SharePoint escapes `id`."""
    return re.sub(r"[-_.]", lambda found: f"%{ord(found[0]):X}", quote(path, safe=""))


def view_link(library, folder):
    path = f"/{library.site.path}/{library.segment}/{folder}"
    return f"{library.url}/Forms/AllItems.aspx?id={escaped(path)}&viewid=5f1c%2D77"


def watch_for_secrets(sheaf, graph):
    """Gives a check that no secret of the simulator is in what `sheaf.run` has printed, or in the home folder."""
    printed = []
    run = sheaf.run

    def recording_run(*args, **options):
        printed.append(run(*args, **options))
        return printed[-1]

    def check():
        texts = [result.printed.encode() for result in printed]
        texts.append(sheaf.stored_bytes())
        secrets = [*graph.secrets(), "tempauth", "PRIVATE KEY"]
        assert not [secret for secret in secrets for text in texts if secret.encode() in text]

    sheaf.run = recording_run
    return check
