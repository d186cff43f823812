"""Seeds a fuzz target from the repository's own files, and runs it.

With --seconds it fuzzes, and keeps its corpus and findings in BUILD/fuzz/TARGET. Without, it only
replays the seeds, which works in any build.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SAMPLE, EDITED = HERE / "sample", HERE / "edited"
FORMULAS, REWORKED = HERE / "formulas", HERE / "reworked"  # two versions of a file to add to SAMPLE
REQUESTS = (HERE / "requests.jsonl").read_bytes().splitlines(keepends=True)
# Keys and names that the code looks for, which make the dictionary.
WORD = re.compile(r'"([$a-zA-Z][-$.\w]{1,24})"')


def project_files(folder: Path) -> list[Path]:
    patterns = ("manifest.json", "schemas/*.json", "prefabs/*.json")
    return [path for pattern in patterns for path in sorted(folder.glob(pattern))]


def bundle(*versions: Path) -> bytes:
    """The input of project.c that loads each folder over the one before."""
    return b"@\n".join(
        b"".join(
            f"@{path.relative_to(folder)}\n".encode() + re.sub(rb"  +", b"", path.read_bytes())
            for path in project_files(folder)
        )
        for folder in versions
    )


def save_after(diecast: Path, requests: list[bytes], *versions: Path) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        for version in versions:
            shutil.copytree(version, folder, dirs_exist_ok=True)
        save = {"jsonrpc": "2.0", "method": "world.save", "params": {"path": "save"}}
        lines = b"".join(requests) + json.dumps(save).encode()
        subprocess.check_output([diecast, "run", "--rpc"], input=lines, cwd=folder)
        return Path(folder, "save").read_bytes()


def seeds(target: str, diecast: Path) -> Iterator[bytes]:
    if target == "reader":
        for path in project_files(ROOT) + project_files(SAMPLE):
            yield path.read_bytes()
        yield from (SAMPLE.joinpath("manifest.json").read_text().encode(f"utf-{form}")
                    for form in ("16", "8-sig"))
    elif target == "expression":
        yield from HERE.joinpath("expressions.txt").read_bytes().splitlines()
    elif target == "project":
        yield bundle(SAMPLE) + bundle(FORMULAS, REWORKED, FORMULAS)
        yield bundle(SAMPLE) + bundle(REWORKED, EDITED, FORMULAS)
        yield bundle(SAMPLE, EDITED)
        yield bundle(SAMPLE, EDITED, SAMPLE)
        yield bundle(SAMPLE, SAMPLE)
        yield bundle(ROOT)
        yield bundle(ROOT / "examples/embed/fountain", ROOT / "examples/embed/battle")
    elif target == "save":
        for count in (0, 7, len(REQUESTS)):
            yield save_after(diecast, REQUESTS[:count], SAMPLE)
            yield save_after(diecast, REQUESTS[:count], SAMPLE, EDITED)
        spawn = {"jsonrpc": "2.0", "method": "entity.spawn",
                 "params": {"prefab": "Wall", "components": {"Kit": {"max": 2}}}}
        yield save_after(diecast, [json.dumps(spawn).encode() + b"\n"], SAMPLE, FORMULAS)
        yield ROOT.joinpath("tests/save/version1/save.json").read_bytes()
    else:
        yield from REQUESTS
        yield b"".join(REQUESTS)


def dictionary(target: str) -> str:
    if target == "expression":
        found = re.findall(r"[\w.]+\(?|[&|=!<>]+", HERE.joinpath("expressions.txt").read_text())
        return "".join(f'"{token}"\n' for token in sorted(set(found)))
    sources = [*ROOT.glob("runtime/src/**/*.c"), *ROOT.glob("inspect/s*/*.c")]
    words = {word for path in sources for word in WORD.findall(path.read_text())}
    tokens = [f'\\"{word}\\"' for word in sorted(words)] + ["/*", "*/", "//", "\\\\ud83d", "../"]
    return "".join(f'"{token}"\n' for token in tokens)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("target", choices=["reader", "expression", "project", "save", "rpc"])
    parser.add_argument("--seconds", type=int)
    options = parser.parse_args()
    build = options.build.resolve()
    work = build / "fuzz" / options.target
    corpus = work / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    paths = []
    for number, seed in enumerate(seeds(options.target, build / "diecast")):
        paths.append(corpus / f"seed-{number}")
        paths[-1].write_bytes(seed)
    program = build / "tests" / f"fuzz_{options.target}"
    if not options.seconds:
        return subprocess.call([program, *paths])
    (work / "words").write_text(dictionary(options.target))
    flags = [f"-max_total_time={options.seconds}", "-timeout=25", "-max_len=16384", "-dict=words"]
    return subprocess.call(
        [program, *flags, "-mutate_depth=3", "-print_final_stats=1", corpus], cwd=work
    )


if __name__ == "__main__":
    sys.exit(main())
