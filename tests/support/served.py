"""The real `quoth serve` and `quoth worker`, each in a process of its own."""

import json
import os
import tempfile
import time
from pathlib import Path

import httpx2

from tests.support.commands import Command


def until(condition, seconds=45):
    """What the condition gives once that is true. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.03)
    return value


class Process:
    def __init__(self, *arguments, **environment):
        self._arguments = arguments
        self._environment = os.environ | {name: str(value) for name, value in environment.items()}
        self._log = tempfile.NamedTemporaryFile("ab")  # noqa: SIM115 (closed with this object)
        self.start()

    def start(self, *more):
        self.process = Command(*self._arguments, *more, env=self._environment, stderr=self._log)

    @property
    def log_text(self):
        return Path(self._log.name).read_text()

    @property
    def log(self):
        return [json.loads(line) for line in self.log_text.rpartition("\n")[0].splitlines()]

    def said(self, message):
        """The runs about which it logged this."""
        return [line.get("run") for line in self.log if line["message"].startswith(message)]

    def terminate(self):
        self.process.terminate()
        return self.process.wait(60)

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def close(self):
        self.kill()
        self._log.close()


class Served(Process):
    def __init__(self, *arguments, **environment):
        self.url = None
        super().__init__("serve", *arguments, **environment)
        token = environment.get("QUOTH_TOKEN")
        self.http = httpx2.Client(base_url=self.url, timeout=45, headers=token and {"Authorization": f"Bearer {token}"})

    def start(self):
        """A second time, it is at the same address."""
        super().start("--port", self.url.rpartition(":")[2] if self.url else "0")
        line = self.process.stdout.readline()
        assert line.startswith("quoth is at "), self.log_text
        self.url = line.split()[-1]

    def ask(self, question, **options):
        reply = self.http.post("/api/runs", json={"question": question, **options})
        assert reply.status_code == 200, reply.text
        return reply.json()["run"]

    def upload(self, name, body):
        return self.http.post("/api/uploads", files={"file": (name, body)}).raise_for_status().json()["upload"]

    def events(self, run, **headers):
        with self.http.stream("GET", f"/api/runs/{run}/events", headers=headers) as reply:
            yield from events_in(reply.raise_for_status())

    def status(self, run):
        return self.http.get(f"/api/runs/{run}").raise_for_status().json()["status"]

    def result(self, run):
        """Once it has ended."""
        return list(self.events(run))[-1]["result"]

    def close(self):
        self.http.close()
        super().close()


def events_in(reply):
    deadline = time.monotonic() + 120
    for line in reply.iter_lines():
        assert time.monotonic() < deadline, "the run did not end"
        if line.startswith("id: "):
            event_id = int(line[4:])
        elif line.startswith("data: "):
            event = json.loads(line[6:])
            assert event["seq"] == event_id
            yield event
