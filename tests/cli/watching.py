"""An engine file with a `[watch]` table, and a webhook on 127.0.0.1 that takes its messages."""

import json
from contextlib import contextmanager

from tests.engines.stand_in import Reply, StandIn

TOKEN = "Zq7-webhook-token"


class Receiver(StandIn):
    @property
    def address(self):
        return f"json://127.0.0.1:{self.server_port}/{TOKEN}"

    def take(self):
        """The messages since the last call, each with its `title` and `message`."""
        messages, self.requests = [each.body for each in self.requests], []
        return messages

    def titles(self):
        return [each["title"].partition(":")[0] for each in self.take()]


@contextmanager
def receiving(folder):
    with Receiver(folder) as receiver:
        receiver.reply = Reply("ok")
        yield receiver
        receiver.shutdown()


def watch_table(collection, *query_sets, **keys):
    table = {"collection": collection, "query_sets": query_sets, "schedule": "0 3 * * *", "notify": ["${ALARM_URL}"]}
    return "\n[watch]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in (table | keys).items())
