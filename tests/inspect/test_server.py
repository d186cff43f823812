"""Whom the inspector's server lets in, and what it does with clients that misbehave."""

import json
import socket
import unittest
from pathlib import Path

from inspected import InspectedTest
from support import PATIENCE, request

DESTROY = request("entity.destroy", entity="/Hero")


class Guards(InspectedTest):
    def setUp(self):
        super().setUp()
        self.inspect()

    def assert_refused(self, status, path, body=DESTROY, **options):
        self.assertEqual(self.fetch(path, body, **options).status, status, (path, options))
        self.assertEqual(self.call("entity.get", entity="/Hero")["name"], "Hero")

    def connect(self):
        client = socket.create_connection(("127.0.0.1", self.port), PATIENCE)
        self.addCleanup(client.close)
        return client

    def post(self, client, body, length):
        client.sendall(f"POST {self.base}rpc HTTP/1.1\r\nHost: 127.0.0.1:{self.port}\r\n"
                       f"Content-Type: application/json\r\nContent-Length: {length}\r\n\r\n"
                       f"{body}".encode())

    def test_the_page_is_served_under_a_policy(self):
        for name, kind in (("", "text/html"), ("main.js", "text/javascript"),
                           ("style.css", "text/css")):
            response = self.fetch(self.base + name)
            self.assertEqual(response.status, 200)
            self.assertIn(kind, response.getheader("Content-Type"))
            self.assertIn("default-src 'none'", response.getheader("Content-Security-Policy"))

    def test_the_projects_files_are_not_served(self):
        for name in ("manifest.json", "../manifest.json", "%2e%2e/game/manifest.json"):
            self.assertEqual(self.fetch(self.base + name).status, 404)

    @unittest.skipUnless(Path("/proc/net/tcp").exists(), "needs Linux's table of sockets")
    def test_it_listens_on_loopback_alone(self):
        rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
        listening = [row[1] for row in rows if row[1].endswith(f":{self.port:04X}") and row[3] == "0A"]
        self.assertEqual(listening, [f"0100007F:{self.port:04X}"])

    def test_everything_needs_the_whole_token(self):
        token = self.base.strip("/")
        for wrong in ("/", "//", f"/{token[:-1]}/", f"/{token[:-1]}x/", f"/x{token[1:]}/",
                      f"/{token}0/"):
            self.assert_refused(403, wrong + "rpc")
            self.assert_refused(403, wrong, None)

    def test_each_run_has_its_own_token(self):
        first = self.base
        self.inspect()
        self.assert_refused(403, first + "rpc")

    def test_the_host_is_checked(self):
        for host in (f"game.example:{self.port}", f"localhost.example:{self.port}", "127.0.0.1",
                     f"127.0.0.1:{self.port}0", ""):
            self.assert_refused(403, self.base + "rpc", Host=host)
        self.assertEqual(self.fetch(self.base, Host=f"localhost:{self.port}").status, 200)

    def test_the_origin_is_checked(self):
        own = f"http://127.0.0.1:{self.port}"
        for origin in ("null", "http://game.example", "http://127.0.0.1", own + ".example"):
            self.assert_refused(403, self.base + "rpc", Origin=origin)
        self.assertEqual(self.fetch(self.base + "rpc", DESTROY, Origin=own).status, 200)
        self.assertIn("error", self.reply("entity.get", entity="/Hero"))

    def test_a_call_is_json_that_is_posted(self):
        self.assert_refused(415, self.base + "rpc", Content_Type="text/plain")
        self.assert_refused(405, self.base + "rpc", method="PUT")
        self.assert_refused(405, self.base + "rpc", None)
        for body in ("", "{", b"\xff\x00"):
            reply = json.loads(self.fetch(self.base + "rpc", body).body)
            self.assertEqual(reply["error"]["code"], -32700)

    def test_requests_are_bounded(self):
        self.assert_refused(413, self.base + "rpc", "", Content_Length=str(2**20 + 1))
        self.assert_refused(411, self.base + "rpc", "0\r\n\r\n", Transfer_Encoding="chunked")
        self.assert_refused(431, self.base + "rpc", Padding="x" * 33000)
        largest = request("world.hash").ljust(2**20)
        self.assertIn("result", json.loads(self.fetch(self.base + "rpc", largest).body))

    def test_work_is_bounded(self):
        error = self.reply("world.step", ticks=2**60)["error"]
        self.assertEqual(error["data"]["code"], "limit-exceeded")
        batch = json.loads(self.fetch(self.base + "rpc", f" [{DESTROY}]").body)
        self.assertEqual(batch["error"]["code"], -32600)

    def test_no_method_takes_a_path(self):
        save = self.outside / "save.json"
        for method, params in (("world.save", {"path": str(save)}),
                               ("world.load", {"path": str(save)}),
                               ("project.reload", {"paths": ["manifest.json"]})):
            self.assertEqual(self.reply(method, **params)["error"]["code"], -32601)
        self.assertFalse(save.exists())

    def test_stuck_clients_do_not_stall_the_world(self):
        self.call("entity.spawn", components={"Tag": {"text": "x" * 900000}})
        dump = request("world.dump")
        self.connect().sendall(b"GET /")
        self.post(self.connect(), "{", 100)
        deaf, gone = self.connect(), self.connect()
        for _ in range(16):  # more replies than a socket's buffers hold
            self.post(deaf, dump, len(dump))
        self.post(gone, dump, len(dump))
        gone.close()
        goal = self.call("inspector.status")["tick"] + 64
        self.eventually(lambda: self.call("inspector.status")["tick"] > goal, True)

    def test_a_port_can_be_chosen_if_it_is_free(self):
        port = self.port
        self.assertIn(str(port), self.diecast("run", f"--inspect={port}", status=1).stderr)
        self.diecast("run", "--inspect=65536", status=2)
        self.stop(self.process)
        self.inspect(option=f"--inspect={port}")
        self.assertEqual((self.port, self.fetch(self.base).status), (port, 200))
