#include "merge/context.h"

void dc__context_restart(dc__context *context) {
    *context = (dc__context){context->scope,
                             dc__region_new(context->scope),
                             context->schemas,
                             context->index,
                             context->constants,
                             .large = context->large,
                             .effects = context->effects};
}

static uint32_t record(dc__context *context, dc__name name, uint32_t id, bool is_current) {
    if (context->region) {
        dc__arena *arena = &context->region->arena;
        /* An expression's result does not outlive its evaluation. */
        const char *text = context->is_evaluating ? dc__arena_strdup(arena, name.text) : name.text;
        const dc__indexed_prefab *prefab = &context->index->prefabs[id];
        DC__PUSH(arena, &context->lookups,
                 (dc__lookup){text, prefab->salt, id, prefab->abstract, is_current});
    }
    return id;
}

uint32_t dc__context_reference(dc__context *context, dc__name name, uint32_t found) {
    return found && found < DC__EARLIER_NAME ? record(context, name, found, true)
                                             : dc__context_prefab(context, name);
}

uint32_t dc__context_prefab(dc__context *context, dc__name name) {
    const dc__index *index = context->index;
    const dc_status unknown = index->incomplete ? DC_OK : DC_UNKNOWN_PREFAB;
    const uint32_t id = dc__names_look_up(context->scope, &index->names, name, "prefab", unknown);
    return id ? record(context, name, id, strcmp(index->names.entries[id].text, name.text) == 0)
              : 0;
}

uint32_t dc__context_concrete_prefab(dc__context *context, dc__name name) {
    const uint32_t id = dc__context_prefab(context, name);
    if (id && context->index->prefabs[id].abstract) {
        dc__error(context->scope, DC_ABSTRACT_PREFAB, name.at,
                  "the prefab \"%s\" is abstract: it can be extended, but not spawned", name.text);
        return 0;
    }
    return id;
}
