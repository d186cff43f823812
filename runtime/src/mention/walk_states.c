/* Sets of states and their choices. The first layer that has one defines it. */
#include "mention/walk.h"

static const dc_json *find_set(dc__written_layer layer, const char *set) {
    const dc_json *found = dc_json_find(dc__layer_part(layer, "states"), set);
    return dc_json_kind_of(found) == DC_JSON_OBJECT ? found : NULL;
}

static const dc_json *first_set(const dc__outline *entity, const char *set) {
    const dc_json *found = NULL;
    for (uint32_t i = 0; entity && !found && i < entity->layers.count; i++) {
        found = find_set(entity->layers.items[i], set);
    }
    return found;
}

static const dc_json *first_choice(const dc__outline *entity, const char *set, const char *name) {
    const dc_json *renamed = NULL;
    const dc_json *found = NULL;
    for (uint32_t i = 0; entity && !found && !renamed && i < entity->layers.count; i++) {
        const dc_json *choices = find_set(entity->layers.items[i], set);
        found = dc_json_find(choices, name);
        for (uint32_t j = 0; choices && !found && j < choices->count; j++) {
            renamed = dc__was_called(&choices->items[j], name) ? &choices->items[j] : renamed;
        }
    }
    return found ? found : renamed;
}

static void tell(dc__walk *walk, dc__mention mention, dc__symbol_kind kind, const dc_json *first) {
    const dc__name name = first ? dc__json_key_name(first) : (dc__name){0};
    mention.parent = walk->site.entity;
    mention.role = first == mention.token ? DC__DEFINES : DC__USES;
    dc__walk_tell(walk, mention, (dc__symbol){kind, name.text, name.at});
}

static void tell_set(dc__walk *walk, const dc_json *set) {
    tell(walk, dc__mention_of(set, true), DC__SYMBOL_STATE_SET,
         first_set(walk->site.entity, set->key));
}

static void tell_choice(dc__walk *walk, const dc_json *set, dc__mention mention) {
    mention.holder = set;
    tell(walk, mention, DC__SYMBOL_STATE,
         first_choice(walk->site.entity, set->key, mention.written));
}

void dc__walk_choices(dc__walk *walk, const dc_json *choices) {
    for (uint32_t i = 0; dc_json_kind_of(choices) == DC_JSON_OBJECT && i < choices->count; i++) {
        const dc_json *set = &choices->items[i];
        if (!dc__walk_enters(walk, choices, i)) {
            continue;
        }
        tell_set(walk, set);
        if (set->kind == DC_JSON_STRING) {
            tell_choice(walk, set, dc__mention_of(set, false));
        }
    }
}

void dc__walk_states(dc__walk *walk, const dc_json *states,
                     void (*each)(dc__walk *walk, const dc_json *layer)) {
    const dc__site_choice *outer = walk->site.choice;
    for (uint32_t i = 0; dc_json_kind_of(states) == DC_JSON_OBJECT && i < states->count; i++) {
        const dc_json *set = &states->items[i];
        if (!dc__walk_enters(walk, states, i)) {
            continue;
        }
        tell_set(walk, set);
        for (uint32_t j = 0; set->kind == DC_JSON_OBJECT && j < set->count; j++) {
            if (dc__walk_enters(walk, set, j)) {
                tell_choice(walk, set, dc__mention_of(&set->items[j], true));
                walk->site.choice =
                    &(dc__site_choice){outer, walk->site.entity, {set->key, set->items[j].key}};
                each(walk, &set->items[j]);
                walk->site.choice = outer;
            }
        }
    }
}
