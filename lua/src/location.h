/* Where a reference leads. location.c makes and follows references, and access.c uses them. */
#ifndef DIECAST_LUA_LOCATION_H
#define DIECAST_LUA_LOCATION_H

#include "reference.h"
#include "stored.h"

enum {
    DC__LUA_DEEPEST = 64,
    DC__LUA_INDEX_DIGITS = 10 /* of every item's key, so that a reference can follow its item */
};

typedef struct dc__lua_reference {
    const void *mark; /* tells it from any other userdata */
    dc__lua_root root;
    uint64_t serial; /* of its call, or for parameters of its turn */
    uint64_t replacements;
    bool is_replaced;
    uint32_t depth;
    size_t length;
    char keys[]; /* each ends with a zero byte */
} dc__lua_reference;

/* Where a reference leads, with room for one step more. */
typedef struct dc__lua_location {
    dc__lua_root *root;
    dc__lua_stored value;
    uint32_t depth;
    const char *keys[DC__LUA_DEEPEST + 1];
    dc__lua_trail trail[DC__LUA_DEEPEST + 2];
    char index[DC__LUA_INDEX_DIGITS + 1];
} dc__lua_location;

/* Null unless it is a handle of the running call. */
static inline dc__lua_root *dc__lua_root_of_handle(dc__lua_machine *machine, const void *handle) {
    const uint64_t index = (uintptr_t)handle ^ (uintptr_t)dc__lua_handle(machine->serial, 0);
    return index < machine->root_count ? &machine->roots[index] : NULL;
}

static inline bool dc__lua_is_current(const dc__lua_machine *machine,
                                      const dc__lua_reference *self) {
    return self->serial == (self->root.component.id ? machine->serial : machine->turn);
}

/** Null unless the value is a reference that is a full userdata. */
dc__lua_reference *dc__lua_to_reference(lua_State *state, int index);

void dc__lua_push_reference(lua_State *state, const dc__lua_root *root, const char *const *keys,
                            uint32_t depth);

/** False if the reference at an index has been replaced: then its copy is pushed. */
bool dc__lua_locate(lua_State *state, int index, dc__lua_location *at);

void dc__lua_step(lua_State *state, dc__lua_location *at, const char *key);

/** Writes an item's index as its key. */
void dc__lua_write_index(char key[DC__LUA_INDEX_DIGITS + 1], lua_Integer index);

/** Before a write: lets references to what is there keep their contents. */
void dc__lua_note_replacement(lua_State *state, const dc__lua_location *at);

/** Lets references to a sequence's items follow them. It pops the position of an item that was
 *  removed, or else a table from each old position to the new. */
void dc__lua_note_moves(lua_State *state, const dc__lua_location *at);

bool dc__lua_lies_in(const dc__lua_reference *inner, const dc__lua_reference *outer);

#endif
