#include "resolve/conflicts.h"

#include "expression/restate.h"
#include "resolve/statements.h"

typedef struct contest {
    dc__scope *scope;
    const dc__mod_statement *earlier;
    uint32_t count;
    const dc__mod *winner;
} contest;

/* What a statement says at just this path, or null. Sets `*is_whole` if nothing below it counts. */
static const dc_json *said_at(const dc_json *statement, const dc__field_path *path,
                              bool *is_whole) {
    const dc_json *value =
        path->parent ? dc_json_find(said_at(statement, path->parent, is_whole), path->name)
                     : statement;
    *is_whole |= value && dc__statement_is_whole(value);
    const dc_json *replacement = dc_json_find(value, "$replace");
    return replacement ? replacement : value;
}

/* Whether a plain value has all that an earlier statement said. */
static bool agrees(const dc_json *value, const dc_json *earlier) {
    if (earlier->kind != DC_JSON_OBJECT) {
        return value && dc__json_hash(0, value) == dc__json_hash(0, earlier);
    }
    bool same = true;
    for (uint32_t i = 0; same && i < earlier->count; i++) {
        const dc_json *member = &earlier->items[i];
        same = dc__json_is_comment(member->key) || agrees(dc_json_find(value, member->key), member);
    }
    return same;
}

static void check_value(const contest *work, const dc_json *stated, const dc__field_path *path,
                        bool is_data) {
    const dc_json *replacement = dc_json_find(stated, "$replace");
    bool is_whole = false;
    for (uint32_t i = work->count; !is_whole && i-- > 0;) {
        const dc__mod_statement *loser = &work->earlier[i];
        const dc_json *said = said_at(loser->json, path, &is_whole);
        is_whole |= said && is_data;
        if (said && dc__mods_are_strangers(work->winner, loser->mod) &&
            !agrees(replacement ? replacement : stated, said)) {
            dc__diagnose_as(
                work->scope,
                (dc__diagnostic){DC_SEVERITY_WARNING, DC_PATCH_CONFLICT, stated->at, said->at},
                "the mod \"%s\" discards what the mod \"%s\" says of \"%s\"; if that is meant, "
                "the later of the two should list the other in \"requires\"",
                work->winner->name, loser->mod->name,
                dc__field_path_text(&work->scope->arena, path));
            return;
        }
    }
}

static void look_through(const contest *work, const dc_type *type, const dc_json *stated,
                         const dc__field_path *path) {
    const bool is_data = type && type->kind == DC_KIND_JSON;
    if (dc__statement_is_whole(stated) || (is_data && !dc__reads_inherited(stated))) {
        check_value(work, stated, path, is_data);
        return;
    }
    for (uint32_t i = 0; stated->kind == DC_JSON_OBJECT && i < stated->count; i++) {
        const dc_json *member = &stated->items[i];
        const bool is_operator =
            member->key[0] == '$' && member->key[1] != '$' && strcmp(member->key, "$enabled") != 0;
        if (!is_operator && !dc__json_is_comment(member->key)) {
            look_through(work, type ? dc__member_type(type, member->key) : NULL, member,
                         &(dc__field_path){path, member->key});
        }
    }
}

void dc__conflicts_check(dc__scope *scope, const char *name, const dc_type *type,
                         const dc__mod_statement *statements, uint32_t count) {
    const dc__mod_statement *last = &statements[count - 1];
    if (last->mod) {
        look_through(&(contest){scope, statements, count - 1, last->mod}, type, last->json,
                     &(dc__field_path){.name = name});
    }
}
