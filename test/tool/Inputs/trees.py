"""`top`, `snapshot`, `diff` and `run` on trees of processes."""

import json
import os
import shutil
import signal
import subprocess
import unittest
from typing import Any

from fleet import MEMPROF, PIPE, Case, Master, Pprof, stop


class Trees(Case):
    def top(self, target: object, *options: str) -> Any:
        return self.json("top", target, "--count", 1, "--type", "Slot", *options)

    def test_dead_workers_are_left_out(self) -> None:
        master = Master(self)
        master.order("a", 1)
        master.end(master.worker(1000))
        master.end(master.worker(1000), signal.SIGKILL)
        worker = master.worker(20)
        for target in (master.pid, self.folder):
            answer = self.top(target, "--by", "process")
            rows = [(p["pid"], p["live_calls"]) for p in answer["processes"]]
            self.assertEqual(rows, [(worker, 20), (master.pid, 1)])
            self.assertEqual(answer["rss_bytes"], sum(p["rss_bytes"] for p in answer["processes"]))
            self.assertGreater(answer["rss_bytes"], 2**20)
        self.assertRegex(self.tool("top", master.pid, "-c", 1).stdout, r"live, .* MiB RSS, summed over 2 processes")
        self.assertRegex(self.tool("top", master.pid, "-c", 1, "-b", "process").stdout, rf"MiB .* {worker} \./server")
        alone = self.top(worker)
        self.assertEqual(alone["totals"]["live_calls"], 20)
        self.assertIn("the blocks that it inherited", alone["warnings"][0])
        report = self.json("report", self.folder, "--by", "process", "--type", "Slot")
        self.assertEqual([p["live_calls"] for p in report["processes"]], [1000, 1000, 20, 1])

    def test_a_copy_does_not_hide_its_process(self) -> None:
        master, other = Master(self), Master(self)
        master.order("a", 1)
        other.order("a", 100)
        shutil.copy(self.folder / f"{master.pid}.mprof", self.folder / "0-first.mprof")
        master.order("a", 10)
        self.assertEqual(self.top(self.folder)["totals"]["live_calls"], 111)

    def test_a_daemon_is_named_beside_an_older_program(self) -> None:
        Master(self).order("a", 1)
        master = Master(self)
        daemon = master.worker(5)
        stop(master.process)
        (warning,) = self.top(self.folder)["warnings"]
        self.assertIn(f"process {daemon} was forked", warning)

    def test_top_goes_on_while_the_tree_does(self) -> None:
        master = Master(self, prefix=["sh", "-c", '"$0" 7 & read _; "$0" 20 & wait'])
        first = master.answer()
        self.kill_at_end(first)
        top = self.start([MEMPROF, "top", str(master.pid), "--interval", "10ms", "--json", "--type", "Slot"])
        assert top.stdout
        readings = map(json.loads, top.stdout)
        next(readings)
        os.kill(first, signal.SIGTERM)
        self.assertTrue(any(reading["finished"] or reading["rss_bytes"] is None for reading in readings))
        second = master.worker(0)
        self.assertTrue(any(reading["totals"]["live_calls"] == 20 for reading in readings))
        os.kill(second, signal.SIGTERM)
        top.stdout.read()
        self.assertEqual(top.wait(), 0)

    def test_exec_ends_a_profile(self) -> None:
        master = Master(self)
        master.send(master.worker(100), signal.SIGUSR2)
        for target in (master.pid, self.folder):
            self.assertEqual(self.top(target)["totals"]["live_calls"], 3)

    def test_a_process_outlives_its_main_thread(self) -> None:
        master = Master(self)
        master.worker(7, "t")
        self.assertEqual(self.top(master.pid)["totals"]["live_calls"], 7)

    def test_a_descendant_without_a_profile_is_named(self) -> None:
        master = Master(self, prefix=["sh", "-c", '"$0"; true'])
        master.order("a", 5)
        answer = self.top(master.pid)
        self.assertEqual(answer["totals"]["live_calls"], 5)
        self.assertEqual(answer["warnings"], [f"left out process {master.pid}: no profile that can be read"])

    def test_another_pid_namespace(self) -> None:
        prefix = ["unshare", "--user", "--map-root-user", "--pid", "--fork", "--kill-child", "--mount-proc"]
        if subprocess.run([*prefix, "true"], check=False).returncode != 0:
            self.skipTest("no namespaces")
        masters = [Master(self, prefix=prefix) for _ in range(2)]
        self.assertEqual([masters[0].order("a", 5), masters[1].order("a", 30)], [1, 1])
        self.assertEqual(self.top(masters[1].pid)["totals"]["live_calls"], 30)
        both = self.top(self.folder)
        self.assertEqual(both["totals"]["live_calls"], 35)
        self.assertGreater(both["rss_bytes"], 0)

    def test_last_figures_are_called_so(self) -> None:
        master = Master(self)
        master.order("a", 5)
        commands = [("top", self.folder, "--count", 1), ("snapshot", self.folder, "-o", self.folder / "copy")]
        for command in commands:
            self.assertNotIn("last figures", self.tool(*command).stderr)
        stop(master.process)
        for command in commands:
            self.assertIn("last figures", self.tool(*command).stderr)

    def test_snapshots_differ_in_live_bytes(self) -> None:
        master = Master(self)
        master.order("s", 10000)
        master.order("f")
        old, new = self.folder / "old.mprof", self.folder / "new.mprof"
        self.tool("snapshot", master.pid, "-o", old)
        master.order("a", 10)
        own = self.folder / f"{master.pid}.mprof"
        self.assertEqual(self.json("diff", old, own, "--type", "Slot")["change"], 80)
        master.worker(5)
        self.assertIn("in 2 processes", self.tool("snapshot", master.pid, "-o", new).stderr)
        answer = self.json("diff", old, new, "--type", "Slot")
        self.assertEqual((answer["metric"], answer["change"], answer["new_profile"]["snapshot"]), ("live", 120, True))
        self.assertEqual(self.json("diff", old, new, "--metric", "peak")["metric"], "peak")
        self.assertEqual(self.top(self.folder)["totals"]["live_calls"], 15)
        self.assertIn("running process", self.tool("snapshot", master.pid, "-o", own, status=2).stderr)

        other = Master(self)
        other.order("a", 1)
        self.assertEqual(self.json("diff", old, self.folder / f"{other.pid}.mprof")["metric"], "peak")

    def test_a_snapshot_against_its_folder_leaves_out_the_dead(self) -> None:
        master = Master(self)
        master.order("a", 1)
        master.end(master.worker(1000), signal.SIGKILL)
        old = self.folder / "old.mprof"
        self.tool("snapshot", self.folder, "-o", old)
        master.worker(5)
        answer = self.json("diff", old, self.folder, "--type", "Slot")
        self.assertEqual((answer["metric"], answer["change"]), ("live", 40))

    def test_diff_says_when_it_compares_snapshots_by_peak(self) -> None:
        first, second = Master(self), Master(self)
        old, new = self.folder / "old.mprof", self.folder / "new.mprof"
        for master, path in ((first, old), (second, new)):
            master.order("a", 1)
            self.tool("snapshot", master.pid, "-o", path)
        self.assertIn("--metric live", self.tool("diff", old, new).stderr)
        self.assertEqual(self.tool("diff", old, new, "--metric", "peak").stderr, "")
        self.assertEqual(self.tool("diff", old, old).stderr, "")

    def test_a_snapshot_is_as_private_as_a_profile(self) -> None:
        self.addCleanup(os.umask, os.umask(0o022))
        master = Master(self)
        master.order("a", 1)
        self.tool("snapshot", master.pid, "-o", self.folder / "copy")
        self.assertEqual((self.folder / "copy").stat().st_mode & 0o777, 0o600)

    def run_daemon(self, *options: str) -> tuple["subprocess.Popen[str]", int]:
        run = self.start([MEMPROF, "run", "-o", f"{self.folder}/%p.mprof", *options, "--", "./server"], stderr=PIPE)
        assert run.stdin and run.stdout and run.stderr
        run.stdin.write("d 9\n")
        run.stdin.close()
        daemon = int(run.stdout.readline())
        self.kill_at_end(daemon)
        note = f"left processes running, whose profiles go to {self.folder};"
        self.assertTrue(any(note in line for line in run.stderr))
        return run, daemon

    def test_run_says_where_a_daemon_writes(self) -> None:
        run, _ = self.run_daemon()
        self.assertEqual(run.wait(), 0)
        self.assertEqual(self.top(self.folder)["totals"]["live_calls"], 9)
        self.assertNotIn("left processes", self.tool("run", "-o", self.folder / "true", "--", "true").stderr)

    def test_run_waits_for_a_daemon(self) -> None:
        run, daemon = self.run_daemon("--wait", "--report", "-", "--json", "--type", "Slot")
        assert run.stdout
        os.kill(daemon, signal.SIGUSR1)
        run.stdout.readline()
        run.terminate()
        report = json.loads(run.stdout.read())
        self.assertEqual((run.wait(), report["totals"]["live_calls"]), (0, 18))

    def test_run_does_not_wait_for_its_shell_s_children(self) -> None:
        # As after `2> >(tee log)`, a child of the shell becomes one of `run`. This one ends with the input.
        script = 'exec 3<&0; cat <&3 >/dev/null 2>&1 & exec "$0" run --wait -o "$1" -- true'
        run = self.start(["sh", "-c", script, MEMPROF, str(self.folder / "true")], stderr=PIPE)
        assert run.stderr
        for line in run.stderr:
            self.assertNotIn("left processes", line)
        self.assertEqual(run.wait(), 0)

    def test_exported_locations_are_numbered_in_order(self) -> None:
        blocks: list[dict[str, Any]] = [{"size": 8, "calls": 1, "stack": "unused/main", "arena": "pool:other"}]
        profile = self.write([*blocks, {"size": 8, "calls": 1, "stack": "inner/outer"}])
        self.tool("export", "--format", "pprof", profile, "-o", self.folder / "out")
        locations = Pprof((self.folder / "out").read_bytes()).locations
        self.assertEqual(list(locations.items()), [(1, "inner"), (2, "outer")])


unittest.main()
