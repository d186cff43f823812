/* Names, and the ids that stay with them across reloads and renames. */
#ifndef DIECAST_BASE_NAMES_H
#define DIECAST_BASE_NAMES_H

#include "base/map.h"

/** A name and the place where it was written. */
typedef struct dc__name {
    const char *text;
    const char *at;
} dc__name;

typedef struct dc__name_list {
    const dc__name *items;
    uint32_t count;
} dc__name_list;

/** A thing that wants a name: a component or a prefab. */
typedef struct dc__claim {
    dc__name name;
    dc__name_list was;
    uint32_t id; /**< set by dc__names_assign; 0 if an earlier claim has the name */
} dc__claim;

typedef struct dc__name_entry {
    const char *text;
    uint32_t successor; /**< its own id, or that of the thing that it was merged into */
    bool defined;       /**< false once nothing claims it */
} dc__name_entry;

/** Immutable. Zero is empty. Ids start at 1 and are never reused for another name. */
typedef struct dc__names {
    const dc__name_entry *entries; /**< by id */
    uint32_t count;                /**< one past the last id, or 0 */
    dc__map ids;                   /**< current, earlier and abandoned names */
} dc__names;

/** Whether a component, prefab, child or system may be called this. */
bool dc__name_is_valid(const char *text);

/** As dc__name_is_valid, with a DC_INVALID_VALUE error. `noun` is "prefab", say. */
bool dc__name_check(dc__scope *scope, dc__name name, const char *noun);

bool dc__name_list_has(dc__name_list list, const char *text);

/** Gives each claim the id that its name, or else an earlier name, has in `previous`, or a new one.
 *  Two claims to one name are DC_DUPLICATE_NAME at the later. Each `mentioned` name gets an id even
 *  if nothing claims it. The result copies its text into the arena. */
dc__names dc__names_assign(dc__arena *arena, const dc__names *previous, dc__claim *claims,
                           uint32_t claim_count, dc__name_list mentioned, const char *noun);

/** The id of a current, earlier or abandoned name, or 0. */
uint32_t dc__names_id(const dc__names *names, const char *text);

/** The id of the defined thing with this current or earlier name, or 0. */
uint32_t dc__names_find(const dc__names *names, const char *text);

/** The defined name that an unknown one may be a misspelling of, or null. */
const char *dc__names_nearest(dc__scope *scope, const dc__names *names, const char *text);

/** As dc__names_find, with the warning DC_RENAMED for an earlier name and, unless `unknown` is
 * DC_OK, that error and a suggestion for an unknown one. */
uint32_t dc__names_look_up(dc__scope *scope, const dc__names *names, dc__name name,
                           const char *noun, dc_status unknown);

/** The id that an id has become: itself, unless it was merged. 0 if it was never given out. */
static inline uint32_t dc__names_follow(const dc__names *names, uint32_t id) {
    return id < names->count ? names->entries[id].successor : 0;
}

/** The current or last name of an id, or null. */
static inline const char *dc__names_text(const dc__names *names, uint32_t id) {
    return id < names->count ? names->entries[names->entries[id].successor].text : NULL;
}

#endif
