#include "common/rules.h"

#include "common/memory.h"

static const cli_rule RULES[] = {
    [DC_INVALID_JSON] =
        {"Invalid JSON", "A file has bad syntax, is empty, or holds a zero character.",
         "Look just before the marked place for a missing comma, quote or bracket."},
    [DC_INVALID_ENCODING] = {"Invalid encoding",
                             "A file is neither UTF-8, nor UTF-16 with a byte order mark.",
                             "Save the file as UTF-8."},
    [DC_DUPLICATE_KEY] =
        {"Duplicate key",
         "An object has a key twice, or one thing under its name and an earlier name.",
         "Merge the two members into one."},
    [DC_UNREADABLE_FILE] =
        {"Unreadable file", "A file or a folder of the project cannot be read.",
         "Check that it is committed and fetched, and that the manifest spells its path exactly."},
    [DC_UNSUPPORTED_FORMAT] = {"Unsupported format", "The manifest is for a newer Diecast.",
                               "Check the project with a newer Diecast."},
    [DC_LIMIT_EXCEEDED] =
        {"Limit exceeded",
         "Input is past a limit of size, depth or number, or a schema is too costly to check.",
         "Split or simplify what the message names."},
    [DC_UNKNOWN_KEY] =
        {"Unknown key",
         "A manifest, prefab, child, override or patch has a key that it does not take.",
         "Correct the key, or start it with // to make it a comment."},
    [DC_INVALID_SCHEMA] =
        {"Invalid schema", "A schema is malformed, cannot be stored, or breaks its own default.",
         "Correct the marked keyword. The component's uses are checked once its schema is sound."},
    [DC_UNSUPPORTED_KEYWORD] = {"Unsupported keyword",
                                "A schema has a JSON Schema keyword that Diecast cannot enforce.",
                                "Remove the keyword, or say the same with others."},
    [DC_UNKNOWN_KEYWORD] = {"Unknown keyword",
                            "A schema has a keyword that JSON Schema does not have.",
                            "Correct its spelling, or start it with x- if it is your own."},
    [DC_DUPLICATE_NAME] = {"Duplicate name",
                           "Two things have one name, or an inherited child is named again.",
                           "Rename one of them. To change an inherited child, use overrides."},
    [DC_CYCLE] = {"Cycle", "A prefab extends or contains itself, or systems wait for each other.",
                  "Remove one link of the chain in the message."},
    [DC_RENAMED] = {"Earlier name in use", "Something is referred to by a name that it had before.",
                    "Write its present name."},
    [DC_UNKNOWN_PREFAB] =
        {"Unknown prefab", "No prefab has this name.",
         "Correct the name, or add the prefab. A renamed prefab can list its earlier name in was."},
    [DC_UNKNOWN_COMPONENT] =
        {"Unknown component", "No schema or label has this name.",
         "Correct the name, add a schema, or list it in the manifest's labels."},
    [DC_UNKNOWN_FIELD] = {"Unknown field", "The component's schema has no such field.",
                          "Correct the name, or add the field to the schema's properties."},
    [DC_UNKNOWN_CHILD] = {"Unknown child", "An override's path leads nowhere.",
                          "Correct the path. diecast show lists a prefab's children."},
    [DC_UNKNOWN_ENTITY] = {"Unknown entity", "An entity path leads nowhere.",
                           "Correct the path. diecast show lists a prefab's children."},
    [DC_UNKNOWN_SYSTEM] = {"Unknown system", "Neither Diecast nor a plugin registers this system.",
                           "Correct the name, or list its plugin in the manifest. If a host "
                           "registers it, validate with --no-plugins."},
    [DC_UNKNOWN_GROUP] = {"Unknown group", "The manifest has no such group of systems.",
                          "Correct the name, or add it to the manifest's groups."},
    [DC_ABSTRACT_PREFAB] = {"Abstract prefab",
                            "An abstract prefab is the scene, or the value of a prefab field.",
                            "Name a prefab that extends it, or make it concrete."},
    [DC_TYPE_MISMATCH] = {"Wrong type",
                          "A value is of another JSON type than the one that is expected.",
                          "Write a value of the type that the message names."},
    [DC_MISSING_FIELD] = {"Missing field", "No layer states a required field.",
                          "State the field, or mark the prefab as abstract."},
    [DC_INVALID_VALUE] = {"Invalid value",
                          "A value breaks an assertion of its schema or does not fit its type, or "
                          "a name is not allowed.",
                          "Change the value, or the schema's rule for it."},
    [DC_INVALID_OPERATOR] =
        {"Invalid operator",
         "An operator is unknown, misshapen, or on a type that does not take it.",
         "Correct the operator, or write a plain value."},
    [DC_LAYOUT_MISMATCH] =
        {"Layout mismatch",
         "A system needs a component or a field that the schemas do not give it.",
         "Restore it in the schema, or export the header again and rebuild the code."},
    [DC_PLUGIN_ERROR] = {"Plugin error", "A plugin does not load.",
                         "Build the plugin first, or validate with --no-plugins."},
    [DC_MISSING_FILE] = {"Missing file",
                         "A field names a file that is not there in that letter case.",
                         "Correct the name, or add the file."},
    [DC_NO_EFFECT] =
        {"No effect",
         "A removal removes nothing, or a later parent overwrites what an earlier one adjusts.",
         "Correct the name or the order of extends, or delete it."},
    [DC_UNUSED_CONSTANT] = {"Unused constant", "No expression reads this constant.",
                            "Use it, or delete it."},
    [DC_UNKNOWN_STATE] = {"Unknown state",
                          "The entity has no such set of states, or the set no such choice.",
                          "Correct the name. diecast show lists a prefab's sets and choices."},
    [DC_MISSING_MOD] = {"Missing mod", "A mod requires another, which does not come before it.",
                        "List the other mod earlier."},
    [DC_PATCH_CONFLICT] = {"Mods in conflict",
                           "A mod's plain value discards what another mod stated.",
                           "Use an operator such as $mul, or list the other mod in requires."},
    [DC_PATCH_SHADOWED] = {"Patch does not reach heirs",
                           "Some heirs restate a field, and so escape a patch's operator.",
                           "Use patch_all, which comes after all of an entity's layers."},
    [DC_SCRIPT_ERROR] = {"Script error", "A Lua file does not load, or a Lua system fails.",
                         "Correct the marked line."},
};

cli_rule cli_rule_of(dc_status code) {
    if ((size_t)code < CLI_COUNT(RULES) && RULES[code].title) {
        return RULES[code];
    }
    return (cli_rule){dc_status_name(code), "Diecast found a problem in the project.",
                      "Look the code up on the Diagnostics page of Diecast's manual."};
}
