"""An editor's side of `diecast lsp`. In a text, ‸ marks the caret."""

import json
import queue
import re
import subprocess
import threading
from pathlib import Path
from urllib.parse import unquote, urlparse

from support import DIECAST, PATIENCE

ABLE = {"workspace": {"workspaceEdit": {"documentChanges": True, "resourceOperations": ["create", "rename"]}}}


def frame(body):
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def offset_of(text, position):
    starts = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", text))]
    start = starts[position["line"]]
    return start + len(text[start:].encode("utf-16-le")[:2 * position["character"]].decode("utf-16-le"))


def covered(text, span):
    return text[offset_of(text, span["start"]):offset_of(text, span["end"])]


def edited(text, edits):
    for edit in sorted(edits, key=lambda edit: -offset_of(text, edit["range"]["start"])):
        text = text[:offset_of(text, edit["range"]["start"])] + edit["newText"] + text[offset_of(text, edit["range"]["end"]):]
    return text


def path_of(uri):
    return Path(re.sub("^/[zZ]:", "", unquote(urlparse(uri).path)))  # Wine's drive


class Editor:
    def __init__(self, root, capabilities=ABLE, opened=None):
        self.root, self.serial, self.texts, self.published = root, 0, {}, {}
        self.process = subprocess.Popen([DIECAST, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.messages = queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()
        if capabilities is not None:
            self.ask("initialize", rootUri=opened and opened.as_uri(), capabilities=capabilities)
            self.tell("initialized")

    def _read(self):
        with self.process.stdout as stream:
            while header := stream.readline():
                stream.readline()
                self.messages.put(json.loads(stream.read(int(header.split(b":")[1]))))
        self.messages.put(None)

    def hear(self):
        message = self.messages.get(timeout=PATIENCE)
        assert message, "the server has ended"
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published[message["params"]["uri"]] = message["params"]["diagnostics"]
        return message

    def reply(self):
        while "method" in (message := self.hear()):
            pass
        return message

    def send(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def tell(self, method, head=None, **params):
        self.send(frame(json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **(head or {})}).encode()))

    def attempt(self, method, **params):
        self.serial += 1
        self.tell(method, {"id": self.serial}, **params)
        reply = self.reply()
        assert reply["id"] == self.serial, reply
        return reply

    def ask(self, method, **params):
        reply = self.attempt(method, **params)
        assert "error" not in reply, reply
        return reply["result"]

    def uri(self, file):
        return (self.root.parent / file[3:] if file.startswith("../") else self.root / file).as_uri()

    def document(self, file):
        return {"textDocument": {"uri": self.uri(file)}}

    def type(self, file, marked):
        """Replaces the unsaved text, and returns the caret as a request's parameters."""
        text, lines = marked.replace("‸", ""), re.split(r"\r\n|\r|\n", marked.split("‸")[0])
        self.serial += 1
        document = {"uri": self.uri(file), "version": self.serial}
        if file in self.texts:
            self.tell("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])
        else:
            self.tell("textDocument/didOpen", textDocument={**document, "languageId": "json", "text": text})
        self.texts[file] = text
        character = len(lines[-1].encode("utf-16-le", "surrogatepass")) // 2
        return {**self.document(file), "position": {"line": len(lines) - 1, "character": character}}

    def problems(self, file):
        """Those of the text as it is now, since a request brings every project up to date."""
        self.ask("workspace/symbol", query="~")
        return self.published.get(self.uri(file), [])

    def codes(self, file):
        return [problem["code"] for problem in self.problems(file)]

    def await_codes(self, file, codes):
        """For what the server has to notice by itself."""
        while [problem["code"] for problem in self.published.get(self.uri(file), [])] != codes:
            self.hear()

    def close(self):
        """Returns the exit status, which a sanitizer's finding changes."""
        if self.process.poll() is None:
            self.ask("shutdown")
            self.tell("exit")
        self.process.stdin.close()
        return self.process.wait(timeout=PATIENCE)
