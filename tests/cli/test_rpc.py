"""JSON-RPC on the standard streams."""

import json

from support import PATIENCE, ProjectTest, request


class Rpc(ProjectTest):
    def replies(self, *lines):
        output = self.diecast("run", "--rpc", input="\n".join(lines)).stdout
        return [json.loads(line) for line in output.splitlines()]

    def results(self, *lines):
        return [reply["result"] for reply in self.replies(*lines)]

    def test_entities_are_edited(self):
        axe = {"entity": "/Hero/Axe"}
        *_, enemies, entity, _, dump = self.results(
            request("entity.spawn", prefab="Orc", parent="/", name="Axe",
                    components={"Health": {"max": 7}}),
            request("entity.reparent", entity="/Axe", parent="/Hero"),
            request("entity.set", **axe, component="Position", value={"x": {"$add": 10}}),
            request("world.step", ticks=2),
            request("entity.remove", **axe, component="Velocity"),
            request("entity.enable", **axe, component="Enemy", enabled=False),
            request("world.query", disabled=["Enemy"]),
            request("entity.get", **axe),
            request("entity.destroy", entity="/Hero"),
            request("world.dump"))
        self.assertEqual(enemies, [entity["id"]])
        self.assertEqual(entity["components"], {"Enemy": {}, "Health": {"max": 7, "current": 7},
                                                "Position": {"x": 12, "y": 0, "z": 0}})
        self.assertEqual((dump["tick"], len(dump["entities"])), (2, 3))

    def test_refusals_have_a_code_and_change_nothing(self):
        calls = [("unknown-entity", request("entity.get", entity='/No"pe\n')),
                 ("unknown-prefab", request("prefab.show", name="Ork")),
                 ("unknown-component", request("world.query", none=["Nope"])),
                 ("unknown-component", request("entity.enable", entity="/Hero", component="Enemy",
                                               enabled=True)),
                 ("cycle", request("entity.reparent", entity="/Hero", parent="/Hero")),
                 ("invalid-value", request("entity.reparent", entity="/", parent=None)),
                 ("invalid-save", request("world.load", path="missing")),
                 ("invalid-save", request("world.save", path="no/such"))]
        first, *replies, last = self.replies(request("world.hash"), *(line for _, line in calls),
                                             request("world.hash"))
        self.assertEqual([(reply["error"]["code"], reply["error"]["data"]["code"])
                          for reply in replies], [(-32000, code) for code, _ in calls])
        self.assertEqual(first, last)

    def test_bad_lines_get_the_protocols_errors(self):
        lines = [(-32700, "{"), (-32700, "[1,]"), (-32700, "{} // why"), (-32700, "\0"),
                 (-32600, "[]"), (-32600, "7"), (-32600, '{"id": 1, "method": "world.hash"}'),
                 (-32600, request("world.hash", id=[1])), (-32601, request("world.hsah")),
                 (-32602, request("world.step", ticks=-1)), (-32602, request("world.step", tick=1)),
                 (-32602, request("world.step", ticks=1.5)), (-32602, request("entity.get")),
                 (-32602, request("entity.get", entity=None)),
                 (-32602, request("world.query", all=["Enemy", 1])),
                 (-32602, request("entity.reparent", entity="/Hero")),
                 (-32602, '{"jsonrpc": "2.0", "id": 1, "method": "world.step", "params": [1]}')]
        replies = self.replies(*(line for _, line in lines))
        self.assertEqual([reply["error"]["code"] for reply in replies], [code for code, _ in lines])

    def test_ids_come_back_exactly(self):
        for id in ("null", '"é\\""', "-0", "1.50", "1e400", "123456789012345678901234567890"):
            line = '{"jsonrpc": "2.0", "é": 0, "id": %s, "method": "world.step"}' % id
            self.assertIn(f'"id":{id},"result"', self.diecast("run", "--rpc", input=line).stdout)

    def test_batches_and_notifications(self):
        tick = '{"jsonrpc": "2.0", "method": "world.step"}'
        batch, last = self.replies(tick, "", " \r", '{"jsonrpc": "2.0", "method": "nope"}',
                                   f"[{tick}]", f'[{tick}, {request("world.step", id="a")}, 5]',
                                   request("world.step", ticks=0) + "\r")
        self.assertEqual((batch[0]["id"], batch[1]["error"]["code"], len(batch)), ("a", -32600, 2))
        self.assertEqual(last["result"], {"tick": 4})

    def test_a_huge_line_is_refused_and_the_next_is_served(self):
        refusal, reply = self.replies(request("entity.get", entity="x" * (64 << 20)),
                                      request("world.step"))
        self.assertEqual((refusal["error"]["code"], reply["result"]), (-32600, {"tick": 1}))

    def test_input_may_be_a_file_or_nothing(self):
        self.write("requests", (request("world.step") + "\n") * 3000)
        with open(self.root / "requests", encoding="utf-8") as file:
            self.assertIn('{"tick":3000}', self.diecast("run", "--rpc", stdin=file).stdout)
        self.assertEqual(self.diecast("run", "--rpc").stdout, "")

    def test_input_may_be_a_terminal(self):
        typed = request("world.step").encode() + b"\n\x04"
        self.assertIn('{"tick":1}', self.on_terminal("run", "--rpc", typed=typed))

    def test_a_signal_ends_a_long_step(self):
        run = self.start("run", "--rpc")
        print(request("world.hash"), request("world.step", ticks=10**18), sep="\n", file=run.stdin)
        run.out.next()
        run.terminate()
        self.assertEqual(run.wait(PATIENCE), 0)

    def test_a_report_says_who_took_and_kept_each_value(self):
        run = self.start("run", "--rpc")

        def call(method, **params):
            print(request(method, **params), file=run.stdin)
            return json.loads(run.out.next())["result"]

        call("entity.set", entity="/Orc[0]", component="Health", value={"current": 1})
        self.prefab("Unit", {"Position": {}, "Health": {"max": 50}}, abstract=True)
        before = call("world.hash")
        self.assertEqual(call("project.reload", paths=[])["changed"], 0)
        self.assertEqual(call("project.reload", dry_run=True)["changed"], 3)
        self.assertEqual(call("world.hash"), before)
        report = call("project.reload", paths=["prefabs/Unit.json"])
        self.assertEqual((report["ok"], report["files"]), (True, ["prefabs/Unit.json"]))
        self.assertIn({"prefab": "Orc", "field": "Health.current", "before": 80, "after": 100,
                       "taken": 1, "kept": {"given": 0, "modified": 1, "never": 0}},
                      report["changes"])
        self.manifest(seed=7)
        self.assertEqual(call("project.reload")["settings"], [{"name": "seed", "before": 0, "after": 7}])
        call("world.save", path="../save")
        self.write("prefabs/Unit.json", "{")
        self.assertFalse(call("world.load", path="../save")["ok"])

    def test_a_broken_project_is_announced_and_waits(self):
        self.write("prefabs/Bad.json", "{")
        run = self.start("run", "--rpc", "--watch")
        notice = json.loads(run.out.next())
        self.assertEqual((notice["method"], notice["params"]["ok"]), ("project.reloaded", False))
        print(request("world.dump"), file=run.stdin)
        self.assertIn('"no-project"', run.out.until('"id"')[-1])
        self.write("prefabs/Bad.json", "{}")
        print(request("world.step"), file=run.stdin)
        *notices, reply = map(json.loads, run.out.until('"id"'))
        self.assertEqual((notices[-1]["params"]["ok"], reply["result"]), (True, {"tick": 1}))
        run.stdin.close()
        self.assertEqual(run.wait(PATIENCE), 0)
