"""The tutorial, as a user follows it from its first key to the alarm's message."""

import re
import subprocess
from pathlib import Path

from tests.cli.watching import receiving
from tests.docs.transcripts import PROGRAMS, blocks, pattern_of, run_in_a_shell, transcript
from tests.support.server import Server

DOCS = Path(__file__).parents[2] / "docs"
TUTORIAL = (DOCS / "tutorial.md").read_text(encoding="utf-8")
ENGINE_FILE, WATCH_TABLE = blocks(TUTORIAL, "toml")


def follow(shown, server, folder):
    """Only the words must match, since the figures depend on the catalogue and the engine."""
    for (command, expected), printed in zip(shown, run_in_a_shell(shown, server, folder), strict=True):
        assert re.fullmatch(pattern_of(expected, any_figures=True), printed), (command, printed)


def a_night(server, folder):
    """The exit status of the manual's cron line, and what cron would mail."""
    crontab, _ = blocks((DOCS / "alarms.md").read_text(encoding="utf-8"), "crontab")
    command = crontab.split(maxsplit=5)[5]
    assert "%" not in command  # cron reads it as a line break
    command = command.replace("/etc/searchroc/engines", str(folder)).replace("/etc/searchroc", str(folder))
    key, address = ((folder / name).read_text().strip() for name in ("staff.key", "alarm.url"))
    (folder / "watch.env").write_text(f"SEARCHROC_KEY='{key}'\nALARM_URL='{address}'\n")
    bare = {"PATH": "/usr/bin:/bin", "XDG_STATE_HOME": str(folder), "SEARCHROC_URL": server.url}
    bare["PYTHONPATH"] = str(DOCS.parent / "service")  # this source, whichever is installed
    command = command.replace("/opt/searchroc/bin", str(PROGRAMS))
    done = subprocess.run(["/bin/sh", "-c", command], env=bare, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def follow_to_the_message(folder, without=(), confirm=None):
    """`folder` holds the catalogue, the log and `live.toml`. `confirm` does what step 5 leaves to people."""
    shown = [each for each in transcript(TUTORIAL) if not any(word in each[0] for word in without)]
    exports, engine_file = [each for each in shown if each[0].startswith("export")], folder / "live.toml"
    exports.append((f"export XDG_STATE_HOME={folder}", ""))

    def follow_until(words, server):
        end = next(at for at, (command, _) in enumerate(shown) if words in command)
        follow([*(exports[:1] if server else []), *shown[:end]], server, folder)
        del shown[:end]

    follow_until("export SEARCHROC_KEY", None)
    with Server(f"sqlite:///{folder / 'searchroc.db'}") as server, receiving(folder) as receiver:
        assert server.http.get("/v1/collections").status_code == 401
        if confirm:
            follow_until("compare", server)
            confirm(lambda command: run_in_a_shell([exports[0], (command, "")], server, folder))
        follow_until("export ALARM_URL", server)

        (folder / "alarm.url").write_text(receiver.address)
        watched = f"{engine_file.read_text()}\n{WATCH_TABLE}"
        engine_file.write_text(watched)
        [forgotten] = run_in_a_shell([("unset ALARM_URL; " + shown[1][0], "")], server, folder)
        assert forgotten.startswith("UNKNOWN: the engine file live.toml cannot be used")
        follow([*exports, shown[1]], server, folder)
        assert receiver.take() == []

        engine_file.write_text(re.sub(r'(?m)^(url = ".*)"', r'\1x"', watched))
        follow([*exports, shown[2]], server, folder)
        [message], [title, body] = receiver.take(), re.findall(r"^> \**([^*…\n]+)", TUTORIAL, re.MULTILINE)
        assert message["title"] == title and message["message"].startswith(body)

        engine_file.write_text(watched)
        assert (a_night(server, folder), receiver.titles()) == ((0, ""), ["Search is well again"])
