"""What the client does when the network fails."""

import io
import os
import threading

import pytest

from searchroc import Client, NoAnswer, ServiceError
from tests.client.relay import (
    closed_port,
    cut_answer,
    gateway_timeout,
    lose_answer,
    never_answer,
    refuse_for,
    sign_in_page,
)

REPORT = {"query": "soil rice", "document": "rice", "relevant": True}
FILE = b"query,document,relevant\nsoil,rice,yes\n"


@pytest.mark.parametrize("mishap", [lose_answer, cut_answer, gateway_timeout])
def test_a_report_whose_answer_is_lost_counts_once(client, relay, name, mishap):
    relay.mishaps.append(mishap)
    receipt = client.add_report(name, **REPORT)
    assert len(relay.requests) == 2
    assert [each.id for each in client.iter_reports(name)] == [receipt.id]


def test_equal_reports_each_count_and_a_retried_batch_adds_none(client, relay, name):
    client.add_report(name, **REPORT, id=None)
    relay.mishaps.append(lose_answer)
    client.add_reports(name, [REPORT, REPORT])
    assert client.get_collection(name).reports == 3
    assert "id" not in REPORT


def test_when_every_attempt_fails_the_error_gives_the_ids_to_send_again(client, relay, name):
    relay.mishaps += [lose_answer] * 2
    with pytest.raises(NoAnswer) as raised:
        client.add_report(name, **REPORT)
    assert raised.value.sent
    client.add_report(name, **REPORT, id=raised.value.report_ids[0])
    assert client.get_collection(name).reports == 1


@pytest.mark.parametrize(
    "call",
    [
        lambda client, name: client.import_reports(name, FILE),
        lambda client, name: client.erase_reports(name, before="2100-01-01"),
        lambda client, name: client.create_collection(f"{name}-2"),
        lambda client, name: client.update_collection(name, name=f"{name}-2"),
        lambda client, name: client.delete_collection(name),
    ],
)
def test_a_call_whose_repeat_would_answer_wrongly_is_not_repeated(client, relay, name, call):
    relay.mishaps.append(lose_answer)
    with pytest.raises(NoAnswer, match="may have taken effect"):
        call(client, name)
    assert len(relay.requests) == 1


def test_a_refused_upload_is_sent_again_whole_after_the_wait_asked_for(client, relay, name):
    relay.mishaps += refuse_for(1)
    stream, steps = io.BytesIO(b"already read" + FILE), []
    stream.read(12)
    assert client.import_reports(name, stream, progress=lambda *step: steps.append(step)).created == 1
    assert steps[-1][0] == steps[-1][1] > len(FILE)


def test_a_long_wait_is_left_to_the_caller(client, relay, name):
    relay.mishaps += refuse_for(3600)
    with pytest.raises(ServiceError) as raised:
        client.auc(name)
    assert (raised.value.status, raised.value.retry_after, len(relay.requests)) == (429, 3600, 1)


def test_a_mistake_is_not_repeated(client, relay):
    with pytest.raises(ServiceError):
        client.auc("absent")
    assert len(relay.requests) == 1


def test_an_unreachable_service():
    with closed_port() as url, Client(url, retries=1) as client, pytest.raises(NoAnswer, match=url) as raised:
        client.health()
    assert not raised.value.sent


def test_silence_ends_in_a_timeout(relay, name):
    relay.mishaps += [never_answer] * 2
    with Client(relay.url, timeout=0.1, retries=0) as client, pytest.raises(NoAnswer, match="in time"):
        client.auc(name)
    with Client(relay.url, import_timeout=0.1) as client, pytest.raises(NoAnswer, match="in time"):
        client.import_reports(name, FILE)


def test_a_local_service_is_not_called_through_a_proxy(sqlite_server, relay, monkeypatch):
    for variable in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("http_proxy", relay.url)
    with Client(sqlite_server.url) as client:
        client.health()
    assert relay.requests == []


def test_a_cut_export_starts_again(client, relay, name, tmp_path):
    client.add_reports(name, [REPORT] * 20)
    client.export_reports(name, whole := io.BytesIO(), format="csv")
    relay.mishaps.append(cut_answer)
    assert client.export_reports(name, tmp_path / "out.csv") == len(whole.getvalue())
    assert (tmp_path / "out.csv").read_bytes() == whole.getvalue()


def test_a_cut_export_is_not_appended_to_a_stream(client, relay, name):
    client.add_reports(name, [REPORT] * 20)
    relay.mishaps.append(cut_answer)
    with pytest.raises(NoAnswer):
        client.export_reports(name, io.BytesIO())


@pytest.mark.parametrize(("mishap", "error"), [(cut_answer, NoAnswer), (sign_in_page, ServiceError)])
def test_a_failed_export_leaves_the_old_file_and_nothing_else(client, relay, name, tmp_path, mishap, error):
    client.add_reports(name, [REPORT] * 20)
    (path := tmp_path / "out.jsonl").write_text("last night's")
    relay.mishaps += [mishap] * 2
    with pytest.raises(error):
        client.export_reports(name, path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "last night's")


def test_an_export_keeps_a_link_and_the_file_s_permissions(client, name, tmp_path):
    client.add_report(name, **REPORT)
    (private := tmp_path / "private").touch(0o600)
    (link := tmp_path / "link").symlink_to(private)
    client.export_reports(name, link)
    assert (link.is_symlink(), private.stat().st_mode & 0o777, "soil" in private.read_text()) == (True, 0o600, True)


def test_an_export_can_be_piped_into_an_import(client, name, sqlite_server, tmp_path):
    client.add_reports(name, [REPORT] * 3)
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=client.export_reports, args=(name, pipe), daemon=True).start()
    assert client.import_reports(sqlite_server.new_collection().name, pipe).created == 3
    assert pipe.is_fifo()
