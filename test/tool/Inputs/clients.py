"""How `memprof serve` listens, and bounds its clients."""

import gzip
import select
import signal
import socket
import unittest

from fleet import Case, Served


class Clients(Case):
    def setUp(self) -> None:
        super().setUp()
        self.profile = self.write([{"type": "Slot", "size": 8, "calls": 3}])
        self.served = Served(self, self.profile)

    def connect(self, request: str = "") -> socket.socket:
        client = socket.create_connection((self.served.host, self.served.port))
        self.addCleanup(client.close)
        client.sendall(request.encode())
        return client

    def status(self, client: socket.socket) -> int:
        return int(client.recv(12, socket.MSG_WAITALL)[9:] or 0)

    def test_paths_and_methods(self) -> None:
        plain = self.served.get("/metrics")
        self.assertEqual(self.served.headers.get_all("Content-Type"), ["text/plain; version=0.0.4"])
        _, compressed = self.served.ask("/metrics", headers={"Accept-Encoding": "br, gzip"})
        self.assertEqual(gzip.decompress(compressed), plain)
        self.assertEqual(self.served.ask("/metrics", headers={"Range": "bytes=" + "0-," * 2500 + "0-"}), (200, plain))
        self.assertEqual(self.served.ask("/metrics", "HEAD"), (200, b""))
        for path in ["/made.mprof", "/../made.mprof", "/%2e%2e/made.mprof", "/debug/../metrics", str(self.profile)]:
            self.assertEqual(self.served.ask(path)[0], 404)
        for method in ["POST", "PUT", "DELETE", "OPTIONS"]:
            self.assertEqual(self.served.ask("/metrics", method, {"Content-Length": "99999999999"})[0], 405)
        self.assertEqual(self.status(self.connect("nonsense\r\n\r\n")), 400)

    def test_hosts(self) -> None:
        for host in ["localhost", "LOCALHOST:1", "127.0.0.1:1", "[::1]:1"]:
            self.assertEqual(self.served.ask("/", headers={"Host": host})[0], 200)
        for host in ["example.test", "127.0.0.1.example.test", "localhost.example.test:1", "[::2]"]:
            self.assertEqual(self.served.ask("/", headers={"Host": host})[0], 403)

    def test_bad_parameters(self) -> None:
        for query in ["seconds=" + text for text in ["", "0", "-1", "1.5", "x", "301", "9" * 30]] + ["leaf=x"]:
            status, body = self.served.ask("/debug/pprof/heap?" + query)
            self.assertEqual((status, body.decode().split(":")[0]), (400, query.split("=")[0]))

    def test_waits_are_bounded_and_end_with_the_server(self) -> None:
        clients = [self.connect("GET /debug/pprof/heap?seconds=300 HTTP/1.0\r\n\r\n") for _ in range(5)]
        (refused,) = select.select(clients, [], [])[0]
        self.assertEqual(self.status(refused), 429)
        self.assertEqual(self.served.slots(), (3, 3))
        clients.remove(refused)
        self.assertEqual(select.select(clients, [], [], 0)[0], [])
        # A client that leaves gives up its place.
        clients[0].shutdown(socket.SHUT_WR)
        self.assertEqual(self.status(clients[0]), 503)
        self.served.get("/debug/pprof/heap?seconds=1")
        self.served.process.terminate()
        self.assertEqual(self.served.process.wait(), 0)

    def test_the_size_of_a_request(self) -> None:
        for size, status in [(8192, 200), (8193, 400)]:
            request = "GET /metrics HTTP/1.0\r\nFiller: ".ljust(size - 4, "x") + "\r\n\r\n"
            self.assertEqual(self.status(self.connect(request)), status)

    def test_many_and_slow_clients(self) -> None:
        clients = [self.connect("GET /metrics HTTP/1.0\r\nFiller: ") for _ in range(33)]
        self.assertEqual(self.status(clients.pop()), 503)
        clients[-1].sendall(b"x\r\n\r\n")
        self.assertEqual(self.status(clients.pop()), 200)
        # Sending a little now and then buys no time.
        while not select.select(clients[:1], [], [], 0.2)[0]:
            clients[0].send(b"x")
        self.assertEqual({self.status(client) for client in clients}, {400})

    def test_addresses(self) -> None:
        def refusal(address: str) -> str:
            return self.tool("serve", self.profile, "--listen", address, status=2).stderr

        self.assertIn(f"cannot listen on {self.served.address}: Address already in use", refusal(self.served.address))
        for address in ["6060", ":6060", "127.0.0.1", "127.0.0.1:65536", "::1:6060"]:
            self.assertIn("expected HOST:PORT", refusal(address))
        self.served.get("/metrics")
        self.served.process.send_signal(signal.SIGINT)
        self.assertEqual(self.served.process.wait(), 0)
        self.assertEqual(Served(self, self.profile, listen=self.served.address).slots(), (3, 3))

    def test_ipv6(self) -> None:
        try:
            socket.create_server(("::1", 0), family=socket.AF_INET6).close()
        except OSError:
            self.skipTest("no IPv6")
        served = Served(self, self.profile, listen="[::1]:0")
        self.assertEqual((served.host, served.slots()), ("::1", (3, 3)))
        self.assertEqual(served.ask("/", headers={"Host": "example.test"})[0], 403)

    def test_bad_targets(self) -> None:
        causes = {"none": "No such file", __file__: "not a MemProf", "-": "regular", "0": "no such"}
        causes |= {"9" * 11: "No such file", "": "No such file"}
        for target, cause in causes.items():
            self.assertIn(cause, self.tool("serve", target, "--listen", "127.0.0.1:0", status=2).stderr)


unittest.main()
