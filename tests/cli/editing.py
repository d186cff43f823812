"""A project with a field of each type, for the tests of commands that write files."""

from support import ProjectTest

ORC = """// The orc.
{
\t"extends": "Unit", /* kept */
\t"components": {
\t\t"Health": { "max": 60 }, // tuned
\t},
}
"""

KIT = {"type": "object", "properties": {
    "title": {"type": "string"},
    "rare": {"type": "boolean"},
    "tone": {"enum": ["red", "blue"]},
    "id": {"type": "integer", "format": "int64"},
    "ratio": {"type": "number", "format": "double"},
    "drops": {"type": "string", "format": "prefab"},
    "aim": {"type": "string", "format": "entity"},
    "tags": {"type": "array", "items": {"type": "string"}},
    "odds": {"type": "object", "additionalProperties": {"type": "number"}},
    "box": {"type": "object", "properties": {"w": {"type": "integer", "x-was": "width"}}},
    "spare": {"type": ["object", "null"], "properties": {"n": {"type": "integer"}}},
    "rows": {"type": "array", "x-key": "id", "items": {
        "type": "object", "properties": {"id": {"type": "string"}, "n": {"type": "integer"}}}},
    "any": {}}}


class EditingTest(ProjectTest):
    """The scene has /A and /B, which are orcs, and two copies of /Elf. Each has a Hat."""

    def setUp(self):
        super().setUp()
        self.manifest(format=2)
        self.write("schemas/Kit.json", KIT)
        self.prefab("Unit", {"Health": {"max": 40}, "Position": {"x": 0.5}, "Kit": {"odds": {"gold": 1, "gem": 2}}},
                    children={"Hat": {"components": {"Health": {"max": 3}}}})
        self.prefab("Elf", {"Health": {"max": {"$mul": 2}}}, extends="Unit")
        self.write("prefabs/Orc.json", ORC)
        self.write("prefabs/Level.json", {"children": {
            "A": {"extends": "Orc"}, "B": {"extends": "Orc"}, "Elf": {"extends": "Elf", "count": 2}}})

    def files(self):
        return {path: path.read_bytes() for path in self.root.rglob("*") if path.is_file()}

    def text(self, prefab):
        return (self.root / f"prefabs/{prefab}.json").read_text("utf-8")

    def value(self, target, field):
        name, *path = target.split("/")
        found = self.json("show", name, "--json")
        for key in path:
            found = found["children"][key]
        found = found["components"]
        for key in field.split("."):
            found = found[key]
        return found

    def refuses(self, code, *words):
        """Returns what the command says, having checked that it changed nothing."""
        before = self.files()
        said = self.diecast(*words, status=1).stderr
        self.assertIn(f"[{code}]", said)
        self.assertEqual(self.files(), before)
        return said
