"""`diecast export header`, judged by a C and a C++ compiler, and its CMake function."""

import os
import unittest

from project import DIECAST, NUMBER, ROOT, ProjectTest, array_of, list_of, map_of, struct

COMPILERS = ([os.environ["CC"], "-std=c11"], [os.environ["CC"], "-std=gnu11"],
             ["c++", "-std=c++11", "-x", "c++"], ["c++", "-std=gnu++20", "-x", "c++"])
STRICT = ("-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only")
AWKWARD = ["int", "int_", "class", "bool", "NULL", "errno", "linux", "main", "std", "time", "2d",
           "_2d", "a b", "a-b", "a_b", "a_b_2", "__x", "_X", "-", "体力", "uint8_t", "INT8_MAX",
           "dc_string", "dc_world", "DC_OK", "DC_CHECK_LAYOUT", "offsetof", "A", "A_LAYOUT",
           "A_NAME", "A_int", "A_A", 'q"\\', "%s??=", "*", "\u202ex"]


class Header(ProjectTest):
    def compile(self, *lines: str, options: tuple[str, ...] = ()) -> None:
        self.write("components.h", self.succeed(DIECAST, "export", "header", *options))
        self.write("use.c", "\n".join([*lines, "int main(void) { return 0; }\n"]))
        for compiler in COMPILERS:
            self.succeed(*compiler, *STRICT, f"-I{ROOT}/runtime/include", "use.c")

    def test_any_names_compile_alone_and_beside_the_api(self) -> None:
        fields: dict[str, object] = {name: NUMBER for name in [*AWKWARD, "", "*/", "\n"]}
        fields["int"] = fields["A"] = {"enum": [*AWKWARD, ""], "description": "*/ /* ??/\n\\"}
        for index, name in enumerate(AWKWARD):
            self.write(f"schemas/{index}.json", {"x-name": name, **struct(fields)})
        ours, api = '#include "components.h"', "#include <diecast/diecast.h>"
        libc = [f"#include <{name}.h>" for name in ("errno", "math", "stdio", "stdlib", "time")]
        self.compile(ours, ours)
        self.compile(ours, api)
        self.compile(api, *libc, ours)

    def test_a_prefix_or_a_namespace_keeps_clear_of_an_engine(self) -> None:
        self.write("schemas/Sprite.json", struct({"side": {"enum": ["left"]}}))
        engine, api = "typedef int Sprite;", "#include <diecast/diecast.h>"
        self.compile(engine, api, '#include "components.h"', "GameSprite s = {GameSprite_side_left};",
                     "dc_status f(dc_world *w) { return DC_REQUIRE_GAME_COMPONENTS(w); }",
                     options=("--prefix", "Game"))
        self.assertIn('#define GameSprite_NAME "Sprite"', (self.folder / "components.h").read_text())
        self.compile('#include "components.h"', "#ifdef __cplusplus", engine, "game::Sprite s;",
                     "#else", "Sprite s;", "#endif", options=("--namespace", "game"))
        for bad in (("--prefix", "2"), ("--prefix", "dc_"), ("--namespace", "a {"), ("--namespace", "int")):
            result = self.attempt(DIECAST, "export", "header", *bad)
            self.assertEqual((result.returncode, result.stdout), (2, ""))
            self.assertIn(bad[0], result.stderr)

    def test_requiring_no_structs_compiles(self) -> None:
        self.write("schemas/Tag.json", {"type": "object"})
        self.compile("#include <diecast/diecast.h>", '#include "components.h"',
                     "dc_status f(dc_world *w) { return DC_REQUIRE_COMPONENTS(w); }")

    def test_optionals_and_unions_have_their_c_types(self) -> None:
        def union(**alternatives: dict[str, object]) -> dict[str, object]:
            return {"oneOf": [struct({"is": {"const": name}, **fields})
                              for name, fields in alternatives.items()]}

        text = {"type": "string"}
        effect = union(burn={"heat": NUMBER}, say={"unused": text}, tag={"all": list_of(text)}, int={})
        self.write("manifest.json", {"format": 2})
        self.write("schemas/Hit.json", struct({
            "effect": effect, "more": list_of({**effect, "nullable": True}), "bare": union(a={}, b={}),
            "limit": {"type": ["integer", "null"]}, "flag": {**struct({}), "nullable": True}}))
        self.compile(
            '#include "components.h"', "extern Hit hit;", "#include <assert.h>",
            'static_assert(sizeof(Hit_bare) == 4 && sizeof(Hit_effect_burn) == 4, "no padding");',
            "bool *present = &hit.limit.present;", "int32_t *limit = &hit.limit.value;",
            "Hit_effect_tag *tag = &hit.effect.tag;", "Hit_effect_tag burn = Hit_effect_tag_burn;",
            "float *heat = &hit.effect.as.burn.heat;", "dc_string *said = &hit.effect.as.say.unused;")

    def test_each_stored_type_has_its_c_type(self) -> None:
        drop = struct({"rarity": {"enum": ["common", "rare"]}})
        self.write("schemas/Tag.json", {"type": "object"})
        self.write("schemas/Chest.json", struct({
            "max-hp": {"type": "boolean"},
            "max_hp": {"type": "integer", "format": "uint64"},
            "nothing": struct({}),
            "none": array_of(NUMBER, 0),
            "grid": array_of(array_of({"type": "integer", "format": "int8"}, 3), 2),
            "owner": {"type": "string", "format": "entity"},
            "kind": {"type": "string", "format": "prefab"},
            "drops": list_of(array_of(drop, 2)),
            "slots": map_of(drop),
            "extra": {},
        }))
        self.compile(
            "#include <assert.h>", "#include <diecast/diecast.h>", '#include "components.h"',
            "extern Chest chest;",
            "uint64_t *hp = &chest.max_hp;",
            "bool *flag = &chest.max_hp_2;",
            "int8_t (*grid)[2][3] = &chest.grid;",
            "dc_entity *owner = &chest.owner;",
            "dc_prefab *kind = &chest.kind;",
            "dc_list *drops = &chest.drops;",
            "dc_map *slots = &chest.slots;",
            "dc_string *extra = &chest.extra;",
            "Chest_slots slot = {Chest_slots_rarity_common};",
            'static_assert(Chest_drops_rarity_rare == 1, "");',
            'static_assert(Chest_LAYOUT != Tag_LAYOUT && Tag_LAYOUT != 0, "");')

    def test_a_compiler_that_packs_structs_is_refused(self) -> None:
        self.write("schemas/A.json", struct({"flag": {"type": "boolean"}, "size": NUMBER}))
        self.compile('#include "components.h"')
        self.assertNotEqual(self.attempt(*COMPILERS[0], *STRICT, "-fpack-struct", "use.c").returncode, 0)

    def test_cmake_writes_the_header_again_when_its_text_would_change(self) -> None:
        self.write("game/manifest.json", {"plugins": ["build/libgame"], "systems": ["unbuilt"]})
        self.write("game/schemas/A.json", struct({"x": NUMBER}))
        self.write("game.c", '#include "components.h"\nA a = {.x = 1};\n')
        self.write("CMakeLists.txt", f"""
            cmake_minimum_required(VERSION 3.21)
            project(game C)
            add_executable(diecast::cli IMPORTED)
            set_target_properties(diecast::cli PROPERTIES IMPORTED_LOCATION "{DIECAST}")
            include("{ROOT}/cmake/DiecastHeader.cmake")
            add_library(game MODULE game.c)
            diecast_generate_header(game PROJECT game OUTPUT generated/components.h)
        """)
        build = (os.environ["CMAKE"], "--build", "build")
        header = self.folder / "build/generated/components.h"
        self.succeed(os.environ["CMAKE"], "-B", "build")
        self.succeed(*build)
        written = header.stat().st_mtime_ns
        self.write("game/prefabs/Orc.json", {})
        self.succeed(*build)
        self.assertEqual(header.stat().st_mtime_ns, written)
        self.write("game/schemas/new/B.json", {"type": "object"})
        self.succeed(*build)
        self.write("game/schemas/A.json", "{")
        self.assertNotEqual(self.attempt(*build).returncode, 0)
        self.assertIn("B_LAYOUT", header.read_text("utf-8"))


if __name__ == "__main__":
    unittest.main()
