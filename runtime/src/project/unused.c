#include "project/unused.h"

typedef struct usage {
    dc__scope *scope;
    const dc__constants *constants;
    bool *is_read; /* in their order */
} usage;

static void mark(const usage *work, const char *name) {
    const dc__constant *constant = dc__constants_find(work->constants, name);
    if (constant) {
        work->is_read[constant - work->constants->all.items] = true;
    }
}

static dc__operand mark_reference(void *user, const dc__reference *reference) {
    mark(user, reference->name);
    return (dc__operand){DC__UNKNOWN};
}

static void mark_expressions(usage *work, const dc_json *value) {
    const dc_json *text = dc__expression_text(value);
    if (text) {
        dc__expression_evaluate(work->scope, text, DC__NOT_NEEDED, mark_reference, work);
    }
    for (size_t i = 0; i < dc_json_count(value); i++) {
        mark_expressions(work, &value->items[i]);
    }
}

static bool has_code(const dc__manifest *manifest) {
    bool found = manifest->plugins.count > 0;
    for (uint32_t i = 0; i < manifest->folders.count; i++) {
        found |= manifest->folders.items[i].kind == DC__LUA_FOLDER;
    }
    return found;
}

/* Null if the project gets no such warnings: code may read any constant. */
static const bool *find_read(dc__scope *scope, dc__readers readers) {
    if (!readers.catalog || readers.manifest->format < 2 || has_code(readers.manifest) ||
        readers.catalog->constants->all.count == 0) {
        return NULL;
    }
    const dc__constants *constants = readers.catalog->constants;
    usage work = {scope, constants, DC__NEW_ARRAY(&scope->temp, bool, constants->all.count)};
    for (uint32_t i = 0; i < constants->all.count; i++) {
        work.is_read[i] = constants->all.items[i].is_read;
    }
    for (uint32_t id = 1; id < readers.catalog->index->names.count; id++) {
        const dc__prefab *prefab = dc__catalog_prefab(readers.catalog, id);
        for (uint32_t i = 0; prefab && i < prefab->constant_use_count; i++) {
            mark(&work, prefab->constant_uses[i].name);
        }
    }
    if (readers.manifest->systems) {
        mark_expressions(&work, readers.manifest->systems);
    }
    return work.is_read;
}

void dc__unused_report(dc__scope *scope, dc__readers now, dc__readers before) {
    const dc__arena_mark saved = dc__arena_save(&scope->temp);
    const dc__constants *constants = now.catalog->constants;
    const bool *is_read = find_read(scope, now);
    const bool *was_read = is_read ? find_read(scope, before) : NULL;
    for (uint32_t i = 0; is_read && i < constants->all.count; i++) {
        const dc_json *stated = constants->all.items[i].stated;
        const dc__constant *old =
            was_read ? dc__constants_find(before.catalog->constants, stated->key) : NULL;
        const bool is_known =
            old && old->stated == stated && !was_read[old - before.catalog->constants->all.items];
        if (!is_read[i] && !is_known) {
            dc__warning(scope, DC_UNUSED_CONSTANT, dc__json_key_at(stated),
                        "nothing reads the constant \"%s\"", stated->key);
        }
    }
    dc__arena_rewind(&scope->temp, saved);
}
