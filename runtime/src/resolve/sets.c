#include "resolve/sets.h"

typedef struct merger {
    dc__arena *arena;
    const dc__resolved_layer *resolved;
    bool may_dangle;
    dc__states states;
    dc__state_set *sets; /* those of `states`, with room for the layer's */
    dc__start *starts;   /* likewise */
} merger;

static void *widen(dc__arena *arena, const void *items, uint32_t count, uint32_t more,
                   size_t size) {
    void *wider = dc__arena_take(arena, ((size_t)count + more) * size);
    return count ? memcpy(wider, items, count * size) : wider;
}

static void cut(void *items, uint32_t *count, uint32_t index, size_t size) {
    char *at = (char *)items + index * size;
    memmove(at, at + size, (--*count - index) * size);
}

/* Forgets the start of a set: any, or only one that names `choice`. */
static void drop_start(merger *work, const char *set, const dc__choice *choice) {
    for (uint32_t i = 0; i < work->states.start_count; i++) {
        const char *name = work->starts[i].choice.text;
        if (strcmp(work->starts[i].set.text, set) == 0 &&
            (!choice || strcmp(name, choice->name) == 0 || dc__name_list_has(choice->was, name))) {
            cut(work->starts, &work->states.start_count, i, sizeof *work->starts);
            return;
        }
    }
}

static void add_earlier_names(const merger *work, const dc__state_set *set, dc__choice *choice,
                              dc__name_list was) {
    if (was.count == 0) {
        return;
    }
    dc__name *names =
        widen(work->arena, choice->was.items, choice->was.count, was.count, sizeof *names);
    for (uint32_t i = 0; i < was.count; i++) {
        const dc__name name = was.items[i];
        const uint32_t index = dc__set_find(set, name.text);
        const dc__choice *other = index == DC__NONE ? choice : &set->choices[index];
        if (other != choice && strcmp(other->name, name.text) != 0) {
            dc__error(work->arena->scope, DC_DUPLICATE_NAME, name.at,
                      "another choice also claims the earlier name \"%s\"", name.text);
        }
        names[choice->was.count + i] = name;
    }
    choice->was = (dc__name_list){names, choice->was.count + was.count};
}

/* Only an inherited choice is found by an earlier name: a layer may give a new one the name that it
 * takes from another. */
static uint32_t find_choice(const merger *work, const dc__state_set *set, const dc__state_set *old,
                            dc__name name) {
    const uint32_t inherited = old->choices ? dc__set_find(old, name.text) : DC__NONE;
    if (inherited == DC__NONE) {
        return DC__NONE;
    }
    const char *current = old->choices[inherited].name;
    if (strcmp(current, name.text) != 0) {
        dc__warning(work->arena->scope, DC_RENAMED, name.at,
                    "the choice \"%s\" is now called \"%s\"", name.text, current);
    }
    return dc__set_find(set, current);
}

static void merge_choices(merger *work, dc__state_set *set, const dc__stated_set *stated) {
    const dc__state_set old = *set;
    dc__choice *choices =
        widen(work->arena, old.choices, old.count, stated->count, sizeof *choices);
    set->choices = choices;
    for (uint32_t i = 0; i < stated->count; i++) {
        const dc__stated_choice *said = &stated->choices[i];
        uint32_t index = find_choice(work, set, &old, said->name);
        if (!said->layer && index != DC__NONE) {
            drop_start(work, set->name.text, &choices[index]);
            cut(choices, &set->count, index, sizeof *choices);
        }
        if (!said->layer) {
            continue;
        }
        if (index == DC__NONE) {
            index = set->count++;
            choices[index] = (dc__choice){said->name.text};
        }
        dc__choice *choice = &choices[index];
        const dc__applied_layer layer = {choice->layers, said->layer, .resolved = work->resolved};
        choice->layers = dc__arena_copy(work->arena, &layer, sizeof layer);
        choice->description = said->description ? said->description : choice->description;
        add_earlier_names(work, set, choice, said->was);
    }
}

static void merge_set(merger *work, const dc__stated_set *stated) {
    uint32_t index = dc__states_find(&work->states, stated->name.text);
    if (index == DC__NONE) {
        index = work->states.count++;
        work->sets[index] = (dc__state_set){0};
    }
    work->sets[index].name = stated->name;
    merge_choices(work, &work->sets[index], stated);
    if (stated->removes || (work->may_dangle && work->sets[index].count == 0)) {
        drop_start(work, stated->name.text, NULL);
        cut(work->sets, &work->states.count, index, sizeof *work->sets);
    }
}

static void refuse_size(dc__scope *scope, const char *at) {
    dc__error(scope, DC_LIMIT_EXCEEDED, at, "an entity has at most %d choices in all its sets",
              DC__MOST_STATES);
}

/* The place where a layer by itself says too much, which is not worth merging; or null. */
static const char *find_excess(const dc__stated_states *stated) {
    uint64_t choices = 0;
    for (uint32_t i = 0; i < stated->set_count; i++) {
        choices += stated->sets[i].count ? stated->sets[i].count : 1;
        if (choices > DC__MOST_STATES) {
            return stated->sets[i].name.at;
        }
    }
    return stated->start_count > DC__MOST_STATES ? stated->starts[DC__MOST_STATES].set.at : NULL;
}

static uint32_t count_choices(const dc__states *states) {
    uint32_t choices = 0;
    for (uint32_t i = 0; i < states->count; i++) {
        choices += states->sets[i].count;
    }
    return choices;
}

const dc__states *dc__sets_merge(dc__arena *arena, const dc__states *below,
                                 const dc__stated_states *stated,
                                 const dc__resolved_layer *resolved, bool may_dangle) {
    if (find_excess(stated)) {
        refuse_size(arena->scope, find_excess(stated));
        return below;
    }
    const dc__states old = below ? *below : (dc__states){0};
    merger work = {arena, resolved, may_dangle, old};
    work.sets = widen(arena, old.sets, old.count, stated->set_count, sizeof *work.sets);
    work.starts =
        widen(arena, old.starts, old.start_count, stated->start_count, sizeof *work.starts);
    work.states.sets = work.sets;
    work.states.starts = work.starts;
    for (uint32_t i = 0; i < stated->set_count; i++) {
        merge_set(&work, &stated->sets[i]);
    }
    for (uint32_t i = 0; i < stated->start_count; i++) {
        dc__start start = stated->starts[i];
        start.may_dangle = may_dangle;
        drop_start(&work, start.set.text, NULL);
        if (start.choice.text) {
            work.starts[work.states.start_count++] = start;
        }
    }
    if (count_choices(&work.states) > DC__MOST_STATES) {
        refuse_size(arena->scope, stated->sets[0].name.at);
        return below;
    }
    const bool is_empty = work.states.count == 0 && work.states.start_count == 0;
    return is_empty ? NULL : dc__arena_copy(arena, &work.states, sizeof work.states);
}
