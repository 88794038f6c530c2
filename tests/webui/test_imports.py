"""Importing through the API and the browser, with the real worker process. All data is invented."""

import io
import os
import re
import time
from contextlib import suppress
from pathlib import Path

import pytest
from msoffcrypto.format.ooxml import OOXMLFile

import ingest
from casefile.folder import Casefile
from casefile.uploads import label
from ingest.readers import Refusal, read
from tests.ingest.saving import as_csv, as_xlsx, as_zip
from tests.webui.site import Site
from webui.imports import causes
from webui.language import speaking
from webui.needs.jobs import Working

SECRET = "지어낸-암호-7431"
HEADER = ["일시", "출금계좌", "입금계좌", "금액"]
UNKNOWN = [["계좌번호", "000-77-123456"], ["처리일시", "나간돈", "들어온돈", "누구"]]
UNKNOWN += [[f"2026-05-0{day} 10:00:00", 0, 5000 * day, "가상인"] for day in (1, 2, 3)]


def payments(day, *more):
    return [
        HEADER,
        [f"2026-03-{day:02} 10:00:07", "국민 000-11-22233", "신한 000-44-55566", 1000 * day],
        *more,
    ]


def locked(rows):
    OOXMLFile(io.BytesIO(as_xlsx(rows))).encrypt(SECRET, file := io.BytesIO())
    return file.getvalue()


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """One workspace for the module, since a worker takes seconds to warm."""
    with Site(Casefile.create(tmp_path_factory.mktemp("imports") / "workspace").folder) as site:
        yield site


def until(found):
    deadline = time.monotonic() + 240
    while not (value := found()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return value


def ended(client, response):
    assert response.status_code == 202, response.text
    address = f"/api/jobs/{response.json()['id']}"
    return until(lambda: (job := client.get(address).json())["state"] not in ("queued", "running") and job)


def files_of(client, response):
    job = ended(client, response)
    assert job["state"] == "done", job
    return {file["path"]: file for file in client.get(f"/api/imports/{job['delivery']}").json()["files"]}


def send(client, files, **data):
    return client.post("/api/imports", files=[("files", one) for one in files.items()], data=data)


def test_each_file_is_accounted_for_and_refused_ones_are_opened_later(shared):
    client, folder = shared.client(), shared.casefile.folder
    table = as_csv(
        payments(1, payments(2)[1], ["900101-1234568", "국민 000-11-22233", "신한 000-44-55566", 5])
    )
    members = {"새 양식.csv": as_csv(UNKNOWN), "잠김.xlsx": locked(payments(3)), ".DS_Store": b"x"}
    sent = {
        "../../<b>표.csv": table,
        "묶음.zip": as_zip(members),
        "사진.png": b"x",
        "잠김2.xlsx": locked(payments(4)),
    }
    files = files_of(client, send(client, sent))
    assert {path: file["needs"] or file["status"] for path, file in files.items()} == {
        "<b>표.csv": "read",
        "묶음.zip/새 양식.csv": "columns",
        "묶음.zip/잠김.xlsx": "password",
        "묶음.zip/.DS_Store": "skipped",
        "사진.png": "refused",
        "잠김2.xlsx": "password",
    }
    good = files["<b>표.csv"]
    assert [good[key] for key in ("read", "stored", "duplicates", "refused", "author")] == [
        3,
        2,
        0,
        1,
        "김수사",
    ]
    page = client.get(f"/imports/files/{good['receipt']}?lang=ko").text
    assert "4행" in page and "읽을 수 없습니다" in page and "<b>표" not in page and "1234568" not in page
    original = f"/api/imports/files/{good['receipt']}/original"
    assert client.get(original).status_code == 422
    assert shared.client("viewer").get(original, params={"reason": "확인"}).status_code == 403
    assert client.get(original, params={"reason": "확인"}).content == table
    exported = client.get(f"/api/exports/refusals/{good['delivery']}?reason=확인&format=json").json()
    assert [line["row"] for line in exported if line["path"] == "<b>표.csv"] == [4]

    def retry(path, what, **given):
        return client.post(f"/api/imports/files/{files[path]['receipt']}/{what}", json=given)

    files = files_of(client, retry("잠김2.xlsx", "password", password="틀림"))
    assert files["묶음.zip/잠김.xlsx"]["cause"] == "비밀번호가 맞지 않습니다"
    files = files_of(client, retry("잠김2.xlsx", "password", password=SECRET))
    assert files["잠김2.xlsx"]["stored"] == files["묶음.zip/잠김.xlsx"]["stored"] == 1
    preview = client.get(f"/api/imports/files/{files['묶음.zip/새 양식.csv']['receipt']}").json()["preview"]
    assert preview["header"] == UNKNOWN[1]
    mapping = {"at": ["처리일시"], "out": ["나간돈"], "in": ["들어온돈"], "name": ["누구"]}
    assert (
        retry("묶음.zip/새 양식.csv", "columns", kind="statement", columns={"at": ["누구"]}).status_code
        == 422
    )
    wrong = retry(
        "묶음.zip/새 양식.csv", "columns", kind="statement", columns=mapping | {"at": ["누구"], "name": []}
    )
    assert "읽을 수 있는 행이 없습니다" in ended(client, wrong)["error"]
    files = files_of(
        client, retry("묶음.zip/새 양식.csv", "columns", kind="statement", columns=mapping, bank="하나")
    )
    assert len(files) == 6 and files["묶음.zip/새 양식.csv"]["stored"] == 3
    again = files_of(client, send(client, {"또.csv": as_csv(UNKNOWN[:3])}))["또.csv"]
    assert (again["stored"], again["duplicates"]) == (0, 1)

    (layout,) = client.get("/api/layouts").json()
    assert "나간돈" in client.get("/import/layouts").text
    assert client.delete(f"/api/layouts/{layout['name']}").status_code == 204
    files = files_of(client, send(client, {"다시.csv": as_csv(UNKNOWN)}))
    assert client.delete(f"/api/imports/files/{files['다시.csv']['receipt']}/hold").status_code == 204
    until(lambda: not list(folder.glob("evidence/held/*")))

    assert not list(folder.glob("evidence/uploads/*"))
    for path in sorted(folder.glob("*.sqlite*"), reverse=True):
        with suppress(FileNotFoundError):  # the worker may be folding a log into its file, which is read next
            stored = path.read_bytes()
            assert SECRET.encode() not in stored and SECRET.encode("unicode-escape") not in stored


def test_typing_is_checked_by_the_readers(shared):
    client = shared.client()
    typed = {
        "victim": "=가상인",
        "date": "2026-03-14",
        "time": "오후 2시 5분",
        "amount": "300만 원",
        "to_bank": "국민은행",
    }
    faulty = typed | {"victim": " ", "amount": "많이", "to_account": "모르는 계좌 12", "time": "25:61"}
    answer = client.post("/api/imports/report", json=faulty)
    assert answer.status_code == 422
    assert answer.json()["fields"].keys() == {"victim", "amount", "to_account", "time"}
    (file,) = files_of(
        client, client.post("/api/imports/report", json=typed | {"to_account": "000-12-345678"})
    ).values()
    assert (file["holds"], file["stored"]) == ("reports", 1)
    (report,) = shared.desk.workspace.reports().select("victim", "amount", "to_account", "at").rows()
    assert (*report[:3], str(report[3])) == ("=가상인", 3_000_000, "004:00012345678", "2026-03-14 14:05:00")
    assert client.post("/api/imports/transcript", json={"at": "어제"}).json()["fields"].keys() == {
        "name",
        "text",
        "at",
    }


def test_a_detective_drops_files_pastes_a_call_and_undoes_it(shared, open_site, open_page):
    site = open_site(shared.casefile.folder)
    site.app.state.pipeline = shared.desk  # and so its warm worker
    page = open_page(site)
    page.set_default_timeout(240_000)
    page.goto("/import")
    dropped = page.evaluate_handle(
        """(files) => {
            const transfer = new DataTransfer();
            for (const [name, text] of files) transfer.items.add(new File([text], name));
            return transfer;
        }""",
        [
            ["이체.csv", as_csv(payments(20)).decode()],
            ["메모.csv", "순번,적은 말\n1,지어낸 말을 길게 적어 둔 칸입니다 여보세요 거기 누구세요\n"],
        ],
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": dropped})
    page.wait_for_url("**/imports/*")
    assert page.locator("#receipts tr", has_text="이체.csv").locator(".num").all_inner_texts() == [
        "1",
        "1",
        "0",
        "0",
    ]
    page.get_by_role("link", name="Name the columns").click()
    page.get_by_role("button", name="Remember these and import").click()
    page.wait_for_url(re.compile(r"/imports/\d+$"))
    assert "Call transcripts" in page.locator("#receipts tr", has_text="메모.csv").inner_text()

    page.goto("/import/transcript")
    page.fill("[name=text]", "발신자: 검찰청 수사관입니다. 안전계좌로 지금 이체하세요.\n수신자: 네?")
    page.get_by_role("button", name="Import and score").click()
    assert page.locator("[name=name] + .fault").inner_text() == "Fill this in."
    page.faults.clear()
    page.fill("[name=name]", "지어낸 통화")
    page.get_by_role("button", name="Import and score").click()
    call = page.get_by_role("link", name="Open the call").get_attribute("href").rpartition("/")[2]
    shared.desk.workspace.record_verdict(call, "confirmed")
    page.get_by_role("link", name="Undo this import").click()
    page.get_by_label("Set their work aside").check()
    page.get_by_role("button", name="Undo this import").click()
    page.get_by_text("This import has been undone").wait_for()
    with shared.casefile.read() as db:
        assert db.execute("SELECT count(*) FROM calls WHERE id = ?", (call,)).fetchone() == (0,)
        assert db.execute("SELECT author FROM audit WHERE action = 'undo'").fetchall() == [("김수사",)]


def test_jobs_outlive_their_worker_and_their_server(tmp_path):
    casefile = Casefile.create(tmp_path / "workspace")
    with casefile.lock(), Site(casefile.folder) as site, casefile.write():
        client, foreman = site.client(), site.desk.provide(Working)
        first, second, third = (send(client, {f"{day}.csv": as_csv(payments(day))}) for day in (1, 2, 3))
        until(lambda: client.get("/api/jobs").json()[0]["stages"])
        assert client.delete(f"/api/jobs/{first.json()['id']}").status_code == 409
        assert client.delete(f"/api/jobs/{second.json()['id']}").status_code == 204
        killed = foreman.process
        assert os.getpriority(os.PRIO_PROCESS, killed.pid) > os.getpriority(os.PRIO_PROCESS, 0)
        killed.kill()
        successor = until(lambda: foreman.process is not killed and foreman.process)
    assert successor.poll() is not None
    with Site(casefile.folder) as site:
        client = site.client()
        assert [list(files_of(client, job)) for job in (first, third)] == [["1.csv"], ["3.csv"]]
        assert client.get("/api/imports").json()["total"] == 2
    assert not list(casefile.uploads.iterdir())


def test_an_upload_that_is_cut_short_leaves_nothing(shared):
    body = b'--x\r\nContent-Disposition: form-data; name="files"; filename="a.txt"\r\n\r\nwords'
    headers = {"content-type": "multipart/form-data; boundary=x"}
    assert shared.client().post("/api/imports", content=body, headers=headers).status_code == 400
    assert not list(shared.casefile.folder.glob("evidence/uploads/*"))


@pytest.mark.parametrize(
    ("name", "shown"),
    [("/a/b.csv", "a/b.csv"), ("..\\..\\b.csv", "b.csv"), ("a\0\n\u202e.csv", "a   .csv"), ("..", "unnamed")],
)
def test_a_name_is_text(name, shown):
    assert label(name) == shown


def test_common_causes_read_in_korean(tmp_path):
    statement = [["거래일시", "출금액", "입금액", "잔액", "보낸분/받는분"]]
    statement += [
        ["2026-03-01 10:00", 0, 5, 5],
        ["2026-03-02 10:00", 0, 5, 99],
        ["2026-03-03 10:00", 5, 5, 99],
    ]
    statement[1:] = [[*row, "가상인"] for row in statement[1:]]
    bad = [
        ["", "1", "2", 3],
        ["어제", "1", "2", 3],
        ["03/04/2026", "1", "2", 3],
        ["2026-03-01", "가", "나", 3],
    ]
    bad += [[*payments(1)[1][:3], amount] for amount in ("", "많이", "1.5", "-3", "1.2E+11")] + [[1] * 9]
    report = [
        ["피해자", "일시", "금액", "입금계좌", "출금계좌", "교부방법"],
        ["가", "2026-03-01", 1, "12*4567890", "나", "다"],
    ]
    files = {f"a.{suffix}": b"x" for suffix in ("hwp", "7z", "zip", "srt")} | {
        "빈.txt": b"",
        "깨진.txt": b"\0\xff\x81",
    }
    files |= {
        "잠김.xlsx": locked(payments(1)),
        "표.csv": as_csv(payments(1, *bad)),
        "머리.csv": as_csv([HEADER]),
    }
    files |= {
        "무명.csv": as_csv(statement),
        "계좌 000-11-222333.csv": as_csv(statement),
        "신고.csv": as_csv(report),
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    found = [
        [file] if isinstance(file, Refusal) else file.refusals + file.notices for file in read([tmp_path])
    ]
    assert all(found)
    with speaking("ko"):
        said = [causes.said(one.cause) for some in found for one in some]
    assert not [cause for cause in said if re.search("[a-z]+ [a-z]+", cause)]


def test_every_pattern_is_still_something_that_is_said():
    """A sentence that is reworded at its source would silently fall back to English."""
    root = Path(ingest.__file__).parents[1]
    packages = ("ingest", "records", "casefile", "ringtrace")
    said = " ".join(
        path.read_text(encoding="utf-8") for name in packages for path in (root / name).rglob("*.py")
    )
    said = re.sub(r'"\s+f?"', "", said)

    def is_said(key):
        """Sentences are put together from parts, so half of its runs of three words are enough."""
        runs = re.findall(r"(?=\b([a-z]+ [a-z]+ [a-z]+)\b)", "|".join(causes.literals(key)))
        return not runs or 2 * sum(run in said for run in runs) >= len(runs)

    assert not [key for key in causes.PATTERNS if not is_said(key)]
