#include "shape/states.h"

#include "base/scope.h"
#include "base/suggest.h"

uint32_t dc__states_find(const dc__states *states, const char *set) {
    for (uint32_t i = 0; states && i < states->count; i++) {
        if (strcmp(states->sets[i].name.text, set) == 0) {
            return i;
        }
    }
    return DC__NONE;
}

uint32_t dc__set_find(const dc__state_set *set, const char *choice) {
    uint32_t renamed = DC__NONE;
    for (uint32_t i = 0; i < set->count; i++) {
        if (strcmp(set->choices[i].name, choice) == 0) {
            return i;
        }
        if (renamed == DC__NONE && dc__name_list_has(set->choices[i].was, choice)) {
            renamed = i;
        }
    }
    return renamed;
}

const dc__choice *dc__states_choice(const dc__states *states, dc__named_choice named) {
    const uint32_t set = dc__states_find(states, named.set);
    const uint32_t choice = set == DC__NONE ? set : dc__set_find(&states->sets[set], named.choice);
    return choice == DC__NONE ? NULL : &states->sets[set].choices[choice];
}

static void choose(const dc__states *states, dc__named_choice named, uint32_t *chosen) {
    const uint32_t set = dc__states_find(states, named.set);
    const uint32_t choice = set == DC__NONE ? set : dc__set_find(&states->sets[set], named.choice);
    if (choice != DC__NONE) {
        chosen[set] = choice;
    }
}

const uint32_t *dc__states_select(dc__arena *arena, const dc__states *states,
                                  dc__selection selection) {
    uint32_t *chosen = DC__NEW_ARRAY(arena, uint32_t, states->count);
    for (uint32_t i = 0; i < states->start_count; i++) {
        const dc__start *start = &states->starts[i];
        choose(states, (dc__named_choice){start->set.text, start->choice.text}, chosen);
    }
    for (uint32_t i = 0; i < selection.count; i++) {
        choose(states, selection.items[i], chosen);
    }
    return chosen;
}

const dc__choice *dc__states_look_up(dc__scope *scope, const dc__states *states, const char *label,
                                     dc__name set, dc__name choice) {
    const uint32_t index = dc__states_find(states, set.text);
    dc__suggestion near = {index == DC__NONE ? set.text : choice.text};
    if (!states || index == DC__NONE) {
        for (uint32_t i = 0; states && i < states->count; i++) {
            dc__suggestion_offer(&near, states->sets[i].name.text);
        }
        dc__error(scope, DC_UNKNOWN_STATE, set.at, "\"%s\" has no set of states \"%s\"%s", label,
                  set.text, dc__did_you_mean(scope, near.best));
        return NULL;
    }
    const uint32_t found = dc__set_find(&states->sets[index], choice.text);
    if (found != DC__NONE) {
        return &states->sets[index].choices[found];
    }
    for (uint32_t i = 0; i < states->sets[index].count; i++) {
        dc__suggestion_offer(&near, states->sets[index].choices[i].name);
    }
    dc__error(scope, DC_UNKNOWN_STATE, choice.at, "the set \"%s\" of \"%s\" has no choice \"%s\"%s",
              set.text, label, choice.text, dc__did_you_mean(scope, near.best));
    return NULL;
}

void dc__states_check(dc__scope *scope, const dc__states *states, const char *label) {
    for (uint32_t i = 0; i < states->count; i++) {
        const dc__name name = states->sets[i].name;
        if (states->sets[i].count == 0) {
            dc__error(scope, DC_INVALID_VALUE, name.at,
                      "the set \"%s\" has no choice to be in: give it one, or remove it with null",
                      name.text);
        }
    }
    for (uint32_t i = 0; i < states->start_count; i++) {
        const dc__start *start = &states->starts[i];
        const dc__choice *choice =
            start->may_dangle ? NULL
                              : dc__states_look_up(scope, states, label, start->set, start->choice);
        if (choice && strcmp(choice->name, start->choice.text) != 0) {
            dc__warning(scope, DC_RENAMED, start->choice.at,
                        "the choice \"%s\" is now called \"%s\"", start->choice.text, choice->name);
        }
    }
}
