"""Today's headers declare all that the released ones did, with the same types, layouts and values.

The compiler is the judge: the released declarations become assertions about today's.
"""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

RELEASED = Path(__file__).resolve().parent / "1.0.0/include"
CURRENT = Path(__file__).resolve().parents[2] / "runtime/include"

# Beside the descriptors, base.h lets these grow at their end.
MADE_BY_THE_LIBRARY = {"dc_call", "dc_batch", "dc_view", "dc_event", "dc_diagnostic", "dc_change",
                       "dc_summary", "dc_system_info"}


def declarations(folder):
    text = "".join(file.read_text("utf-8") for file in sorted(folder.glob("diecast/*.h")))
    return re.sub(r"/\*.*?\*/", "", text, flags=re.S)


def structs(text):
    return dict(re.findall(r"typedef struct (\w+) \{(.*?)\} \1;", text, re.S))


def members(body):
    return [re.search(r"(\w+)(\)\(|\[|$)", member)[1] for member in body.split(";")[:-1]]


def claim(condition):
    return f'_Static_assert({condition}, "{condition}");'


def struct_claims(name, body, current_body):
    old = f"struct old_{name}"
    yield f"{old} {{{body}}};"
    for member in members(body):
        yield claim(f"offsetof({name}, {member}) == offsetof({old}, {member})")
        yield claim(f"_Generic(&(({name} *)0)->{member}, "
                    f"__typeof__(&(({old} *)0)->{member}): 1, default: 0)")
    for member in set(members(current_body)) - set(members(body)):
        if name.endswith("_desc"):
            # In the old padding, `size` would not show whether the caller knows of the member.
            yield claim(f"offsetof({name}, {member}) >= sizeof({old})")
        elif name in MADE_BY_THE_LIBRARY:
            yield claim(f"offsetof({name}, {member}) > offsetof({old}, {members(body)[-1]})")
        else:
            yield f"#error {name} has gained {member}"


def claims(released, current):
    yield "#include <diecast/diecast.h>"
    for name, body in structs(released).items():
        yield from struct_claims(name, body, structs(current).get(name, ""))
    for body in re.findall(r"typedef enum \w+ \{(.*?)\}", released, re.S):
        yield f"enum {{{body.replace('DC_', 'OLD_DC_')}}};"
        for name in re.findall(r"DC_\w+", body):
            yield claim(f"(int){name} == (int)OLD_{name}")
    for name, value in re.findall(r"#define (DC_(?!VERSION|PLUGIN_ABI)\w+) (\d+)", released):
        yield claim(f"{name} == {value}")
    # Taking its address needs a function to be declared, and declaring it again needs the same type.
    for function, name in re.findall(r"^DC_API ([^(]*?(\w+)\([^;]*;)", released, re.M):
        yield claim(f"sizeof &{name}")
        yield function
    yield from re.findall(r"^typedef \w+ \w+_fn\([^;]*;", released, re.M)


def compile_claims(folder):
    source = "\n".join(claims(declarations(RELEASED), declarations(folder))) + "\n"
    return subprocess.run([os.environ["CC"], "-std=c11", "-fsyntax-only", f"-I{folder}", "-xc", "-"],
                          input=source, capture_output=True, encoding="utf-8", check=False)


class Headers(unittest.TestCase):
    def test_nothing_released_has_changed(self):
        done = compile_claims(CURRENT)
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_every_released_header_is_still_there(self):
        for header in RELEASED.glob("diecast/*.h"):
            self.assertTrue((CURRENT / "diecast" / header.name).is_file(), header.name)

    def allows(self, header, old, new):
        with tempfile.TemporaryDirectory(prefix="diecast-compat-") as folder:
            shutil.copytree(RELEASED, folder, dirs_exist_ok=True)
            file = Path(folder, "diecast", header)
            self.assertIn(old, file.read_text("utf-8"))
            file.write_text(file.read_text("utf-8").replace(old, new, 1), "utf-8")
            return compile_claims(Path(folder)).returncode == 0

    def test_growth_at_the_end_is_allowed(self):
        for edit in (("world.h", "} dc_world_desc;", "int more; } dc_world_desc;"),
                     ("report.h", "} dc_change;", "bool more; } dc_change;"),
                     ("base.h", "} dc_status;", ", DC_MORE } dc_status;")):
            with self.subTest(edit):
                self.assertTrue(self.allows(*edit))

    def test_each_kind_of_break_is_caught(self):
        for edit in (("base.h", "DC_CYCLE,", "DC_MORE, DC_CYCLE,"),
                     ("world.h", "} dc_limits;", "uint32_t more; } dc_limits;"),
                     ("world.h", "bool no_plugins;", "bool no_plugins; bool more;"),
                     ("observer.h", "} dc_observer_desc;", "bool more; } dc_observer_desc;"),
                     ("system.h", "float dt;", "int32_t dt;"),
                     ("system.h", "bool writes;", "bool writes; bool more;"),
                     ("system.h", "DC_MAX_NEEDS 32", "DC_MAX_NEEDS 64"),
                     ("report.h", "uint32_t errors;", "uint32_t more; uint32_t errors;"),
                     ("query.h", "dc_view_fn(dc_view *view,", "dc_view_fn(int view,"),
                     ("entity.h", "size_t dc_entity_count", "int dc_entity_count"),
                     ("entity.h", "dc_entity_count", "dc_entity_total")):
            with self.subTest(edit):
                self.assertFalse(self.allows(*edit))
