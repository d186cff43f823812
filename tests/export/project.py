"""A project in a temporary folder, for the tests of `diecast export`."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DIECAST = os.environ["DIECAST"]
NUMBER: dict[str, object] = {"type": "number"}


def struct(fields: dict[str, object]) -> dict[str, object]:
    return {"type": "object", "properties": fields}


def list_of(item: object) -> dict[str, object]:
    return {"type": "array", "items": item}


def array_of(item: object, count: int) -> dict[str, object]:
    return {**list_of(item), "minItems": count, "maxItems": count}


def map_of(value: object) -> dict[str, object]:
    return {"type": "object", "additionalProperties": value}


class ProjectTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="diecast export ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, path: str, content: object) -> None:
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")

    def attempt(self, *command: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(command, cwd=self.folder, capture_output=True, encoding="utf-8")

    def succeed(self, *command: str) -> str:
        result = self.attempt(*command)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout
