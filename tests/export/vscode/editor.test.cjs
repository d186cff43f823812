// What `diecast init` writes, as VS Code's JSON service takes it.
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { test } = require("node:test");
const { pathToFileURL, fileURLToPath } = require("node:url");
const { getLanguageService, TextDocument } = require("vscode-json-languageservice");

const outside = fs.mkdtempSync(path.join(os.tmpdir(), "diecast-editor-"));
process.on("exit", () => fs.rmSync(outside, { recursive: true }));

const mood = { enum: ["calm", "wild"] };
const FILES = {
  "manifest.json": {},
  "prefabs/all.json": [{ name: "Base", abstract: true }, { name: "Orc" }],
  "schemas/Unit.json": {
    properties: {
      mood,
      hp: { type: "integer", format: "uint8" },
      flying: { type: "boolean" },
      child: { type: "string", format: "prefab" },
      moods: { type: "array", items: mood },
      byName: { type: "object", additionalProperties: mood },
      slots: { type: "object", additionalProperties: { type: "object", properties: { mood } } },
    },
  },
};

/** Makes a project in the folder `name`, and opens it after a move to the folder `openedAs`. */
function open(name, files = FILES, openedAs = name) {
  const parent = fs.mkdtempSync(path.join(outside, "case-"));
  for (const [file, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(parent, name, file)), { recursive: true });
    fs.writeFileSync(path.join(parent, name, file), JSON.stringify(content));
  }
  execFileSync(process.env.DIECAST, ["init", path.join(parent, name)]);
  const root = path.join(parent, openedAs);
  fs.renameSync(path.join(parent, name), root);
  const uri = (file) => pathToFileURL(path.join(root, file)).href;
  const read = (file) => fs.readFileSync(path.join(root, file), "utf8");
  const settings = JSON.parse(read(".vscode/settings.json").replace(/^\/\/.*/gm, ""));
  const service = getLanguageService({
    schemaRequestService: async (url) => fs.readFileSync(fileURLToPath(url), "utf8"),
    workspaceContext: { resolveRelativePath: (relative, base) => new URL(relative, base).href },
  });
  service.configure({
    validate: true,
    allowComments: true,
    schemas: settings["json.schemas"].map(({ url, fileMatch }) => ({ uri: uri(url), fileMatch })),
  });
  const parse = (file, text) => {
    const document = TextDocument.create(uri(file), "jsonc", 1, text);
    return [document, service.parseJSONDocument(document)];
  };
  return {
    read,
    /** The labels that are offered at the "|". */
    async offers(file, text) {
      const [document, json] = parse(file, text.replace("|", ""));
      const list = await service.doComplete(document, document.positionAt(text.indexOf("|")), json);
      return list.items.map((item) => item.label.replaceAll('"', ""));
    },
    /** The pieces of text that are underlined. */
    async marks(file, text) {
      const [document, json] = parse(file, text);
      return (await service.doValidation(document, json)).map(({ range }) => document.getText(range));
    },
    /** Which schemas apply to a file. */
    async kinds(file, text = "{}") {
      const matches = await service.getMatchingSchemas(...parse(file, text));
      const titles = matches.map(({ schema }) => /^Diecast (\w+)/.exec(schema.title)?.[1]);
      return [...new Set(titles.filter(Boolean))].join();
    },
  };
}

const unit = (fields) => `{"components": {"Unit": {${fields}}}}`;

test("values and keys are offered wherever they can stand", async () => {
  const editor = open("game");
  for (const [text, ...wanted] of [
    [unit('"mood": |'), "calm", "wild"],
    [unit('"mood": "|"'), "calm", "wild"],
    [unit('"mood": {"$replace": |}'), "calm"],
    [unit('"mood": {|}'), "$replace"],
    [unit('"flying": |'), "true", "false"],
    [unit('"child": |'), "Orc", "null"],
    [unit('"moods": [|]'), "calm"],
    [unit('"moods": {"$append": ["|"]}'), "calm"],
    [unit('"byName": {"a": |}'), "calm"],
    [unit('"slots": {"a": {"mood": |}}'), "calm"],
    [unit('"slots": {"a": {|}}'), "mood"],
    [unit('"hp": {|}'), "$mul", "$add", "$random"],
    [unit("|"), "mood", "hp"],
    ['{"extends": |}', "Base", "Orc"],
    ['{"extends": ["Base", "|"]}', "Orc"],
    ['{"patch": |}', "Orc"],
    ['{"patch": |, "optional": true}', "Orc"],
    ['{"patch_all": {|}}', "all", "none", "extends"],
    ['{"patch_all": {"none": ["|"]}}', "Unit"],
    ['{"patch_all": {}, "optional": true, "components": {|}}', "Unit"],
    ["{|}", "extends", "components", "patch"],
    ['[{"name": "A", "children": {"B": {"extends": |}}}]', "Orc"],
    [`[{"patch": "Orc", "overrides": {"B": ${unit('"mood": |')}}}]`, "calm"],
  ]) {
    const offered = await editor.offers("prefabs/A.json", text);
    assert.deepEqual(wanted.filter((label) => !offered.includes(label)), [], text);
  }
  assert.ok(!(await editor.offers("prefabs/A.json", unit('"child": |'))).includes("Base"));
  for (const text of ['{"systems": [|]}', '{"systems": [{"name": |}]}']) {
    assert.ok((await editor.offers("manifest.json", text)).includes("movement"), text);
  }
  assert.ok((await editor.offers("scenarios/a.json", '{"steps": [{|}]}')).includes("tick"));
});

test("a mistake is underlined itself, and nothing else is", async () => {
  const editor = open("game");
  for (const [text, ...wanted] of [
    [unit('"mood": "calm", "hp": {"$mul": 2}, "child": null, "slots": {"a": null}')],
    [unit('"mood": "mild"'), '"mild"'],
    [unit('"mood": {"$replace": "mild"}'), '"mild"'],
    [unit('"hp": 256'), "256"],
    [unit('"hp": {"$mull": 2}'), '"$mull"'],
    [unit('"slots": {"a": {"mod": "calm"}}'), '"mod"'],
    ['{"extends": "Ork"}', '"Ork"'],
    ['{"extends": ["Orc", "Ork"]}', '"Ork"'],
    ['{"patch": "Orc", "was": "Ork"}', '"was"'],
    ['{"patch": "Dragon", "optional": true, "components": {"Wings": {}}}'],
    ['{"patch": "Orc", "optional": true, "components": {"Wings": {}}}', '"Wings"'],
    ['{"patch_all": {"all": ["Unit", "Unti"]}}', '"Unti"'],
  ]) {
    assert.deepEqual(await editor.marks("prefabs/A.json", text), wanted, text);
  }
  assert.deepEqual(await editor.marks("manifest.json", '{"systems": [{"name": "a", "evry": 2}]}'), ['"evry"']);
});

async function expectKinds(editor, expected) {
  const found = {};
  for (const file of Object.keys(expected)) {
    found[file] = await editor.kinds(file);
  }
  assert.deepEqual(found, expected);
}

test("each file gets its own schema, whatever the folders are called", async () => {
  for (const name of ["game", "my game [2]", "scenarios/game", "prefabs/game"]) {
    await expectKinds(open(name), {
      "manifest.json": "manifest",
      "web/manifest.json": "",
      "web/prefabs/a.json": "",
      "prefabs/manifest.json": "prefab",
      "prefabs/scenarios/Arena.json": "prefab",
      "scenarios/prefabs/a.jsonc": "scenario",
      "schemas/prefabs/a.json": "",
    });
  }
});

test("a prefab folder is found however the manifest spells it", async () => {
  for (const folder of ["./prefabs", "prefabs/", ".//prefabs/.", "schemas/../prefabs", "../game/prefabs"]) {
    const editor = open("game", { ...FILES, "manifest.json": { prefabs: [folder] } });
    await expectKinds(editor, { "prefabs/A.json": "prefab", "prefabs/b/A.jsonc": "prefab", "A.json": "" });
  }
});

test("a mod's files get their schemas, whether it is listed or in mods/", async () => {
  const editor = open("game", {
    ...FILES,
    "manifest.json": { mods: ["extra/ice", "../far"] },
    "extra/ice/manifest.json": { prefabs: ["."] },
    "../far/manifest.json": { prefabs: ["data"] },
    "../far/data/a.json": [],
  });
  await expectKinds(editor, {
    "manifest.json": "manifest",
    "mods/new/manifest.json": "mod",
    "mods/new/prefabs/a.json": "prefab",
    "mods/new/schemas/a.json": "",
    "extra/ice/manifest.json": "mod",
    "extra/ice/a.json": "prefab",
    "extra/ice/schemas/a.json": "",
    "../far/manifest.json": "mod",
    "../far/data/a.json": "prefab",
  });
  const file = "mods/new/manifest.json";
  assert.ok((await editor.offers(file, '{"systems": [|]}')).includes("movement"));
  assert.deepEqual(await editor.marks(file, '{"requires": ["ice"], "plugins": []}'), ['"plugins"']);
});

test("a checkout of another name keeps its schemas", async () => {
  const editor = open("game", {}, "clone");
  await expectKinds(editor, {
    "web/manifest.json": "",
    "prefabs/scenarios/Arena.json": "prefab",
    "scenarios/a.json": "scenario",
  });
  assert.equal(await editor.kinds("manifest.json", editor.read("manifest.json")), "manifest");
  assert.deepEqual(await editor.marks("manifest.json", editor.read("manifest.json")), []);
});
