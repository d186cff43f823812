/* `diecast export lua-types`: annotations for LuaLS. api.lua has those that all projects share. */
#include <stdlib.h>
#include <string.h>

#include "common/memory.h"
#include "common/stream.h"
#include "diecast/diecast.h"
#include "export/export.h"
#include "shared/embedded.h"

extern const dc__embedded cli_lua_api[];

static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

/* A struct, with the name of its class. */
typedef struct lua_class {
    const dc_type *type;
    char *name;
} lua_class;

typedef struct exporter {
    cli_stream out;
    lua_class *classes; /* of one component, which may use a type in many places */
    size_t count;
    size_t capacity;
} exporter;

static bool is_word(const char *name) {
    return name[0] && !name[strspn(name, LETTERS)] && !strchr("0123456789", name[0]);
}

/* Words that LuaLS takes for something else where a class or a field is named. */
static bool is_reserved(const char *name) {
    static const char *const WORDS[] = {"any",     "async",    "boolean", "diecast",       "false",
                                        "fun",     "function", "integer", "lightuserdata", "nil",
                                        "number",  "package",  "private", "protected",     "public",
                                        "self",    "string",   "table",   "thread",        "true",
                                        "unknown", "userdata"};
    bool found = false;
    for (size_t i = 0; i < CLI_COUNT(WORDS); i++) {
        found = found || strcmp(WORDS[i], name) == 0;
    }
    return found;
}

/* A class's name, within that of its owner unless that is null. The caller frees it. */
static char *class_name(const char *owner, const char *name) {
    cli_stream text = {.syntax = CLI_SYNTAX_NONE};
    owner = !owner && (!is_word(name) || is_reserved(name)) ? "component" : owner;
    cli_write(&text, "%s%s", owner ? owner : "", owner ? "." : "");
    for (const char *at = name; *at; at++) {
        if (strchr(LETTERS, *at)) {
            cli_write_bytes(&text, at, 1);
        } else {
            cli_write(&text, "_%02x", (unsigned char)*at);
        }
    }
    return text.data;
}

static void write_string(cli_stream *out, const char *text) {
    cli_write_raw(out, "\"");
    for (const char *at = text; *at; at++) {
        if ((unsigned char)*at < ' ' || *at == '"' || *at == '\\') {
            cli_write(out, "\\%03u", (unsigned char)*at);
        } else {
            cli_write_bytes(out, at, 1);
        }
    }
    cli_write_raw(out, "\"");
}

/* Ends a line. The description stays on it, so that it can start no annotation and no code. */
static void write_description(cli_stream *out, const dc_type *type) {
    const char *text = dc_json_string(dc_type_keyword(type, "description"));
    cli_write_raw(out, text && *text ? " # " : "");
    for (; text && *text; text++) {
        cli_write_bytes(out, (unsigned char)*text < ' ' ? " " : text, 1);
    }
    cli_write_raw(out, "\n");
}

/* Takes over the name, which a type that has a class already does not get. */
static const char *class_of(exporter *self, const dc_type *type, char *name) {
    for (size_t i = 0; i < self->count; i++) {
        if (self->classes[i].type == type) {
            free(name);
            return self->classes[i].name;
        }
    }
    self->classes =
        cli_reserve(self->classes, &self->capacity, self->count + 1, sizeof *self->classes);
    self->classes[self->count++] = (lua_class){type, name};
    return name;
}

static bool may_be_nil(dc_kind kind) {
    return kind == DC_KIND_OPTIONAL || kind == DC_KIND_PREFAB || kind == DC_KIND_ENTITY;
}

static void write_type(exporter *self, const dc_type *type, const char *owner, const char *name);

static void write_alternatives(exporter *self, const dc_type *type, const char *owner,
                               const char *name) {
    char *whole = class_name(owner, name);
    for (uint32_t i = 1; i < dc_type_count(type); i++) {
        cli_write_raw(&self->out, i > 1 ? "|" : "");
        write_type(self, dc_type_field(type, i)->type, whole, dc_type_field(type, i)->name);
    }
    free(whole);
}

static void write_type(exporter *self, const dc_type *type, const char *owner, const char *name) {
    static const char *const PLAIN[DC_KIND_UNION + 1] = {[DC_KIND_BOOL] = "boolean",
                                                         [DC_KIND_FLOAT] = "number",
                                                         [DC_KIND_DOUBLE] = "number",
                                                         [DC_KIND_PREFAB] = "diecast.PrefabName",
                                                         [DC_KIND_ENTITY] = "diecast.Entity",
                                                         [DC_KIND_STRING] = "string",
                                                         [DC_KIND_JSON] = "any"};
    cli_stream *out = &self->out;
    const dc_kind kind = dc_type_kind(type);
    const dc_type *item = dc_type_item(type);
    if (kind == DC_KIND_ENUM) {
        for (uint32_t i = 0; i < dc_type_count(type); i++) {
            cli_write_raw(out, i > 0 ? "|" : "");
            write_string(out, dc_type_enum_name(type, i));
        }
    } else if (kind == DC_KIND_STRUCT) {
        cli_write_raw(out, class_of(self, type, class_name(owner, name)));
    } else if (kind == DC_KIND_UNION) {
        write_alternatives(self, type, owner, name);
    } else if (kind == DC_KIND_OPTIONAL) {
        write_type(self, dc_type_field(type, 1)->type, owner, name);
    } else if (item) {
        const dc_kind inner = dc_type_kind(item);
        const bool is_choice = may_be_nil(inner) || inner == DC_KIND_ENUM || inner == DC_KIND_UNION;
        cli_write_raw(out, kind == DC_KIND_MAP ? "table<string, " : is_choice ? "(" : "");
        write_type(self, item, owner, name);
        cli_write_raw(out, kind == DC_KIND_MAP ? ">" : is_choice ? ")[]" : "[]");
    } else {
        cli_write_raw(out, PLAIN[kind] ? PLAIN[kind] : "integer");
    }
    cli_write_raw(out, may_be_nil(kind) ? "|nil" : "");
}

static void write_class(exporter *self, lua_class each) {
    cli_stream *out = &self->out;
    cli_write(out, "\n---@class %s", each.name);
    write_description(out, each.type);
    for (uint32_t i = 0; i < dc_type_count(each.type); i++) {
        const dc_field *field = dc_type_field(each.type, i);
        cli_write_raw(out, "---@field ");
        if (is_word(field->name) && !is_reserved(field->name)) {
            cli_write(out, "%s ", field->name);
        } else {
            cli_write_raw(out, "[");
            write_string(out, field->name);
            cli_write_raw(out, "] ");
        }
        write_type(self, field->type, each.name, field->name);
        write_description(out, field->type);
    }
}

static void write_component(exporter *self, const char *name, const dc_type *type) {
    class_of(self, type, class_name(NULL, name));
    for (size_t i = 0; i < self->count; i++) {
        write_class(self, self->classes[i]);
    }
    while (self->count > 0) {
        free(self->classes[--self->count].name);
    }
}

/* Any other string will do too, since names come and go between two exports. */
static void begin_names(cli_stream *out, const char *alias) {
    cli_write(out, "\n---@alias diecast.%s string\n", alias);
}

static void write_name(cli_stream *out, const char *name) {
    cli_write_raw(out, "---| ");
    write_string(out, name);
    cli_write_raw(out, "\n");
}

char *cli_export_lua_types(dc_world *world) {
    exporter self = {{.syntax = CLI_SYNTAX_NONE}};
    cli_stream *out = &self.out;
    cli_write_bytes(out, cli_lua_api[0].bytes, cli_lua_api[0].length);
    begin_names(out, "ComponentName");
    for (dc_component at = {0}; (at = dc_component_next(world, at)).id;) {
        write_name(out, dc_component_name(world, at));
    }
    begin_names(out, "PrefabName");
    for (dc_prefab at = {0}; (at = dc_prefab_next(world, at)).id;) {
        if (!dc_prefab_is_abstract(world, at)) {
            write_name(out, dc_prefab_name(world, at));
        }
    }
    begin_names(out, "ConstantName");
    for (size_t i = 0; dc_constant_name(world, i); i++) {
        write_name(out, dc_constant_name(world, i));
    }
    for (dc_component at = {0}; (at = dc_component_next(world, at)).id;) {
        write_component(&self, dc_component_name(world, at), dc_component_type(world, at));
    }
    free(self.classes);
    return out->data;
}
