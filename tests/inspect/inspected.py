"""A test case that runs its project with the inspector, and calls it over HTTP."""

import http.client
import json
import time
from urllib.parse import urlsplit

from support import PATIENCE, SOURCE, ProjectTest, request

NUMBER = {"type": "number"}
STRING = {"type": "string"}


def struct(**fields):
    return {"type": "object", "properties": fields}


class InspectedTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.write("schemas/Keyboard.json", struct(down={"type": "array", "items": STRING}))
        self.write("schemas/Shape.json", struct(
            radius=NUMBER, points={"type": "array", "items": struct(x=NUMBER, y=NUMBER)},
            color=STRING, filled={"type": "boolean"}))
        self.write("schemas/Tag.json", struct(
            serial={"type": "integer", "format": "uint64"}, text=STRING,
            mood={"enum": ["calm", "angry"]}, size=struct(w=NUMBER),
            loot={"type": "object", "additionalProperties": NUMBER}))

    def add_horde(self):
        """Adds a Spawner, and a prefab that no world has room for."""
        self.write("schemas/Spawner.json", (SOURCE / "schemas/Spawner.json").read_text())
        self.prefab("Horde", {}, children={"Rat": {"count": 2**24 - 1}})

    def inspect(self, *words, option="--inspect"):
        """Starts the command. It must end cleanly, which under a sanitizer means without a leak."""
        self.process = self.start("run", option, *words)
        lines = self.process.log if "--rpc" in words else self.process.out
        self.address = lines.until("http://")[-1].split()[-1]
        self.port, self.base = urlsplit(self.address).port, urlsplit(self.address).path
        self.addCleanup(self.stop, self.process)

    def stop(self, process):
        process.terminate()
        self.assertEqual(process.wait(PATIENCE), 0)

    def fetch(self, path, body=None, method=None, **headers):
        headers = {"Content-Type": "application/json",
                   **{name.replace("_", "-"): value for name, value in headers.items()}}
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        try:
            connection.request(method or ("GET" if body is None else "POST"), path, body, headers)
            response = connection.getresponse()
            response.body = response.read()
            return response
        finally:
            connection.close()

    def reply(self, method, **params):
        return json.loads(self.fetch(self.base + "rpc", request(method, **params)).body)

    def call(self, method, **params):
        reply = self.reply(method, **params)
        self.assertIn("result", reply)
        return reply["result"]

    def live(self, entity, component):
        return self.call("entity.get", entity=entity)["components"][component]

    def eventually(self, read, expected):
        deadline = time.monotonic() + PATIENCE
        while (found := read()) != expected and time.monotonic() < deadline:
            time.sleep(0.03)
        self.assertEqual(found, expected)
