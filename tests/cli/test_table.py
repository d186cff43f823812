"""`diecast table`, out and back."""

import csv
import io

from editing import ORC, EditingTest


class Table(EditingTest):
    def export(self, *fields):
        text = self.diecast("table", *(fields or ("Health.max", "Position.x", "Kit")), "--format", "csv").stdout
        return {row["prefab"]: row for row in csv.DictReader(io.StringIO(text.lstrip("\ufeff")))}

    def sheet(self, content, columns=None, before="", encoding="utf-8", **dialect):
        if not isinstance(content, str):
            text = io.StringIO()
            writer = csv.DictWriter(text, columns or list(content["Orc"]), extrasaction="ignore", **dialect)
            writer.writeheader()
            writer.writerows(content.values())
            content = text.getvalue()
        (self.outside / "sheet.csv").write_bytes((before + content).encode(encoding))
        return "table", "--apply", self.outside / "sheet.csv"

    def assert_no_change(self, *words):
        before = self.files()
        self.assertIn("Nothing to change", self.diecast(*words).stdout)
        self.assertEqual(self.files(), before)

    def test_rows_columns_and_formats(self):
        self.prefab("Base", {"Health": {}}, abstract=True)
        self.prefab("Rock", {"Position": {"x": -1}})
        self.assertEqual(self.json("table", "Health.max", "Position.x", "--sort", "Health.max", "--format", "json"), [
            {"prefab": "Unit", "Health.max": 40, "Position.x": 0.5}, {"prefab": "Orc", "Health.max": 60, "Position.x": 0.5},
            {"prefab": "Elf", "Health.max": 80, "Position.x": 0.5}, {"prefab": "Rock", "Position.x": -1}])
        self.assertEqual(list(self.export("Position", "--extends", "Unit")), ["Elf", "Orc", "Unit"])
        self.assertEqual(list(self.export("Position.y", "Position", "Kit.box")["Orc"]),
                         ["prefab", "Position.y", "Position.x", "Position.z", "Kit.box.w", "as exported"])
        self.diecast("set", "Orc", "Kit.title", "a|*b*")
        words = ("table", "Health.max", "Kit.title", "--extends", "Orc", "--project", self.root)
        self.assertEqual(self.diecast(*words, cwd=self.outside).stdout, "prefab  Health.max  Kit.title\nOrc             60  a|*b*\n")
        self.assertEqual(self.diecast(*words, "--format", "markdown").stdout,
                         "| prefab | Health.max | Kit.title |\n|---|--:|---|\n| Orc | 60 | `a\\u007c*b*` |\n")
        self.refuses("unknown-field", "table", "Health.mxa")
        self.refuses("unknown-prefab", "table", "Health", "--extends", "Unti")
        self.diecast("table", status=2)

    def test_only_edited_cells_are_written(self):
        rows = self.export()
        self.assert_no_change(*self.sheet(rows))
        rows["Unit"]["Health.max"] = "50"
        rows["Elf"]["Position.x"] = ""
        self.diecast("set", "Orc", "Health.max", 61)
        self.assertIn("Would change", self.diecast(*self.sheet(rows), "--dry-run").stdout)
        self.diecast(*self.sheet(rows))
        self.assertEqual([self.value(name, "Health.max") for name in ("Unit", "Elf", "Orc")], [50, 100, 61])
        self.assert_no_change(*self.sheet(rows))
        rows["Orc"]["Health.max"] = "61"
        self.assert_no_change(*self.sheet(rows))
        rows["Orc"]["Health.max"] = "62"
        self.assertIn("row 3, column B (Health.max)", self.refuses("edit-conflict", *self.sheet(rows)))

    def test_an_old_sheet_may_have_prefabs_that_are_gone(self):
        self.prefab("Rock", {"Position": {}})
        rows = self.export()
        (self.root / "prefabs/Rock.json").unlink()
        self.assert_no_change(*self.sheet(rows))
        rows["Rock"]["Position.x"] = "1"
        self.refuses("unknown-prefab", *self.sheet(rows))

    def test_without_the_export_cells_are_compared_with_today(self):
        self.diecast(*self.sheet("prefab,Health.max,notes\nElf,80,fine\nOrc,75\nOrc/Hat,3\n"))
        self.assertEqual(self.text("Orc"), ORC.replace("60", "75"))
        self.assertIn("$mul", self.text("Elf"))

    def test_a_repeated_header_is_skipped_but_not_a_cell_that_reads_like_its_title(self):
        self.diecast(*self.sheet("prefab,Kit.title\nElf,a\nprefab,Kit.title\nOrc,Kit.title\n"))
        self.assertEqual([self.value(name, "Kit.title") for name in ("Elf", "Orc")], ["a", "Kit.title"])

    def test_operators(self):
        rows = self.export()
        rows["Orc"]["Health.max"] = '{"$add": 5}'
        rows["Elf"]["Health.max"] = "7"
        self.assertRegex(self.diecast(*self.sheet(rows)).stdout, r"Note: in Elf, Health.max was the operator .*\$mul")
        self.assertEqual([self.value(name, "Health.max") for name in ("Orc", "Elf")], [45, 7])
        self.assert_no_change(*self.sheet(rows))

    def test_cells_of_every_type(self):
        rows = self.export()
        typed = {"rare": ("TRUE", True), "tone": (" blue", "blue"), "drops": ("Elf", "Elf"), "tags": ('["a"]', ["a"]),
                 "odds": ('{"gem": 5, "$x": 1}', {"gem": 5, "$x": 1}), "box.w": ("1,000", 1000), "any": ('"a"', "a"),
                 "spare": ('{"n": 1}', {"n": 1}), "id": ("9,007,199,254,740,993", 2**53 + 1), "title": (" a\nb", " a\nb")}
        rows["Orc"].update({f"Kit.{field}": cell for field, (cell, _) in typed.items()})
        self.diecast(*self.sheet(rows))
        for field, (_, value) in typed.items():
            self.assertEqual(self.value("Orc", f"Kit.{field}"), value)
        self.assert_no_change(*self.sheet(rows))

    def test_sheets_as_programs_save_them(self):
        rows = dict(reversed(self.export().items()))
        columns = list(reversed(rows["Orc"]))
        for number, options in (
                ("2,25", {"delimiter": ";", "before": "\ufeffMy prefab, v1.2;;\r\n;;\r\n\r\n"}),
                ("2.25", {"delimiter": ";", "before": "sep=;\n", "quoting": csv.QUOTE_ALL}),
                ("2,25", {"delimiter": "\t", "encoding": "utf-16", "columns": columns}),
                (" +2.250E0 ", {"lineterminator": "\r", "columns": columns})):
            self.write("prefabs/Orc.json", ORC)
            rows["Orc"]["Position.x"] = number
            self.assertIn("Changed 1 file", self.diecast(*self.sheet(rows, **options)).stdout)
            self.assertEqual(self.value("Orc", "Position.x"), 2.25)

    def test_a_sheet_as_people_type_it(self):
        self.diecast(*self.sheet('Prefab, HEALTH.MAX, kit.Box.W, kit.tone, Kit.title\nOrc, 7, 8, Blue, "a, b"\nElf, , , , c\n'))
        self.assertEqual([self.value("Orc", field) for field in ("Health.max", "Kit.box.w", "Kit.tone", "Kit.title")],
                         [7, 8, "blue", "a, b"])
        self.assertEqual(self.value("Elf", "Kit.title"), "c")
        self.write("schemas/Twin.json", {"properties": {"ab": {"type": "integer"}, "aB": {"type": "integer"}}})
        self.refuses("unknown-field", *self.sheet("prefab,Twin.AB\nOrc,1\n"))

    def test_a_cell_that_a_spreadsheet_would_cut_is_noted(self):
        self.assertEqual(self.diecast("table", "Kit", "--format", "csv").stderr, "")
        self.prefab("Book", {"Kit": {"title": "x" * 32767}})
        self.assertIn('"Book"', self.diecast("table", "Kit", "--format", "csv").stderr)

    def test_a_mark_that_may_mean_thousands_is_not_guessed(self):
        for text in ("prefab;Position.x\nOrc;1.250", 'prefab,Position.x\nOrc,"1,250"'):
            self.assertIn("thousands", self.refuses("type-mismatch", *self.sheet(text)))
        for text, value in (("prefab;Position.x\nOrc;1,250", 1.25), ("prefab,Position.x\nOrc,1.125", 1.125),
                            ("prefab;Position.x\nOrc;1.250,5", 1250.5), ("prefab;Position.x\nOrc;1.375\nUnit;0.5", 1.375)):
            self.diecast(*self.sheet(text))
            self.assertEqual(self.value("Orc", "Position.x"), value)

    def test_no_exported_number_looks_like_thousands(self):
        for value, cell in ((1.125, "1.1250"), (-0.125, "-0.1250"), (1.25, "1.25"), (1.0625, "1.0625")):
            self.diecast("set", "Orc", "Position.x", value)
            rows = self.export()
            self.assertEqual(rows["Orc"]["Position.x"], cell)
            self.assert_no_change(*self.sheet(rows, delimiter=";"))

    def test_digits_that_a_spreadsheet_drops_are_no_edit(self):
        self.diecast("set", "Orc", "Kit.id", 1234567890123456789)
        self.diecast("set", "Orc", "Kit.ratio", 1 / 3)
        rows = self.export()
        for whole, fraction in (("1234567890123460000", "0.333333333333333"), ("1.23457E+18", "0.333333333")):
            rows["Orc"].update({"Kit.id": whole, "Kit.ratio": fraction})
            self.assert_no_change(*self.sheet(rows))
        rows["Orc"].update({"Kit.id": "1234567890123456788", "Kit.ratio": "0.333"})
        self.diecast(*self.sheet(rows))
        self.assertEqual([self.value("Orc", field) for field in ("Kit.id", "Kit.ratio")], [1234567890123456788, 0.333])

    def test_text_stays_text(self):
        texts = ["=1+1", "+a", "-a", "@a", "\t=a", " =a", "'a", "'=a", "007", "1/2", "Jan 5", "TRUE", "null", '{"$add": 1}']
        self.write("prefabs/all.json", [{"name": f"={i}", "components": {"Kit": {"title": text}}} for i, text in enumerate(texts)])
        rows = self.export("Kit.title")
        self.assertEqual([rows[f"'={i}"]["Kit.title"] for i in range(len(texts))], ["'" + text for text in texts])
        self.assert_no_change(*self.sheet(rows))
        bare = {name: {key: cell.removeprefix("'") for key, cell in row.items()} for name, row in rows.items()}
        self.assert_no_change(*self.sheet(bare))
        for i, text in enumerate(reversed(texts)):
            rows[f"'={i}"]["Kit.title"] = "'" + text
        self.diecast(*self.sheet(rows))
        titles = {row["prefab"]: row["Kit.title"] for row in self.json("table", "Kit.title", "--format", "json")}
        self.assertEqual([titles[f"={i}"] for i in range(len(texts))], texts[::-1])

    def test_errors_give_the_row_and_the_column(self):
        self.write("prefabs/all.json", [{"name": f"P{i}", "components": {"Health": {}}} for i in range(150)])
        for code, place, text in (
                ("invalid-value", "row 5, column C", "Title\r\n\r\nprefab,Kit.id,Health.max\r\nElf,1,5\r\nOrc,1,0\r\n"),
                ("invalid-value", "row 2, column C", "prefab,Kit.id,Kit.tone\nElf,1,green\n"),
                ("invalid-value", "row 3, column C", "prefab,Kit.id,Health.max\nOrc,1\nUnit,1,2000000000\n"),
                ("invalid-value", "has 150 errors", "prefab,Health.max\n" + "".join(f"P{i},0\n" for i in range(150))),
                ("type-mismatch", "row 2, column B", "prefab,Health.max\nOrc,lots\n"),
                ("type-mismatch", "row 2, column B", "prefab,Health.max\nOrc,2.5\n"),
                ("unknown-prefab", "row 2, column A", "prefab,Health.max\nOrk,1\n"),
                ("unknown-field", "row 1, column B", "prefab,Health.mxa\nOrc,1\n"),
                ("duplicate-key", "row 1, column C", "prefab,Health.max,Health.max\nOrc,1,2\n"),
                ("duplicate-name", "row 3, column B", "prefab,Health.max\nOrc,1\nOrc,2\n"),
                ("invalid-value", "row 2, column C", "prefab,Position.x\nOrc,2,25\n"),
                ("invalid-value", "row 2, column B", 'prefab,Kit.title\nOrc,"a\nElf,b\n'),
                ("invalid-value", "row 2, column C", "prefab,Health.max,as exported\nOrc,6"),
                ("invalid-json", "row 2, column C", "prefab,Health.max,as exported\nOrc,6,60"),
                ("invalid-encoding", "row 2, column B", "prefab,Kit.title\nOrc,é\n"),
                ("missing-field", "no header", "name,Health.max\nOrc,1\n")):
            self.assertIn(place, self.refuses(code, *self.sheet(text, encoding="latin-1")))
