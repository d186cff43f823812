#include "common/query.h"

#include <stdlib.h>

#include "common/memory.h"
#include "diecast/schema.h"

typedef struct reading {
    dc_world *world;
    dc_term *terms;
    size_t count;
    size_t capacity;
    dc_status status;
    const dc_json *culprit;
} reading;

static void add_term(reading *state, const dc_json *name, dc_term_kind kind) {
    if (state->status != DC_OK) {
        return;
    }
    state->terms = cli_reserve(state->terms, &state->capacity, state->count + 1, sizeof(dc_term));
    dc_term *term = &state->terms[state->count++];
    term->kind = kind;
    state->status = dc_component_find(state->world, dc_json_string(name), &term->component);
    state->culprit = name;
}

dc_status cli_query_read(dc_world *world, const dc_json *terms, dc_query *out,
                         const dc_json **culprit) {
    static const char *const keys[] = {[DC_TERM_ALL] = "all",
                                       [DC_TERM_ANY] = "any",
                                       [DC_TERM_NONE] = "none",
                                       [DC_TERM_DISABLED] = "disabled"};
    reading state = {.world = world, .culprit = terms};
    if (dc_json_string(terms)) {
        add_term(&state, terms, DC_TERM_ALL);
    }
    for (size_t kind = 0; kind < CLI_COUNT(keys); kind++) {
        const dc_json *names = dc_json_find(terms, keys[kind]);
        for (size_t i = 0; i < dc_json_count(names); i++) {
            add_term(&state, dc_json_item(names, i), (dc_term_kind)kind);
        }
    }
    if (state.status == DC_OK) {
        state.status = dc_query_create(world, state.terms, state.count, out);
    }
    if (culprit) {
        *culprit = state.culprit;
    }
    free(state.terms);
    return state.status;
}
