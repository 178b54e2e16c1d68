import re
import signal
import socket
import subprocess
import sys
import threading
import webbrowser
from contextlib import contextmanager

import pytest

from svmref.cards.review.server import ReviewServer
from svmref.cli import main
from tests.review.studying import EASY, GOOD, ask, rate


@contextmanager
def reviewing(notes, port=0):
    command = [sys.executable, "-m", "svmref", "review", notes, "--no-browser", f"--port={port}"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, **pipes) as process:
        try:
            line = process.stdout.readline()
            yield process, int(re.fullmatch(r".* 4 cards at http://127.0.0.1:(\d+)/\n", line)[1])
        finally:
            process.kill()


def refusal(capsys, *arguments):
    assert main(["review", "--no-browser", *map(str, arguments)]) == 2
    (sentence,) = capsys.readouterr().err.splitlines()
    return sentence


def test_a_rating_survives_a_kill_and_the_notes_are_not_modified(history, notes):
    before = {file: file.read_bytes() for file in notes.iterdir()}
    with reviewing(notes) as (_, port):
        ask(port, "rate", card=ask(port, "next")["card"]["key"], revision=0, rating=EASY)
    with reviewing(notes, port) as (_, port):
        assert ask(port, "next")["counts"] == {"done": 1, "new": 3, "learning": 0, "due": 0}
    assert {file: file.read_bytes() for file in notes.iterdir()} == before


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_stops_it_quietly(history, notes):
    # A child inherits an ignored SIGINT, as under a test run in the background.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with reviewing(notes) as (process, _):
        signal.signal(signal.SIGINT, previous)
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stderr.read()) == (0, "")


def test_the_browser_is_opened_at_the_printed_address(history, notes, monkeypatch, capsys):
    opened, done = [], threading.Event()
    monkeypatch.setattr(webbrowser, "open", lambda url: (opened.append(url), done.set()))
    monkeypatch.setattr(ReviewServer, "serve_forever", lambda _: done.wait(30))
    assert main(["review", str(notes), "--port", "0"]) == 0
    assert opened == re.findall(r"http\S+", capsys.readouterr().out)


def test_a_port_in_use_gets_one_sentence(history, notes, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is already in use" in refusal(capsys, notes, "--port", port)


def test_a_data_folder_that_cannot_be_written_gets_one_sentence(notes, monkeypatch, capsys):
    monkeypatch.setenv("SVMREF_HOME", str(notes / "01-margins.md" / "home"))
    assert "set SVMREF_HOME" in refusal(capsys, notes)


def test_export_replaces_an_earlier_export_and_nothing_else(learner, history, tmp_path, capsys):
    target = tmp_path / "history.csv"
    for lines in (2, 3):
        rate(learner, "a", GOOD)
        assert main(["review", "--export", str(target)]) == 0
        assert len(target.read_bytes().splitlines()) == lines
    target.write_text("student,mark\n", encoding="utf-8")
    for precious in (target, history.path):
        before = precious.read_bytes()
        assert "not an earlier export" in refusal(capsys, "--export", precious)
        assert precious.read_bytes() == before


def test_export_with_no_history_says_so(history, tmp_path, capsys):
    assert "no review history yet" in refusal(capsys, "--export", tmp_path / "history.csv")
    assert not history.path.exists()
