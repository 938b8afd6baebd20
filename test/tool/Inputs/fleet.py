"""What the tests of servers share: server.c, `memprof serve`, and a reader of pprof."""

import gzip
import http.client
import json
import os
import re
import signal
import subprocess
import tempfile
import unittest
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any, Iterator, Optional, Sequence

import make_profiles

MEMPROF = os.environ["MEMPROF"]
SLOT = '{type="Slot",type_size="8"}'
PIPE = subprocess.PIPE
SNAPSHOT = 4
writer: Any = make_profiles


def stop(process: "subprocess.Popen[str]") -> None:
    process.kill()
    process.wait()
    for stream in (process.stdin, process.stdout, process.stderr):
        if stream:
            stream.close()


class Master:
    def __init__(self, test: "Case", output: str = "%p.mprof", prefix: Sequence[str] = (), sample: int = 1) -> None:
        self.test = test
        variables = {"MEMPROF_OUTPUT": str(test.folder / output), "MEMPROF_SAMPLE": str(sample)}
        self.process = test.start([*prefix, "./server"], env=os.environ | variables)
        self.pid = self.process.pid

    def answer(self) -> int:
        assert self.process.stdout
        return int(self.process.stdout.readline())

    def order(self, kind: str, amount: int = 0) -> int:
        print(kind, amount, file=self.process.stdin, flush=True)
        return self.answer()

    def worker(self, slots: int, kind: str = "w") -> int:
        pid = self.order(kind, slots)
        self.test.kill_at_end(pid)
        return pid

    def send(self, worker: int, number: int) -> None:
        os.kill(worker, number)
        self.answer()

    def end(self, worker: int, number: int = signal.SIGTERM) -> None:
        os.kill(worker, number)
        self.order("r", worker)


class Served:
    def __init__(self, test: "Case", *arguments: object, listen: str = "127.0.0.1:0") -> None:
        self.process = test.start([MEMPROF, "serve", "--listen", listen, *map(str, arguments)], stderr=PIPE)
        self.log = ""
        while not (found := re.search(r"serving http://(\[?(.*?)]?:(\d+))/", self.log)):
            self.read_log()
        self.address, self.host, self.port = found[1], found[2], int(found[3])

    def read_log(self) -> str:
        assert self.process.stderr
        line = self.process.stderr.readline()
        assert line, self.log
        self.log += line
        return str(line)

    def ask(self, path: str, method: str = "GET", headers: Optional[dict[str, str]] = None) -> tuple[int, bytes]:
        connection = http.client.HTTPConnection(self.host, self.port)
        try:
            connection.request(method, path, headers=headers or {})
            response = connection.getresponse()
            self.headers = response.headers
            return response.status, response.read()
        finally:
            connection.close()

    def get(self, path: str) -> bytes:
        status, body = self.ask(path)
        assert status == 200, body
        return body

    def metrics(self) -> dict[str, int]:
        lines = [line.rsplit(" ", 1) for line in self.get("/metrics").decode().split("\n") if line[:1] == "m"]
        series = {name.removeprefix("memprof_"): int(value) for name, value in lines}
        assert len(series) == len(lines), "a label set is there twice"
        return series

    def slots(self) -> tuple[int, int]:
        """How many are live, and how many were ever allocated."""
        series = self.metrics()
        return series["live_bytes" + SLOT] // 8, series["allocations_total" + SLOT]

    def pprof(self, query: str = "heap") -> "Pprof":
        return Pprof(self.get("/debug/pprof/" + query))


def varints(data: bytes) -> Iterator[tuple[int, int]]:
    """Each number, and where it ends."""
    value = shift = 0
    for at, byte in enumerate(data):
        value, shift = value | (byte & 127) << shift, shift + 7
        if byte < 128:
            yield value - (value >> 63 << 64), at + 1
            value = shift = 0


def message(data: bytes) -> dict[int, list[Any]]:
    fields: dict[int, list[Any]] = defaultdict(list)
    at = 0
    while at < len(data):
        kind = data[at]
        value, size = next(varints(data[at + 1 : at + 11]))
        at += 1 + size
        fields[kind >> 3].append(data[at : at + value] if kind & 7 else value)
        at += value if kind & 7 else 0
    return fields


class Pprof:
    def __init__(self, compressed: bytes) -> None:
        data = gzip.decompress(compressed)
        self.size, self.fields = len(data), message(data)
        self.strings = [text.decode() for text in self.fields[6]]
        self.types = [self.strings[message(kind)[1][0]] for kind in self.fields[1]]
        functions = {f[1][0]: self.strings[f[2][0]] for f in map(message, self.fields[5])}
        self.locations = {p[1][0]: functions[message(p[4][0])[1][0]] for p in map(message, self.fields[4])}
        self.count = len(self.fields[2])
        # The values of the samples, summed by their innermost frame.
        self.leaves: dict[str, list[int]] = defaultdict(lambda: [0] * len(self.types))
        for sample in map(message, self.fields[2]):
            sums = self.leaves[self.locations[next(varints(sample[1][0]))[0]]]
            for at, (value, _) in enumerate(varints(sample[2][0])):
                sums[at] += value
        self.totals = [sum(column) for column in zip(*self.leaves.values())]


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=".")).resolve()

    def start(self, command: Sequence[str], **options: Any) -> "subprocess.Popen[str]":
        process = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, text=True, **options)
        self.addCleanup(stop, process)
        return process

    def kill_at_end(self, pid: int) -> None:
        """Goes by a handle, as the pid may be another's by then."""
        handle = os.pidfd_open(pid)

        def end() -> None:
            with suppress(ProcessLookupError):
                signal.pidfd_send_signal(handle, signal.SIGKILL)

        self.addCleanup(end)

    def tool(self, *arguments: object, status: int = 0) -> "subprocess.CompletedProcess[str]":
        done = subprocess.run([MEMPROF, *map(str, arguments)], capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def json(self, *arguments: object) -> Any:
        return json.loads(self.tool(*arguments, "--json").stdout)

    def write(self, blocks: Sequence[dict[str, Any]], name: str = "made.mprof", **header: Any) -> Path:
        """Replaces a profile. By default it is a snapshot of one and the same process."""
        profile = writer.Profile(**{"flags": SNAPSHOT} | header)
        for terms in blocks:
            if "name" in terms:
                profile.type(terms["type"], terms["size"], name=terms["name"])
            profile.blocks(**{key: value for key, value in terms.items() if key != "name"})
        draft = self.folder.with_suffix(".draft")
        draft.write_bytes(profile.contents())
        return draft.replace(self.folder / name)
