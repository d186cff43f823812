#include "merge/effects.h"

static const char *describe(dc__scope *scope, const char *what, const dc__field_path *from) {
    return from ? dc__arena_format(&scope->arena, "this removes nothing: \"%s\" has no \"%s\"",
                                   dc__field_path_text(&scope->temp, from), what)
                : dc__arena_format(&scope->arena,
                                   "this removes nothing: no component \"%s\" is inherited", what);
}

void dc__effects_note(const dc__context *context, dc__name what, const char *layer,
                      const dc__field_path *from, bool has_removed) {
    dc__effects *effects = context->effects;
    if (!effects || !layer || !what.at) {
        return;
    }
    dc__arena *arena = &context->scope->arena;
    dc__map_entry *entry = dc__map_put_copy(arena, &effects->by_place, &what.at, sizeof what.at);
    if (!entry->number) {
        const char *message = has_removed ? NULL : describe(context->scope, what.text, from);
        DC__PUSH(arena, &effects->all, (dc__effect){what.at, layer, message});
        entry->number = effects->all.count;
    } else if (has_removed) {
        effects->all.items[entry->number - 1].message = NULL;
    }
}

void dc__effects_report_layer(dc__scope *scope, const dc__effects *effects, const char *layer) {
    for (uint32_t i = 0; i < effects->all.count; i++) {
        const dc__effect *effect = &effects->all.items[i];
        if (effect->layer == layer && effect->message) {
            dc__warning(scope, DC_NO_EFFECT, effect->at, "%s", effect->message);
        }
    }
}

void dc__effects_report(dc__scope *scope, const dc__effects *effects, const dc__index *index,
                        const bool *resolved) {
    for (uint32_t i = 0; i < effects->all.count; i++) {
        const dc__effect *effect = &effects->all.items[i];
        const uint32_t id = effect->message ? dc__names_find(&index->names, effect->layer) : 0;
        /* A mixin that nothing extends has yet to apply anywhere. */
        if (id && resolved[id] &&
            (!index->prefabs[id].abstract || index->prefabs[id].dependant_count > 0)) {
            dc__warning(scope, DC_NO_EFFECT, effect->at, "%s", effect->message);
        }
    }
}
