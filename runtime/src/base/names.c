#include "base/names.h"

#include "base/dictionary.h"
#include "base/scope.h"

bool dc__name_is_valid(const char *text) {
    if (text[0] == '\0' || text[0] == '$' || text[0] == '#') {
        return false;
    }
    if (text[0] == '.' && (text[1] == '\0' || strcmp(text, "..") == 0)) {
        return false;
    }
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        const bool control =
            *at < 0x20 || *at == 0x7f || (*at == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0);
        if (control || *at == '/' || *at == '[' || *at == ']') {
            return false;
        }
    }
    return true;
}

bool dc__name_check(dc__scope *scope, dc__name name, const char *noun) {
    if (dc__name_is_valid(name.text)) {
        return true;
    }
    dc__error(scope, DC_INVALID_VALUE, name.at,
              "\"%s\" cannot name a %s: a name is not empty, \".\" or \"..\", does not start with "
              "$ or #, and has no /, [, ] or control character",
              name.text, noun);
    return false;
}

bool dc__name_list_has(dc__name_list list, const char *text) {
    for (uint32_t i = 0; i < list.count; i++) {
        if (strcmp(list.items[i].text, text) == 0) {
            return true;
        }
    }
    return false;
}

typedef struct assignment {
    dc__arena *arena;
    const dc__names *previous;
    const char *noun;
    dc__name_entry *entries;
    uint32_t count;
    dc__map ids;
} assignment;

/* The id that was last called `text`, if no claim has taken it yet. */
static uint32_t vacant_id(const assignment *work, const char *text) {
    const uint32_t id = dc__names_id(work->previous, text);
    const bool vacant = id && !work->entries[id].defined && work->entries[id].successor == id;
    return vacant && strcmp(work->previous->entries[id].text, text) == 0 ? id : 0;
}

static void report_duplicate(const assignment *work, dc__name name, const char *other,
                             const char *what) {
    dc__scope *scope = work->arena->scope;
    dc__diagnose_as(scope, (dc__diagnostic){DC_SEVERITY_ERROR, DC_DUPLICATE_NAME, name.at, other},
                    "another %s %s \"%s\"", work->noun, what, name.text);
}

static void define(assignment *work, dc__claim *claim, dc__map_entry *entry, uint32_t id) {
    claim->id = id;
    work->entries[id] = (dc__name_entry){entry->key, id, true};
}

/* While ids are being chosen, the map's entries hold the index of their claim, plus one. */
static dc__map_entry **claim_current_names(assignment *work, dc__claim *claims, uint32_t count) {
    dc__map_entry **entries = DC__NEW_ARRAY(&work->arena->scope->temp, dc__map_entry *, count);
    for (uint32_t i = 0; i < count; i++) {
        dc__claim *claim = &claims[i];
        claim->id = 0;
        dc__map_entry *entry = dc__map_put_text(work->arena, &work->ids,
                                                dc__arena_strdup(work->arena, claim->name.text));
        if (entry->number) {
            report_duplicate(work, claim->name, claims[entry->number - 1].name.at,
                             "is already named");
            continue;
        }
        entry->number = i + 1;
        entries[i] = entry;
        const uint32_t id = vacant_id(work, claim->name.text);
        if (id && (work->previous->entries[id].defined || claim->was.count == 0)) {
            define(work, claim, entry, id);
        }
    }
    return entries;
}

/* An id that goes by one of the claim's earlier names is taken over, or else merged into its own.
 */
static void choose_id(assignment *work, dc__claim *claim, dc__map_entry *entry) {
    for (uint32_t i = 0; i <= claim->was.count; i++) {
        const bool earlier = i < claim->was.count;
        const char *text = earlier ? claim->was.items[i].text : claim->name.text;
        const uint32_t id =
            earlier && dc__map_find_text(&work->ids, text) ? 0 : vacant_id(work, text);
        if (id && claim->id) {
            work->entries[id].successor = claim->id;
        } else if (id) {
            define(work, claim, entry, id);
        }
    }
    if (!claim->id) {
        define(work, claim, entry, work->count++);
    }
}

static void claim_earlier_names(assignment *work, const dc__claim *claims, uint32_t count) {
    dc__map places = {0};
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; claims[i].id && j < claims[i].was.count; j++) {
            const dc__name name = claims[i].was.items[j];
            const dc__map_entry *taken = dc__map_find_text(&work->ids, name.text);
            const dc__map_entry *place = dc__map_find_text(&places, name.text);
            if (place && taken->number != claims[i].id) {
                report_duplicate(work, name, place->constant, "also claims the earlier name");
            } else if (!taken) {
                const char *text = dc__arena_strdup(work->arena, name.text);
                dc__map_put_text(work->arena, &work->ids, text)->number = claims[i].id;
                dc__map_put_text(&work->arena->scope->temp, &places, text)->constant = name.at;
            }
        }
    }
}

static void keep_abandoned_name(assignment *work, uint32_t id, const char *text) {
    dc__name_entry *entry = &work->entries[id];
    entry->text = dc__arena_strdup(work->arena, text);
    dc__map_entry *slot =
        entry->successor == id ? dc__map_put_text(work->arena, &work->ids, entry->text) : NULL;
    if (slot && !slot->number) {
        slot->number = id;
    }
}

dc__names dc__names_assign(dc__arena *arena, const dc__names *previous, dc__claim *claims,
                           uint32_t claim_count, dc__name_list mentioned, const char *noun) {
    const dc__arena_mark mark = dc__arena_save(&arena->scope->temp);
    assignment work = {arena, previous, noun, .count = previous->count ? previous->count : 1};
    work.entries =
        DC__NEW_ARRAY(arena, dc__name_entry, (size_t)work.count + claim_count + mentioned.count);
    for (uint32_t id = 1; id < previous->count; id++) {
        work.entries[id].successor = previous->entries[id].successor;
    }
    dc__map_reserve(arena, &work.ids, (size_t)claim_count + 1);
    dc__map_entry **entries = claim_current_names(&work, claims, claim_count);
    for (uint32_t i = 0; i < claim_count; i++) {
        if (entries[i]) {
            choose_id(&work, &claims[i], entries[i]);
            entries[i]->number = claims[i].id;
        }
    }
    claim_earlier_names(&work, claims, claim_count);
    for (uint32_t id = 1; id < previous->count; id++) {
        work.entries[id].successor = work.entries[work.entries[id].successor].successor;
        if (!work.entries[id].defined) {
            keep_abandoned_name(&work, id, previous->entries[id].text);
        }
    }
    for (uint32_t i = 0; i < mentioned.count; i++) {
        if (!dc__map_find_text(&work.ids, mentioned.items[i].text)) {
            work.entries[work.count].successor = work.count;
            keep_abandoned_name(&work, work.count++, mentioned.items[i].text);
        }
    }
    dc__arena_rewind(&arena->scope->temp, mark);
    return (dc__names){work.entries, work.count, work.ids};
}

uint32_t dc__names_id(const dc__names *names, const char *text) {
    const dc__map_entry *entry = dc__map_find_text(&names->ids, text);
    return entry ? (uint32_t)entry->number : 0;
}

uint32_t dc__names_find(const dc__names *names, const char *text) {
    const uint32_t id = dc__names_id(names, text);
    return id && names->entries[id].defined ? id : 0;
}

static const char *defined_name_at(const void *entries, uint32_t id) {
    const dc__name_entry *entry = (const dc__name_entry *)entries + id;
    return id && entry->defined ? entry->text : NULL;
}

const char *dc__names_nearest(dc__scope *scope, const dc__names *names, const char *text) {
    return dc__suggest(scope, (dc__candidates){names->entries, names->count, defined_name_at},
                       text);
}

uint32_t dc__names_look_up(dc__scope *scope, const dc__names *names, dc__name name,
                           const char *noun, dc_status unknown) {
    const uint32_t id = dc__names_find(names, name.text);
    if (id && strcmp(names->entries[id].text, name.text) != 0) {
        dc__warning(scope, DC_RENAMED, name.at, "the %s \"%s\" is now called \"%s\"", noun,
                    name.text, names->entries[id].text);
    } else if (!id && unknown != DC_OK) {
        dc__error(scope, unknown, name.at, "there is no %s \"%s\"%s", noun, name.text,
                  dc__did_you_mean(scope, dc__names_nearest(scope, names, name.text)));
    }
    return id;
}
