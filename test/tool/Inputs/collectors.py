"""Prometheus, promtool and pprof read `memprof serve`."""

import http.client
import json
import os
import re
import subprocess
import time
import unittest
from urllib.parse import quote

from fleet import PIPE, Case, Master, Served


class Collectors(Case):
    def setUp(self) -> None:
        super().setUp()
        first, second = Master(self), Master(self)
        first.order("a", 100)
        first.end(first.worker(1000))
        first.worker(20)
        second.order("a", 5)
        second.order("s", 3)
        self.servers = [Served(self, first.pid), Served(self, second.pid)]

    def test_prometheus_sums_two_programs(self) -> None:
        job = {"job_name": "memprof", "static_configs": [{"targets": [served.address for served in self.servers]}]}
        settings = self.folder / "prometheus.yml"
        settings.write_text(json.dumps({"global": {"scrape_interval": "1s"}, "scrape_configs": [job]}))
        options = [f"--config.file={settings}", f"--storage.tsdb.path={self.folder}/data"]
        log = self.start(["prometheus", *options, "--web.listen-address=127.0.0.1:0"], stderr=PIPE).stderr
        assert log
        port = next(int(found[1]) for line in log if (found := re.search(r'Listening on".*:(\d+)', line)))

        def query(text: str) -> dict[str, int]:
            connection = http.client.HTTPConnection("127.0.0.1", port)
            connection.request("GET", "/api/v1/query?query=" + quote(text))
            response = connection.getresponse()
            rows = json.load(response)["data"]["result"] if response.status == 200 else []
            connection.close()
            return {row["metric"].get("type", ""): int(row["value"][1]) for row in rows}

        for _ in range(1200):
            if query("sum(up)") == {"": 2}:
                break
            time.sleep(0.1)
        live = query("sum by (type) (memprof_live_bytes)")
        self.assertEqual((live["Slot"], live["Session"]), (1000, 192))

    def test_promtool(self) -> None:
        odd = self.write([{"type": r'a"\\x0a\xff', "size": 8, "calls": 1}, {"size": 8, "calls": 1, "arena": 'k":n\\'}])
        for served in [*self.servers, Served(self, odd)]:
            subprocess.run(["promtool", "check", "metrics"], input=served.get("/metrics"), check=True)

    def test_pprof(self) -> None:
        wanted = {"heap": r"960B .* addSlots", "allocs?leaf=type": r"Type: alloc_space(?s:.*)B .* \[Slot]"}
        for path, line in wanted.items():
            url = f"http://{self.servers[0].address}/debug/pprof/{path}"
            command = ["go", "tool", "pprof", "-top", "-unit=B", url]
            output = subprocess.check_output(command, text=True, env=os.environ | {"PPROF_TMPDIR": str(self.folder)})
            self.assertRegex(output, line)


unittest.main()
