"""What SFTP and S3 connections do besides that which test_file_stores.py asks of every store."""

import signal
import subprocess
import time

import pytest
import yaml
from local_servers.server import free_port
from refreshing import codes, numbers
from relay import Relay
from store_files import S3Files, SftpFiles, files_in
from tls_servers import localhost_tls, refusing_server

LARGE = "n,text\n" + "".join(f"{number},{'x' * 1000}\n" for number in range(2000))
ANOTHER_KEY = "SHA256:" + "A" * 43


@pytest.fixture
def sftp(sshd):
    return SftpFiles(sshd)


@pytest.fixture
def s3(minio):
    return S3Files(minio)


@pytest.fixture(params=["sftp", "s3"])
def remote(request):
    return files_in(request.param, request)


def changed(connection, **settings):
    return {name: value for name, value in (connection | settings).items() if value is not None}


def at_port(connection, port):
    if connection["type"] == "sftp":
        return connection | {"port": port}
    return connection | {"endpoint": f"http://127.0.0.1:{port}"}


def port_of(connection):
    return connection.get("port") or int(connection["endpoint"].rpartition(":")[2])


def declare(sheaf, connection, **options):
    return sheaf.apply([connection], [{"name": "t", "connection": "store", "path": "*.csv"}], **options)


def try_connection(sheaf, status=0, **options):
    return sheaf.run("connection", "test", "store", "--json", status=status, **options).json


def failure_of(sheaf, connection, status=1):
    sheaf.apply([connection])
    return try_connection(sheaf, status)["findings"][-1]


def test_a_broken_download_starts_again(sheaf, remote):
    remote.put("a.csv", LARGE)
    with Relay(port_of(remote.connection), after=1_000_000) as relay:
        declare(sheaf, at_port(remote.connection, relay.port))
        sheaf.refresh("t")
        assert relay.reached.is_set()
    assert numbers(sheaf) == list(range(2000))


def test_a_broken_download_is_never_taken_for_a_short_file(sheaf, remote):
    remote.put("a.csv", LARGE)
    with Relay(port_of(remote.connection), after=1_000_000) as relay:
        declare(sheaf, at_port(remote.connection, relay.port))
        report = sheaf.refresh("t", status=75, env={"HTTP__MAX_RETRIES": "0"})
    assert (report["version"], report["findings"][0]["code"]) == (None, "unreachable")


@pytest.mark.parametrize("after", [0, 1_000_000])
def test_a_silent_server_can_be_interrupted(sheaf, remote, after):
    remote.put("a.csv", LARGE)
    with Relay(port_of(remote.connection), after, stall=True) as relay:
        declare(sheaf, at_port(remote.connection, relay.port))
        with sheaf.start("refresh", "t") as process:
            assert relay.reached.wait(60)
            process.send_signal(signal.SIGINT)
            assert process.wait(20) == 130


def test_a_silent_server_is_given_up(sheaf, remote):
    remote.put("a.csv", LARGE)
    with Relay(port_of(remote.connection), after=1_000_000, stall=True) as relay:
        declare(sheaf, at_port(remote.connection, relay.port))
        report = sheaf.refresh("t", status=75, env={"HTTP__MAX_RETRIES": "0", "HTTP__TIMEOUT_SECONDS": "1"})
    assert codes(report) == ["unreachable"]


def test_a_server_that_is_down_is_worth_trying_later(sheaf, remote):
    sheaf.env["HTTP__MAX_RETRIES"] = "0"
    assert failure_of(sheaf, at_port(remote.connection, free_port()), 75)["code"] == "unreachable"


def test_a_dump_holds_no_secret_and_applies_as_it_is(sheaf, remote):
    declare(sheaf, remote.connection)
    dump = sheaf.run("dump").out
    assert not {"private_key", "private_key_file", "secret_access_key"} & set(yaml.safe_load(dump)["connections"][0])
    assert "updated" not in sheaf.run("apply", sheaf.write("dump.yaml", dump)).out
    try_connection(sheaf)


def test_the_first_test_pins_the_host_key_and_applying_again_keeps_it(sheaf, sftp, sshd):
    sftp.put("a.csv", "n\n1\n")
    unpinned = changed(sftp.connection, host_key=None)
    declare(sheaf, unpinned)
    assert sheaf.refresh("t", status=1)["findings"][0]["code"] == "host_key_unknown"
    test = try_connection(sheaf)
    assert sshd.fingerprint() in test["steps"][0]["detail"]
    assert test["findings"][0]["code"] == "host_key_pinned"
    assert "updated" not in declare(sheaf, unpinned).out
    assert try_connection(sheaf)["findings"] == []
    assert sheaf.refresh("t")["rows"] == 1


def test_another_host_key_is_refused_before_signing_in(sheaf, sftp, sshd):
    declare(sheaf, changed(sftp.connection, host_key=ANOTHER_KEY))
    sign_ins = sshd.log().count("Accepted")
    for finding in (try_connection(sheaf, 1)["findings"][0], sheaf.refresh("t", status=1)["findings"][0]):
        assert finding["code"] == "host_key_changed"
        assert sshd.fingerprint() in finding["message"]
    assert sshd.log().count("Accepted") == sign_ins
    edit = ["connection", "edit", "store", "--host-key", sshd.fingerprint()]
    assert "given again" in sheaf.run(*edit, status=1).err
    sheaf.run(*edit, "--private-key-file", sshd.folder / "user")
    try_connection(sheaf)


def test_any_of_the_servers_keys_can_be_the_pinned_one(sheaf, sftp, sshd):
    sheaf.apply([changed(sftp.connection, host_key=f"256 {sshd.fingerprint('second_host')} comment (ECDSA)")])
    assert "ecdsa" in try_connection(sheaf)["steps"][0]["detail"]


def test_flags_add_an_sftp_connection_whose_root_is_on_the_server(sheaf, sftp, sshd):
    flags = [f"--{name}={sftp.connection[name]}" for name in ("type", "host", "port", "user", "root")]
    key = {"KEY": (sshd.folder / "user").read_text()}
    sheaf.run("connection", "add", "store", *flags, "--private-key-env", "KEY", env=key)
    assert try_connection(sheaf)["steps"][2]["detail"] == str(sftp.root)


def test_a_password_signs_in(sheaf, s3, minio):
    s3.put("a.csv", LARGE)
    address = {"name": "store", "type": "sftp", "host": "127.0.0.1", "port": minio.sftp_port, "root": f"/{s3.top}"}
    connection = address | {"user": minio.access_key, "password": "wrong"}
    assert failure_of(sheaf, connection)["code"] == "sign_in_refused"
    declare(sheaf, connection | {"password": minio.secret_key})
    assert sheaf.refresh("t")["rows"] == 2000


def test_a_refused_sign_in_says_what_the_server_takes(sheaf, sftp, sshd):
    wrong_key = changed(sftp.connection, private_key_file=str(sshd.folder / "host"))
    assert failure_of(sheaf, wrong_key)["remedy"] == "Check user and private_key."
    assert "takes no password" in failure_of(sheaf, changed(wrong_key, private_key_file=None, password="x"))["remedy"]
    assert sheaf.run("connection", "show", "store", "--json").json["secrets"] == ["password"]


def test_a_key_with_a_passphrase_or_a_public_key_is_refused_on_saving(sheaf, sftp):
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "passphrase", "-f", sheaf.folder / "key"], check=True)
    for file in ("key", "key.pub"):
        assert "passphrase" in sheaf.apply([changed(sftp.connection, private_key_file=file)], status=2).err


@pytest.mark.parametrize("setting", [{"host": "sftp://localhost"}, {"host": "localhost:22"}, {"host_key": "abc"}])
def test_a_mistyped_sftp_setting_is_refused_on_saving(sheaf, sftp, setting):
    assert f"setting {next(iter(setting))} " in sheaf.apply([sftp.connection | setting], status=2).err


@pytest.mark.parametrize("closed", ["a.csv", "."])
def test_what_the_user_may_not_read_fails_the_run(sheaf, sftp, closed):
    sftp.put("a.csv", "n\n1\n")
    declare(sheaf, sftp.connection)
    (sftp.root / closed).chmod(0o100)
    assert sheaf.refresh("t", status=1)["findings"][0]["code"] == "access_denied"
    (sftp.root / closed).chmod(0o700)


def test_a_rewrite_right_after_a_refresh_shows_though_times_are_whole_seconds(sheaf, sftp):
    declare(sheaf, sftp.connection)
    time.sleep(1 - time.time() % 1)
    for value in (1, 2):
        (sftp.root / "a.csv").write_text(f"n\n{value}\n")
        sheaf.refresh("t")
    assert numbers(sheaf) == [2]


@pytest.mark.parametrize(
    ("setting", "code", "remedy"),
    [
        ({"access_key_id": "nobody"}, "sign_in_refused", "access_key_id"),
        ({"secret_access_key": "wrong"}, "sign_in_refused", "secret_access_key"),
        ({"bucket": "absent"}, "bucket_not_found", "bucket"),
        ({"access_key_id": None, "secret_access_key": None}, "access_denied", "s3:ListBucket"),
    ],
)
def test_each_s3_mistake_has_its_own_remedy(sheaf, s3, setting, code, remedy):
    finding = failure_of(sheaf, changed(s3.connection, **setting))
    assert finding["code"] == code
    assert remedy in finding["remedy"]


def test_without_keys_the_aws_variables_sign_in(sheaf, s3, minio):
    s3.put("a.csv", "n\n1\n")
    pasted = {"bucket": f"s3://{s3.top}/", "prefix": None, "region": "eu-south-1"}
    declare(sheaf, changed(s3.connection, access_key_id=None, secret_access_key=None, **pasted))
    keys = {"AWS_ACCESS_KEY_ID": minio.access_key, "AWS_SECRET_ACCESS_KEY": minio.secret_key}
    result = sheaf.run("refresh", "t", env=keys)
    assert "1 row" in result.out
    assert result.err == ""


def test_an_https_endpoint_is_verified_and_reached_through_the_proxy(sheaf, s3):
    certificate = sheaf.folder / "localhost.pem"
    with refusing_server(localhost_tls(certificate)) as (port, lines):
        connection = s3.connection | {"endpoint": f"https://localhost:{port}"}
        assert failure_of(sheaf, connection)["code"] == "untrusted_certificate"
        assert not any(lines)
        assert "HTTP 400" in try_connection(sheaf, 1, env={"SSL_CERT_FILE": certificate})["findings"][0]["message"]
    with refusing_server() as (proxy, lines):
        try_connection(sheaf, 75, env={"HTTPS_PROXY": f"http://127.0.0.1:{proxy}", "HTTP__MAX_RETRIES": "0"})
        assert lines == [f"CONNECT localhost:{port} HTTP/1.1"]


def test_an_empty_prefix_gets_a_warning(sheaf, s3):
    assert failure_of(sheaf, s3.connection, status=0)["code"] == "empty_prefix"


def test_a_listing_of_several_pages_is_read_whole_without_folder_markers(sheaf, s3):
    s3.put("", "")
    s3.put("empty/", "")
    for number in range(1001):
        s3.put(f"{number}.csv", "")
    sheaf.apply([s3.connection])
    assert try_connection(sheaf)["steps"][-1]["detail"] == "1,001 files and 1 folder at the top"
