"""SFTP servers and S3 buckets that keep to their protocol, and behave unlike OpenSSH and a plain bucket."""

import pytest
from local_servers.directory_bucket import DirectoryBucket
from local_servers.quirky_sftp import PASSWORD, QuirkySftp
from refreshing import codes
from relay import Relay
from store_files import FolderFiles


@pytest.fixture
def files(sheaf):
    return FolderFiles(sheaf.folder / "root")


def declare(sheaf, connection, path="in/**/*.csv"):
    """It reads from the store, and delivers to it."""
    destinations = [{"connection": "store", "path": "out/t.csv"}]
    datasource = {"name": "t", "connection": "store", "path": path, "destinations": destinations}
    sheaf.apply([connection | {"allow_write": True}], [datasource])


def numbers(sheaf):
    sheaf.refresh("t")
    return sheaf.table("t")["n"].to_pylist()


@pytest.mark.parametrize("omitted", [["permissions"], ["atime", "mtime"], ["permissions", "atime", "mtime", "size"]])
def test_files_and_edits_are_found_whatever_attributes_the_server_leaves_out(sheaf, files, omitted):
    files.put("in/a.csv", "n\n1\n")
    files.put("in/deep.csv/b.csv", "n\n2\n")
    (files.root / "in/circle").symlink_to(".")
    with QuirkySftp(files.root, omitted) as server:
        declare(sheaf, server.connection("store"))
        assert numbers(sheaf) == [1, 2]
        files.put("in/a.csv", "n\n3\n")
        assert numbers(sheaf) == [3, 2]
        report = sheaf.refresh("t")
        assert (report["status"], report["deliveries"][0]["status"]) == ("unchanged", "unchanged")
        files.put("out/t.csv", files.get("out/t.csv").replace(b"3", b"4") + b"\n")
        assert codes(sheaf.refresh("t", status=1)["deliveries"][0]) == ["foreign_file"]


@pytest.mark.parametrize(
    ("prompts", "password", "status", "words"),
    [
        (["Password: "], PASSWORD, 0, "signed in"),
        (["Password: "], "wrong", 1, "Check user and password"),
        (["Password: ", "Code: "], PASSWORD, 1, "second proof"),
    ],
)
def test_a_password_answers_one_prompt_and_no_other(sheaf, files, prompts, password, status, words):
    with QuirkySftp(files.root, prompts=prompts) as server:
        sheaf.apply([server.connection("store") | {"password": password}])
        result = sheaf.run("connection", "test", "store", status=status)
        assert (words in result.printed, server.answers) == (True, [password])


@pytest.mark.parametrize(
    "old",
    [
        {"kex_algs": ["diffie-hellman-group14-sha1"]},
        {"encryption_algs": ["aes128-cbc"], "mac_algs": ["hmac-sha1"]},
    ],
)
@pytest.mark.filterwarnings("ignore:Diffie-Hellman over finite fields")
def test_old_algorithms_fail_at_once_until_they_are_allowed(sheaf, files, old):
    files.put("in/a.csv", "n\n1\n")
    with QuirkySftp(files.root, **old) as server:
        declare(sheaf, server.connection("store"))
        assert codes(sheaf.refresh("t", status=1)) == ["no_common_algorithm"]
        assert server.connections <= 3  # The server may hang up before its list of algorithms has been read.
        declare(sheaf, server.connection("store") | {"legacy_algorithms": True})
        assert numbers(sheaf) == [1]


def test_a_bucket_with_object_lock_gets_the_checksum_that_it_demands(sheaf, minio):
    bucket = f"locked-{sheaf.folder.stat().st_ino}"
    minio.require("PUT", bucket, headers={"x-amz-bucket-object-lock-enabled": "true"})
    minio.require("PUT", f"{bucket}/in/a.csv", b"n\n1\n")
    rule = "<Rule><DefaultRetention><Mode>GOVERNANCE</Mode><Days>1</Days></DefaultRetention></Rule>"
    lock = f"<ObjectLockConfiguration><ObjectLockEnabled>Enabled</ObjectLockEnabled>{rule}</ObjectLockConfiguration>"
    assert minio.send("PUT", bucket, lock.encode(), query="object-lock=")[0] == 200
    # MinIO is more lenient than AWS, so the request itself is looked at.
    with Relay(minio.port, b"content-md5: ", stall=True) as relay:
        relay.resume.set()
        declare(sheaf, minio.connection("store", bucket) | {"endpoint": relay.url})
        assert numbers(sheaf) == [1]
        assert relay.reached.is_set()
    assert minio.require("GET", f"{bucket}/out/t.csv").startswith(b"n,")


def test_a_directory_bucket_is_read_and_written(sheaf):
    with DirectoryBucket() as bucket:
        declare(sheaf, bucket.connection("store"), "in/a.csv")
        for number in (1, 2):
            bucket.objects["in/a.csv"] = f"n\n{number}\n".encode()
            assert numbers(sheaf) == [number]
            assert f"\n{number},".encode() in bucket.objects["out/t.csv"]
