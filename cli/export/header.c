/* `diecast export header`. All that has file scope is named first, so that members can avoid it. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "export/export.h"
#include "export/identifier.h"
#include "export/windows_names.h"

static const char PROLOGUE[] =
    "/* This project's components, written by `diecast export header`. Edit the schemas instead.\n"
    " *\n"
    " * It compiles as C11 and as C++, alone or beside Diecast's headers. A system passes a\n"
    " * component's _LAYOUT to have its struct checked against the schemas at each load. */\n";

static const char DECLARATIONS[] =
    "\n"
    "#include <stdbool.h>\n"
    "#include <stddef.h>\n"
    "#include <stdint.h>\n"
    "\n"
    "#ifndef DC_HANDLES_DEFINED\n"
    "#define DC_HANDLES_DEFINED\n"
    "typedef struct dc_entity { uint64_t bits; } dc_entity;\n"
    "typedef struct dc_prefab { uint32_t id; } dc_prefab;\n"
    "#endif\n"
    "\n"
    "#ifndef DC_VALUES_DEFINED\n"
    "#define DC_VALUES_DEFINED\n"
    "typedef struct dc_string { const void *block; } dc_string;\n"
    "typedef struct dc_list { const void *block; } dc_list;\n"
    "typedef struct dc_map { const void *block; } dc_map;\n"
    "#endif\n"
    "\n"
    "#ifdef __cplusplus\n"
    "#define DC_CHECK_LAYOUT(holds) static_assert(holds, \"not laid out as Diecast stores it\")\n"
    "#define DC_DESCRIBE(type) extern \"C++\" { \\\n"
    "    constexpr const char *dc_name_of(const type *) { return type##_NAME; } \\\n"
    "    constexpr uint64_t dc_layout_of(const type *) { return type##_LAYOUT; } }\n"
    "#else\n"
    "#define DC_DESCRIBE(type)\n"
    "#define DC_CHECK_LAYOUT(holds) _Static_assert(holds, \"not laid out as Diecast stores it\")\n"
    "#endif\n";

static const char EPILOGUE[] = "\n#undef DC_CHECK_LAYOUT\n#undef DC_DESCRIBE\n\n#endif\n";

static const char *const BUILT_IN[] = {
    [DC_KIND_BOOL] = "bool",        [DC_KIND_INT8] = "int8_t",      [DC_KIND_INT16] = "int16_t",
    [DC_KIND_INT32] = "int32_t",    [DC_KIND_INT64] = "int64_t",    [DC_KIND_UINT8] = "uint8_t",
    [DC_KIND_UINT16] = "uint16_t",  [DC_KIND_UINT32] = "uint32_t",  [DC_KIND_UINT64] = "uint64_t",
    [DC_KIND_FLOAT] = "float",      [DC_KIND_DOUBLE] = "double",    [DC_KIND_PREFAB] = "dc_prefab",
    [DC_KIND_ENTITY] = "dc_entity", [DC_KIND_STRING] = "dc_string", [DC_KIND_LIST] = "dc_list",
    [DC_KIND_MAP] = "dc_map",       [DC_KIND_JSON] = "dc_string",   [DC_KIND_UNION] = NULL,
};

/* A struct, an optional, a union or an enum that the header defines. */
typedef struct definition {
    const dc_type *type;
    const char *name; /* null if there is nothing to define */
    struct definition
        *fields; /* of a struct: what each one holds, inside any arrays, lists and maps */
    const char **constants; /* of an enum */
} definition;

typedef struct header {
    cli_stream out;
    cli_strings text;
    cli_namespace file;
} header;

static const dc_type *innermost(const dc_type *type) {
    while (dc_type_item(type)) {
        type = dc_type_item(type);
    }
    return type;
}

/* A struct's field names or an enum's names. The caller frees the array. */
static const char **names_in(const dc_type *type) {
    const char **names = (const char **)cli_allocate(dc_type_count(type), sizeof *names);
    for (uint32_t i = 0; i < dc_type_count(type); i++) {
        const dc_field *field = dc_type_field(type, i);
        names[i] = field ? field->name : dc_type_enum_name(type, i);
    }
    return names;
}

static void name_parts(header *work, definition *whole) {
    const uint32_t count = dc_type_count(whole->type);
    const char **names = names_in(whole->type);
    if (dc_type_kind(whole->type) == DC_KIND_UNION) {
        names[0] = "tag";
    }
    if (dc_type_kind(whole->type) == DC_KIND_ENUM) {
        whole->constants =
            cli_identifiers_claim(&work->file, CLI_ROLE_PART, whole->name, names, count);
    } else {
        whole->fields = cli_allocate(count, sizeof *whole->fields);
    }
    for (uint32_t i = 0; whole->fields && i < count; i++) {
        definition *part = &whole->fields[i];
        part->type = innermost(dc_type_field(whole->type, i)->type);
        if (!BUILT_IN[dc_type_kind(part->type)] && dc_type_size(part->type) > 0) {
            const char **name =
                cli_identifiers_claim(&work->file, CLI_ROLE_PART, whole->name, &names[i], 1);
            part->name = *name;
            free((void *)name);
            name_parts(work, part);
        }
    }
    free((void *)names);
}

static void free_definition(definition *whole) {
    for (uint32_t i = 0; whole->fields && i < dc_type_count(whole->type); i++) {
        free_definition(&whole->fields[i]);
    }
    free(whole->fields);
    free((void *)whole->constants);
}

/* On one line, with nothing that opens or closes a comment. */
static void write_comment_text(cli_stream *out, const char *text) {
    cli_stream safe = {0};
    for (const char *at = text; *at; at++) {
        cli_write_bytes(&safe, strchr("\n\r\t", *at) ? " " : at, 1);
        const bool delimits = (at[0] == '*' && at[1] == '/') || (at[0] == '/' && at[1] == '*');
        cli_write_raw(&safe, delimits ? " " : "");
    }
    cli_write(out, "%s", cli_stream_text(&safe));
    cli_stream_free(&safe);
}

static void write_description(cli_stream *out, const dc_type *type, const char *indent) {
    const char *description = dc_json_string(dc_type_keyword(type, "description"));
    if (description) {
        cli_write(out, "%s/** ", indent);
        write_comment_text(out, description);
        cli_write_raw(out, " */\n");
    }
}

static void write_renaming(cli_stream *out, const char *name) {
    cli_write_raw(out, " /* \"");
    write_comment_text(out, name);
    cli_write_raw(out, "\" */");
}

static void write_string_literal(cli_stream *out, const char *text) {
    cli_write_raw(out, "\"");
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at >= ' ' && *at <= '~' && !strchr("\"\\?", *at)) {
            cli_write_bytes(out, (const char *)at, 1);
        } else {
            cli_write(out, "\\%u%u%u", *at / 64U, *at / 8U % 8U, *at % 8U);
        }
    }
    cli_write_raw(out, "\"");
}

/* Writes "float name[3]", and returns the type inside the arrays. */
static const dc_type *write_declarator(cli_stream *out, const dc_type *type,
                                       const definition *inner, const char *name) {
    const dc_type *element = type;
    while (dc_type_kind(element) == DC_KIND_ARRAY) {
        element = dc_type_item(element);
    }
    const char *spelling = BUILT_IN[dc_type_kind(element)];
    cli_write(out, "%s%s%s", spelling ? spelling : inner->name, *name ? " " : "", name);
    for (; type != element; type = dc_type_item(type)) {
        cli_write(out, "[%u]", dc_type_count(type));
    }
    return element;
}

/* Says what a list, a map or a `json` field holds, which its C type does not. */
static void write_contents(cli_stream *out, const dc_type *type, const definition *inner) {
    if (!dc_type_item(type) && dc_type_kind(type) != DC_KIND_JSON) {
        return;
    }
    cli_write_raw(out, " /*");
    while (dc_type_item(type) && dc_type_size(dc_type_item(type)) > 0) {
        cli_write_raw(out, " of ");
        type = write_declarator(out, dc_type_item(type), inner, "");
    }
    cli_write_raw(out, dc_type_item(type) ? " of values without data" : "");
    cli_write_raw(out, dc_type_kind(type) == DC_KIND_JSON ? " holding JSON */" : " */");
}

static void write_member(cli_stream *out, const dc_field *field, const definition *inner,
                         const char *member, const char *indent) {
    if (dc_type_size(field->type) == 0) {
        cli_write(out, "%s/* %s takes no memory */\n", indent, member);
        return;
    }
    write_description(out, field->type, indent);
    cli_write_raw(out, indent);
    const dc_type *element = write_declarator(out, field->type, inner, member);
    cli_write_raw(out, ";");
    if (strcmp(member, field->name) != 0) {
        write_renaming(out, field->name);
    }
    write_contents(out, element, inner);
    cli_write_raw(out, "\n");
}

static void write_size_check(cli_stream *out, const definition *whole) {
    cli_write(out, "} %s;\n", whole->name);
    cli_write(out, "DC_CHECK_LAYOUT(sizeof(%s) == %u);\n", whole->name, dc_type_size(whole->type));
}

/* An alternative that holds strings, lists or maps starts beyond the others. */
static void write_padding(cli_stream *out, cli_namespace *space, const dc_type *type) {
    const uint32_t start = dc_type_field(type, 0)->offset;
    if (start > 0) {
        const char **name =
            cli_identifiers_claim(space, CLI_ROLE_MEMBER, NULL, (const char *[]){"unused"}, 1);
        cli_write(out, "    char %s[%u];\n", *name, start);
        free((void *)name);
    }
}

static void write_union(header *work, const definition *whole) {
    cli_stream *out = &work->out;
    const uint32_t count = dc_type_count(whole->type);
    const char **names = names_in(whole->type);
    cli_namespace space = {&work->text, &work->file};
    const char **members =
        cli_identifiers_claim(&space, CLI_ROLE_MEMBER, NULL, names + 1, count - 1);
    const bool has_data = dc_type_size(whole->type) > dc_type_size(whole->fields[0].type);
    cli_windows_free_members(out, &work->file, members, count - 1);
    write_description(out, whole->type, "");
    cli_write(out, "typedef struct %s {\n    %s tag;\n", whole->name, whole->fields[0].name);
    cli_write_raw(out, has_data ? "    union {\n" : "");
    for (uint32_t i = 1; has_data && i < count; i++) {
        write_member(out, dc_type_field(whole->type, i), &whole->fields[i], members[i - 1],
                     "        ");
    }
    cli_write_raw(out, has_data ? "    } as;\n" : "");
    write_size_check(out, whole);
    if (has_data) {
        cli_write(out, "DC_CHECK_LAYOUT(offsetof(%s, as) == %u);\n", whole->name,
                  dc_type_field(whole->type, 1)->offset);
    }
    cli_namespace_free(&space);
    free((void *)members);
    free((void *)names);
}

static void write_struct(header *work, const definition *whole) {
    cli_stream *out = &work->out;
    const uint32_t count = dc_type_count(whole->type);
    const char **names = names_in(whole->type);
    cli_namespace space = {&work->text, &work->file};
    const char **members = cli_identifiers_claim(&space, CLI_ROLE_MEMBER, NULL, names, count);
    cli_windows_free_members(out, &work->file, members, count);
    write_description(out, whole->type, "");
    cli_write(out, "typedef struct %s {\n", whole->name);
    write_padding(out, &space, whole->type);
    for (uint32_t i = 0; i < count; i++) {
        write_member(out, dc_type_field(whole->type, i), &whole->fields[i], members[i], "    ");
    }
    write_size_check(out, whole);
    for (uint32_t i = 0; i < count; i++) {
        const dc_field *field = dc_type_field(whole->type, i);
        if (field->offset > 0 && dc_type_size(field->type) > 0) {
            cli_write(out, "DC_CHECK_LAYOUT(offsetof(%s, %s) == %u);\n", whole->name, members[i],
                      field->offset);
        }
    }
    cli_namespace_free(&space);
    free((void *)members);
    free((void *)names);
}

static void write_enum(cli_stream *out, const definition *whole) {
    write_description(out, whole->type, "");
    cli_write(out, "typedef enum %s {\n", whole->name);
    for (uint32_t i = 0; i < dc_type_count(whole->type); i++) {
        const char *name = dc_type_enum_name(whole->type, i);
        char *plain = cli_format("%s_%s", whole->name, name);
        cli_write(out, "    %s,", whole->constants[i]);
        if (strcmp(whole->constants[i], plain) != 0) {
            write_renaming(out, name);
        }
        cli_write_raw(out, "\n");
        free(plain);
    }
    write_size_check(out, whole);
}

/* After the definitions that it uses. */
static void write_definition(header *work, const definition *whole) {
    for (uint32_t i = 0; whole->fields && i < dc_type_count(whole->type); i++) {
        if (whole->fields[i].name) {
            write_definition(work, &whole->fields[i]);
        }
    }
    cli_write_raw(&work->out, "\n");
    if (whole->constants) {
        write_enum(&work->out, whole);
    } else if (whole->fields && dc_type_kind(whole->type) == DC_KIND_UNION) {
        write_union(work, whole);
    } else if (dc_type_size(whole->type) > 0) {
        write_struct(work, whole);
    } else {
        write_description(&work->out, whole->type, "");
        cli_write(&work->out, "typedef struct %s %s; /* a label */\n", whole->name, whole->name);
    }
}

static void write_component(header *work, const definition *whole, const char *name) {
    cli_stream *out = &work->out;
    write_definition(work, whole);
    cli_write(out, "#define %s" CLI_NAME_SUFFIX " ", whole->name);
    write_string_literal(out, name);
    cli_write(out, "\n#define %s" CLI_LAYOUT_SUFFIX " 0x%016" PRIx64 "ULL\n", whole->name,
              dc_type_fingerprint(whole->type));
    cli_write(out, "DC_DESCRIBE(%s)\n", whole->name);
}

/* "COMPONENTS", or for the prefix "Game" "GAME_COMPONENTS". */
static void write_tag(cli_stream *out, const char *prefix) {
    for (const char *at = prefix; *at; at++) {
        const char capital = (char)toupper((unsigned char)*at);
        cli_write_bytes(out, &capital, 1);
        cli_write_raw(out, at[1] || *at == '_' ? "" : "_");
    }
    cli_write_raw(out, "COMPONENTS");
}

static void write_start(cli_stream *out, cli_header_names names) {
    cli_write_raw(out, PROLOGUE);
    for (int line = 0; line < 2; line++) {
        cli_write(out, "#%s DIECAST_EXPORTED_", line == 0 ? "ifndef" : "define");
        write_tag(out, names.prefix);
        cli_write_raw(out, "_H\n");
    }
    cli_write_raw(out, DECLARATIONS);
    if (names.space) {
        cli_write(out, "\n#ifdef __cplusplus\nnamespace %s {\n#endif\n", names.space);
    }
}

/* Every member is given, so that C++17 takes the needs without a warning. */
static void write_requirement(cli_stream *out, const char *prefix, const definition *definitions,
                              size_t count) {
    cli_write_raw(out, "\n/** Has every load check all the structs above, as dc_world_require "
                       "does. */\n#define DC_REQUIRE_");
    write_tag(out, prefix);
    cli_write_raw(out, "(world) dc_world_require(world, ");
    size_t written = 0;
    for (size_t i = 0; i < count; i++) {
        const char *name = definitions[i].name;
        if (dc_type_size(definitions[i].type) > 0) {
            cli_write(out,
                      "%s \\\n    {%s" CLI_NAME_SUFFIX ", false, %s" CLI_LAYOUT_SUFFIX
                      ", NULL, (dc_kind)0, (dc_kind)0, 0, DC_TERM_ALL}",
                      written++ ? "," : "DC_NEEDS(", name, name);
        }
    }
    cli_write_raw(out, written ? "))\n" : "NULL)\n");
}

char *cli_export_header(dc_world *world, cli_header_names chosen) {
    header work = {0};
    work.file.text = &work.text;
    const cli_named_list components = cli_components_sorted(world);
    const size_t count = components.count;
    const char **names = (const char **)cli_allocate(count, sizeof *names);
    definition *definitions = cli_allocate(count, sizeof *definitions);
    for (size_t i = 0; i < count; i++) {
        names[i] =
            cli_strings_take(&work.text, cli_format("%s%s", chosen.prefix, components.at[i].name));
    }
    const char **identifiers =
        cli_identifiers_claim(&work.file, CLI_ROLE_COMPONENT, NULL, names, count);
    for (size_t i = 0; i < count; i++) {
        definitions[i] = (definition){components.at[i].type, identifiers[i]};
        name_parts(&work, &definitions[i]);
    }
    write_start(&work.out, chosen);
    for (size_t i = 0; i < count; i++) {
        cli_windows_free_type(&work.out, identifiers[i], chosen.space != NULL);
    }
    for (size_t i = 0; i < count; i++) {
        write_component(&work, &definitions[i], components.at[i].name);
        free_definition(&definitions[i]);
    }
    cli_write_raw(&work.out, chosen.space ? "\n#ifdef __cplusplus\n}\n#endif\n" : "");
    write_requirement(&work.out, chosen.prefix, definitions, count);
    cli_write_raw(&work.out, EPILOGUE);
    free((void *)identifiers);
    free(definitions);
    free((void *)names);
    free(components.at);
    cli_namespace_free(&work.file);
    cli_strings_free(&work.text);
    return work.out.data;
}
