"""What `memprof serve` answers as processes and files come and go."""

import os
import signal
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from fleet import SLOT, Case, Master, Served, stop

REST = "[smaller records]"


class Processes(Case):
    def test_workers_come_and_go(self) -> None:
        master = Master(self)
        master.order("a", 1)
        worker = master.worker(10)
        servers = [Served(self, master.pid), Served(self, self.folder), Served(self, self.folder, master.pid)]

        def expect(live: int, ever: int) -> None:
            self.assertEqual([served.slots() for served in servers], [(live, ever)] * 3)

        expect(11, 11)
        # What it allocates after the last scrape counts too, even without its file.
        (self.folder / f"{worker}.mprof").unlink()
        expect(11, 11)
        master.send(worker, signal.SIGUSR1)
        master.end(worker, signal.SIGKILL)
        expect(1, 21)
        worker = master.worker(100)
        expect(101, 121)
        master.send(worker, signal.SIGUSR2)
        expect(4, 124)
        stop(master.process)
        expect(3, 124)
        for served in servers:
            series = served.metrics()
            self.assertEqual((series["processes"], series['events_total{name="orders"}']), (1, 5))
            self.assertGreater(series["resident_bytes"], 2**19)
            self.assertEqual(served.pprof("allocs?leaf=type").leaves["[Slot]"], [124, 992, 3, 24])

    def test_a_folder_has_daemons_and_short_lives(self) -> None:
        served = Served(self, self.folder)
        self.assertEqual((served.metrics()["processes"], served.ask("/")[0]), (0, 503))
        self.assertIn("no process is writing", served.log)
        master = Master(self)
        master.end(master.worker(10))
        master.worker(5, "d")
        self.assertEqual(served.slots(), (5, 15))
        self.tool("snapshot", self.folder, "-o", self.folder / "copy.mprof")
        for path in list(self.folder.iterdir()):
            path.rename(path.with_suffix(".moved"))
        self.assertEqual(served.slots(), (5, 15))
        self.assertIn(b"<html", served.get("/"))
        self.assertIn(b"heap profile: ", served.get("/debug/pprof/heap?debug=1"))

    def test_a_restart_replaces_the_file(self) -> None:
        master = Master(self, "app.mprof")
        master.order("a", 10)
        served = Served(self, self.folder / "app.mprof")
        master.order("a", 10)
        stop(master.process)
        Master(self, "app.mprof").order("a", 3)
        self.assertEqual(served.slots(), (3, 23))

    def test_counters_never_fall_under_load(self) -> None:
        for sample in (1, 4096):
            master = Master(self, sample=sample)
            master.order("a", 10000)
            served, before = Served(self, master.pid), 0
            with ThreadPoolExecutor() as pool:
                load = pool.submit(master.order, "a", 1_000_000)
                while not load.done():
                    ever = served.slots()[1]
                    self.assertGreaterEqual(ever, before)
                    before = ever
            self.assertAlmostEqual(served.slots()[1], 1_010_000, delta=0 if sample == 1 else 200_000)
            self.assertEqual(served.metrics()["estimated"], sample > 1)

    def test_seconds_gives_a_difference(self) -> None:
        master = Master(self)
        master.order("a", 1000)
        master.order("s", 100)
        served = Served(self, self.folder)
        self.assertEqual(served.pprof("heap?seconds=1&leaf=type").leaves["[Slot]"], [0, 0, 0, 0])
        # The server logs a new warning at the first reading, so the orders come after that.
        # They may miss a short wait on a busy machine.
        for seconds in (1, 4, 16):
            master.order("s", 1)
            (self.folder / f"{seconds}.mprof").write_text("damaged")
            with ThreadPoolExecutor() as pool:
                answer = pool.submit(served.pprof, f"allocs?seconds={seconds}&leaf=type")
                self.assertIn("not a MemProf profile", served.read_log())
                master.order("f")
                master.order("a", 5)
            if (change := answer.result()).leaves["[Slot]"] == [5, 40, 5, 40]:
                break
        self.assertEqual((change.leaves["[Slot]"], change.leaves["[Session]"]), ([5, 40, 5, 40], [0, 0, -1, -64]))
        self.assertGreaterEqual(change.fields[10][0], 10**9)


class Files(Case):
    def test_go_s_sample_types_and_the_time(self) -> None:
        pooled = {"size": 16, "calls": 1, "arena": "pool:p"}
        served = Served(self, self.write([{"size": 8, "calls": 3, "freed": 1}, pooled]))
        self.assertIn("served as it stands", served.log)
        start = time.time_ns() // 1000 * 1000
        heap, allocs = served.pprof(), served.pprof("allocs")
        self.assertEqual(heap.types, ["alloc_objects", "alloc_space", "inuse_objects", "inuse_space"])
        self.assertEqual((heap.totals, heap.fields[14]), ([3, 24, 2, 16], []))
        self.assertEqual(allocs.strings[allocs.fields[14][0]], "alloc_space")
        self.assertTrue(start <= heap.fields[9][0] <= time.time_ns())
        self.assertEqual(served.pprof("heap?allocator=p").totals, [1, 16, 1, 16])
        self.assertEqual(served.ask("/debug/pprof/heap?allocator=q")[0], 404)
        self.assertEqual(served.metrics()['allocator_live_bytes{allocator="p",kind="pool"}'], 16)
        pool = Served(self, self.folder / "made.mprof", "--allocator", "p")
        self.assertEqual(pool.metrics()['live_bytes{type="<unknown>"}'], 16)

    def test_a_dip_and_damage(self) -> None:
        def write(calls: int) -> Any:
            return self.write([{"type": "Slot", "size": 8, "calls": calls}])

        served = Served(self, write(10))
        write(8)
        self.assertEqual(served.slots(), (8, 10))
        path = write(11)
        self.assertEqual((served.slots(), served.metrics()["warnings"]), ((11, 11), 0))
        os.truncate(path, path.stat().st_size - 8)
        self.assertEqual((served.slots(), served.metrics()["warnings"]), ((0, 11), 1))
        self.assertIn("cut off", served.read_log())
        self.assertTrue(any("cut off" in text for text in served.pprof().strings))
        path.unlink()
        self.assertEqual(served.slots(), (0, 11))

    def test_a_snapshot_is_removed_and_taken_again(self) -> None:
        path = self.write([{"type": "Slot", "size": 8, "calls": 10}])
        served = Served(self, path)
        path.unlink()
        self.assertEqual(served.slots(), (0, 10))
        self.write([{"type": "Slot", "size": 8, "calls": 12}])
        self.assertEqual(served.slots(), (12, 12))

    def test_two_snapshots_of_one_process(self) -> None:
        old, new = (self.write([{"type": "Slot", "size": 8, "calls": count}], str(count)) for count in (10, 12))
        served = Served(self, old, new, new)
        self.assertEqual((served.slots(), served.metrics()["warnings"]), ((12, 12), 1))
        self.assertIn(f"left out {old}: {new} is of the same process", served.log)

    def test_a_folder_is_removed_and_made_again(self) -> None:
        folder = self.folder / "inner"
        folder.mkdir()
        served = Served(self, folder)
        self.assertEqual(served.metrics()["warnings"], 0)
        folder.rmdir()
        self.assertEqual(served.metrics()["warnings"], 1)
        self.assertIn(f"left out {folder}: No such file or directory", served.read_log())
        folder.mkdir()
        self.assertEqual(served.metrics()["warnings"], 0)

    def test_a_pid_is_used_again(self) -> None:
        served = Served(self, self.folder)
        for start in (1, 2):
            data = bytearray(self.write([{"type": "Slot", "size": 8, "calls": 10}], "draft").read_bytes())
            data[24], data[40] = 1, start  # It has finished, and started then.
            (self.folder / "42.mprof").write_bytes(data)
            self.assertEqual(served.slots(), (0, 10 * start))

    def test_names_stay_text_and_apart(self) -> None:
        names = ['a"b', "a\\b", r"a\x0ab", r"a\xffb", r"a\x5cxffb", "<other>", "Slot"]
        names += ["w" * width for width in (1024, 1025, 1026)]
        blocks = [{"type": str(at), "name": name, "size": 8, "calls": 1} for at, name in enumerate(names)]
        series = Served(self, self.write([*blocks, {"type": "Slot", "size": 16, "calls": 1}])).metrics()
        wanted = {r"a\"b": 8, r"a\\b": 8, r"a\\x0ab": 8, r"a\\xffb": 16, "<other>": 8, "w" * 1024: 8}
        for label, live in wanted.items():
            self.assertEqual(series[f'live_bytes{{type="{label}",type_size="8"}}'], live)
        self.assertEqual((series["live_bytes" + SLOT], series['live_bytes{type="Slot",type_size="16"}']), (8, 16))
        self.assertEqual([live for name, live in series.items() if name.startswith("live") and "..." in name], [16])

    def test_types_move_in_and_out_of_the_rest(self) -> None:
        calls, before = [1] * 7, dict[str, int]()
        served = None
        for leader in range(7):
            calls[leader] += 10**leader
            path = self.write([{"type": f"T{at}", "size": 8, "calls": count} for at, count in enumerate(calls)])
            served = served or Served(self, path, "--top", 1)
            series = served.metrics()
            counters = {name: value for name, value in series.items() if name.startswith("allocations_total")}
            self.assertEqual(len(counters), min(leader + 1, 4) + 1)
            self.assertEqual(sum(counters.values()), sum(calls))
            self.assertEqual(sum(value for name, value in series.items() if name.startswith("live")), 8 * sum(calls))
            self.assertEqual(series[f'live_bytes{{type="T{leader}",type_size="8"}}'], 8 * calls[leader])
            self.assertEqual([name for name, value in before.items() if counters[name] < value], [])
            before = counters
        self.assertEqual(sum(name.startswith("live") for name in Served(self, path, "--top", 0).metrics()), 8)

    def test_the_number_of_samples(self) -> None:
        blocks: list[dict[str, Any]] = [{"size": 8, "calls": 2, "stack": f"f{at}"} for at in range(16000)]
        served = Served(self, self.write(blocks))
        whole = served.pprof()
        self.assertEqual((whole.count, REST in whole.leaves), (16000, False))
        self.write([*blocks, {"size": 8, "calls": 1, "stack": "late"}])
        folded = served.pprof()
        self.assertEqual((folded.count, folded.totals[0], folded.leaves[REST][0]), (16000, 32001, 3))
        self.assertEqual(list(folded.locations), list(range(1, 16001)))
        # What it allocated while folded stays there.
        self.write([*blocks, {"size": 8, "calls": 100, "stack": "late"}])
        grown = served.pprof()
        self.assertEqual((grown.count, grown.totals), (16000, [32100, 256800] * 2))
        self.assertEqual((grown.leaves["late"], grown.leaves[REST][0]), ([99, 792, 100, 800], 5))

    def test_the_size(self) -> None:
        def write(length: int) -> Any:
            return self.write([{"size": 8, "calls": 2, "stack": "f"}, {"size": 8, "calls": 1, "stack": "g" * length}])

        length = 4_000_000
        length += 2**22 - Served(self, write(length)).pprof().size
        whole, folded = Served(self, write(length)).pprof(), Served(self, write(length + 1)).pprof()
        self.assertEqual((whole.size, REST in whole.leaves), (2**22, False))
        self.assertLess(folded.size, 2**22)
        self.assertEqual((folded.totals, folded.leaves[REST]), (whole.totals, [1, 8, 1, 8]))

        many = [{"size": 8, "calls": 1, "stack": str(at).ljust(1000, "f")} for at in range(5000)]
        full = Served(self, self.write(many)).pprof()
        self.assertTrue(2**22 - 2**14 <= full.size <= 2**22)
        self.assertEqual((full.totals[0], full.leaves[REST][0]), (5000, 5001 - full.count))

    def test_warnings_are_bounded(self) -> None:
        for count in (20, 21):
            served = Served(self, self.write([], warning="\n".join(map(str, range(count)))))
            self.assertEqual(served.metrics()["warnings"], 20)
        served = Served(self, self.write([], warning="w" * 1024))
        self.assertIn("w" * 1024, served.log)
        self.assertIn("w...w", Served(self, self.write([], warning="w" * 1025)).log)


unittest.main()
