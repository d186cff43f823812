#include "export/editor_grammar.h"

#include <stddef.h>

#define REF(name) "{'$ref': '#/definitions/" name "'}"
#define KEY(name) "'" name "': " REF(name)
#define EDITS KEY("components") ", " KEY("children") ", " KEY("overrides")

/* Draft-07, which editors support best. `if` is used in place of `oneOf`, so that a mistake is
 * reported as itself and not as a failure of every alternative. */
// clang-format off
const char *const CLI_EDITOR_GRAMMAR[] = {
    "{\n"
    "'$schema': 'http://json-schema.org/draft-07/schema#',\n"
    "'$comment': 'Written by `diecast export editor-schema`. Run that again when schemas or prefab "
        "names change.',\n"
    "'title': 'Diecast prefab file',\n"
    "'allowComments': true,\n"
    "'allowTrailingCommas': true,\n"
    "'type': ['object', 'array'],\n"
    "'if': {'type': 'array'},\n"
    "'then': {'items': {'allOf': [" REF("entry") "], 'if': {'required': ['patch']}, "
        "'else': {'required': ['name']}}},\n"
    "'else': " REF("entry") ",\n"
    "'definitions': {\n",

    "'entry': {'type': 'object', 'properties': {'patch': {'description': 'Edits the prefab of this "
        "name, and so all that extends it.', '$ref': '#/definitions/prefab-name'}}, "
        "'if': {'required': ['patch']}, 'then': " REF("patch") ", 'else': " REF("prefab") "},\n",

    "'prefab': {'properties': {"
        "'name': {'description': 'Unique in the project. A prefab alone in its file is named after "
            "the file.', 'type': 'string'}, "
        "'abstract': {'description': 'True if it is only for extending. It is not inherited.', "
            "'type': 'boolean'}, "
        KEY("description") ", " KEY("extends") ", " KEY("was") ", " EDITS "}, "
        CLI_ONLY_COMMENTS "},\n",

    "'patch': {'properties': {'patch': {}, " KEY("description") ", " EDITS "}, "
        CLI_ONLY_COMMENTS "},\n",

    "'child': {'type': 'object', 'properties': {"
        "'$replace': {'description': 'Takes the place of an inherited child, whole.', "
            "'$ref': '#/definitions/child'}, "
        KEY("description") ", " KEY("extends") ", " KEY("was") ", " KEY("count") ", " EDITS "}, "
        CLI_ONLY_COMMENTS "},\n",

    "'override': {'description': 'Edits this descendant; null removes it.', "
        "'type': ['object', 'null'], 'properties': {" KEY("count") ", " EDITS "}, "
        CLI_ONLY_COMMENTS "},\n",

    "'children': {'description': 'New children, by name. To edit an inherited one, use overrides.', "
        "'type': 'object', 'patternProperties': {'^(//|[$]comment$|[$]schema$)': {}}, "
        "'additionalProperties': " REF("child") "},\n",

    "'overrides': {'description': 'Edits of descendants, by paths such as Turret/Barrel.', "
        "'type': 'object', 'patternProperties': {'^(//|[$]comment$|[$]schema$)': {}}, "
        "'additionalProperties': " REF("override") "},\n",

    "'description': {'description': 'What it is, for people.', 'type': 'string'},\n",

    "'extends': {'description': 'The prefab, or prefabs, to inherit from. Later ones win.', "
        "'if': {'type': 'array'}, 'then': {'items': " REF("prefab-name") "}, "
        "'else': " REF("prefab-name") "},\n",

    "'was': {'description': 'Earlier names, so that references, live entities and saves follow a "
        "rename.', 'type': ['string', 'array'], 'items': {'type': 'string'}},\n",

    "'count': {'description': 'Makes this many copies, named Key[0], Key[1] and so on.', "
        "'type': 'integer', 'minimum': 0},\n",

    "'enabled': {'description': 'Whether the component starts enabled.', 'type': 'boolean'},\n",

    "'mul': {'description': 'Multiplies the inherited value.', 'type': 'number'},\n",

    "'add': {'description': 'Adds to the inherited value, after any $mul.', 'type': 'number'},\n",

    "'random': {'description': '[low, high]: drawn for each instance. Integers include high.', "
        "'type': 'array', 'items': {'type': 'number'}, 'minItems': 2, 'maxItems': 2},\n",

    "'step': {'description': '[first, step]: first + step * i, for copy i of a child with a "
        "count.', 'type': 'array', 'items': {'type': 'number'}, 'minItems': 2, 'maxItems': 2},\n",

    NULL,
};
// clang-format on
