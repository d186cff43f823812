#include "resolve/clashes.h"

#include "expression/restate.h"
#include "resolve/conflicts.h"
#include "resolve/statements.h"

#include <stdlib.h>

enum {
    MOST_NAMES = 40
};

/* Who made a statement. */
typedef struct speaker {
    const dc__mod *mod;
    uint32_t patched; /* the id of the prefab that it patches, or 0 */
} speaker;

/* A patch's operator, and the heirs that restate its field. */
typedef struct shadow {
    const dc_json *adjustment;
    const char *field;
    const char *patched;
    DC__LIST(const char *) heirs; /* with repeats */
    bool misses_prefab; /* a value that is set by hand in one place is no cause by itself */
} shadow;

/* The statements of a stack that give one field a value of their own. */
typedef struct restatements {
    DC__LIST(uint32_t) indexes;
    uint32_t first; /* of those that come after the statement at hand */
} restatements;

/* An entity in the tree that is being walked. */
typedef struct place {
    const struct place *parent;
    const dc__shape *shape;
    uint32_t group; /* its parent's */
} place;

typedef struct auditor {
    dc__scope *scope;
    const dc__catalog *catalog;
    dc__context context;
    dc__ancestry ancestry;
    dc__map speakers;       /* by statement: those of patches and mods */
    bool *is_stated;        /* by component: whether any of those is about it */
    dc__map seen;           /* shapes and stacks */
    dc__map shadow_numbers; /* by operator: the index in `shadows`, plus one */
    DC__LIST(shadow) shadows;
    bool seeks_conflicts;
    bool only_adds_heirs; /* to the shadows that there are */

    /* The statement at hand. */
    const place *place;
    dc__statements statements;
    dc__map restatements; /* by field */
    uint32_t index;
    uint32_t patched;
} auditor;

static bool is_new(auditor *work, const void *object) {
    const uintptr_t key = (uintptr_t)object;
    return dc__map_put_copy(&work->scope->arena, &work->seen, &key, sizeof key)->number++ == 0;
}

static speaker speaker_of(const auditor *work, const dc_json *statement) {
    const uintptr_t key = (uintptr_t)statement;
    const dc__map_entry *entry = dc__map_find(&work->speakers, &key, sizeof key);
    return entry ? *(const speaker *)entry->constant : (speaker){0};
}

static void note_entry(auditor *work, const dc__entry *entry, speaker who) {
    dc__arena *arena = &work->scope->arena;
    const speaker *kept = dc__arena_copy(arena, &who, sizeof who);
    for (const dc__layer *layer = entry->layers; layer; layer = layer->next_in_entry) {
        for (uint32_t i = 0; i < layer->component_count; i++) {
            const uintptr_t key = (uintptr_t)layer->components[i].json;
            dc__map_put_copy(arena, &work->speakers, &key, sizeof key)->constant = kept;
            work->is_stated[layer->components[i].component] = true;
        }
    }
}

static void note_speakers(auditor *work, const dc__mod *const *mods) {
    const dc__catalog *catalog = work->catalog;
    for (uint32_t i = 0; i < catalog->files.count; i++) {
        const dc__prefab_file *file = catalog->files.items[i];
        const dc__mod *mod = work->seeks_conflicts ? mods[i] : NULL;
        for (uint32_t j = 0; (mod || file->has_patches) && j < file->entry_count; j++) {
            const uint32_t patched = file->entries[j]->is_patch ? catalog->index->ids[i][j].id : 0;
            if (mod || patched) {
                note_entry(work, file->entries[j], (speaker){mod, patched});
            }
        }
    }
}

/* Shadows */

static bool descends_from(auditor *work, const dc__shape *shape, uint32_t ancestor) {
    const dc__prefab_list lineage = dc__lineage(&work->context, &work->ancestry, shape->parents);
    bool found = false;
    for (uint32_t i = 0; !found && i < lineage.count; i++) {
        found = lineage.items[i]->id == ancestor;
    }
    return found;
}

static bool is_heir(auditor *work, const char *layer) {
    const uint32_t id = dc__names_find(&work->catalog->index->names, layer);
    const dc__prefab *prefab = id ? dc__catalog_prefab(work->catalog, id) : NULL;
    return prefab && descends_from(work, prefab->shape, work->patched);
}

/* Whether a statement is in a child's own layer, or in an override of it that is not a choice's. */
static bool is_childs_own(const dc__shape *shape, const dc__statement *statement) {
    bool found = false;
    for (const dc__applied_layer *at = shape->own_layers; at && !found; at = at->earlier) {
        const bool counts = !at->is_chosen && !at->path.text;
        for (uint32_t i = 0; counts && !found && i < at->layer->component_count; i++) {
            found = at->layer->components[i].json == statement->json;
        }
    }
    return found;
}

/* "Camp/Guard": the way to a member of the place's group from the prefab that speaks of it. */
static const char *path_from(auditor *work, const char *author, const place *at, uint32_t rank) {
    const uint32_t id = dc__names_find(&work->catalog->index->names, author);
    const place *parent = at->parent;
    const bool starts = !parent->parent || (id && parent->shape->prefab == id) ||
                        descends_from(work, parent->shape, id);
    return dc__arena_format(&work->scope->arena, "%s/%s",
                            starts ? author : path_from(work, author, parent, 0),
                            dc__slots_member(parent->shape->slots, at->group, rank)->key->data);
}

static bool is_child(const char *heir) {
    return strchr(heir, '/') != NULL;
}

static void add_heir(auditor *work, const dc_json *adjustment, const dc__field_path *path,
                     const char *heir) {
    dc__arena *arena = &work->scope->arena;
    const uintptr_t key = (uintptr_t)adjustment;
    dc__map_entry *entry = dc__map_put_copy(arena, &work->shadow_numbers, &key, sizeof key);
    if (!entry->number && !work->only_adds_heirs) {
        DC__PUSH(arena, &work->shadows,
                 (shadow){adjustment, dc__field_path_text(arena, path),
                          work->statements.items[work->index].layer});
        entry->number = work->shadows.count;
    }
    if (entry->number) {
        shadow *found = &work->shadows.items[entry->number - 1];
        DC__PUSH(arena, &found->heirs, heir);
        found->misses_prefab |= !work->only_adds_heirs && !is_child(heir);
    }
}

/* Found once for each field, or many patches would each look through all the others. */
static const restatements *find_restatements(auditor *work, const dc__field_path *path) {
    dc__arena *temp = &work->scope->temp;
    dc__map_entry *entry =
        dc__map_put_text(temp, &work->restatements, dc__field_path_text(temp, path));
    const bool is_known = entry->pointer != NULL;
    restatements *found = is_known ? entry->pointer : DC__NEW(temp, restatements);
    entry->pointer = found;
    for (uint32_t i = work->index + 1; !is_known && i < work->statements.count; i++) {
        const dc_json *value = dc__statement_at(work->statements.items[i].json, path);
        if (value && dc__statement_is_whole(value)) {
            DC__PUSH(temp, &found->indexes, i);
        }
    }
    while (found->first < found->indexes.count &&
           found->indexes.items[found->first] <= work->index) {
        found->first++;
    }
    return found;
}

/* If something other than an heir overwrites it first, no heir is the cause. */
static void check_adjustment(void *user, const dc_json *adjustment, const dc__field_path *path) {
    auditor *work = user;
    const dc__statement *statement = &work->statements.items[work->index];
    if (dc__author_is_choice(statement->layer)) {
        return;
    }
    const place *at = work->place;
    const restatements *found = find_restatements(work, path);
    for (uint32_t i = found->first; i < found->indexes.count; i++) {
        const dc__statement *later = &work->statements.items[found->indexes.items[i]];
        if (dc__statement_at(later->json, path)->kind == DC_JSON_NULL) {
            return;
        }
        if (at->parent && is_childs_own(at->shape, later) && !is_childs_own(at->shape, statement)) {
            for (uint32_t j = 0; j < at->parent->shape->groups[at->group].members; j++) {
                add_heir(work, adjustment, path, path_from(work, later->layer, at, j));
            }
        } else if (is_heir(work, later->layer)) {
            add_heir(work, adjustment, path, later->layer);
        } else {
            return;
        }
    }
}

static int prefabs_first(const void *a, const void *b) {
    const char *left = *(const char *const *)a;
    const char *right = *(const char *const *)b;
    const int order = (int)is_child(left) - (int)is_child(right);
    return order ? order : strcmp(left, right);
}

static void report_shadow(dc__scope *scope, const shadow *found) {
    const char **heirs = found->heirs.items;
    qsort((void *)heirs, found->heirs.count, sizeof *heirs, prefabs_first);
    const char *list = "";
    uint32_t count = 0;
    for (uint32_t i = 0; i < found->heirs.count; i++) {
        if ((i == 0 || strcmp(heirs[i - 1], heirs[i]) != 0) && count++ < MOST_NAMES) {
            list = dc__arena_format(&scope->arena, "%s%s\"%s\"", list, i ? ", " : "", heirs[i]);
        }
    }
    if (count > MOST_NAMES) {
        list =
            dc__arena_format(&scope->arena, "%s and %u more", list, (unsigned)count - MOST_NAMES);
    }
    dc__warning(scope, DC_PATCH_SHADOWED, found->adjustment->at,
                "this \"%s\" does not reach %s, which restate%s \"%s\"; to reach every heir, write "
                "\"patch_all\": {\"extends\": \"%s\"}",
                dc__adjustment_in(found->adjustment), list, count == 1 ? "s" : "", found->field,
                found->patched);
}

/* The walk */

/* A choice is there to differ from the other layers, so it competes only with choices. */
static void check_conflicts(auditor *work, const dc__part *part) {
    dc__mod_statement *all =
        DC__NEW_ARRAY(&work->scope->temp, dc__mod_statement, work->statements.count);
    uint32_t first_choice = work->statements.count;
    for (uint32_t i = work->statements.count; i-- > 0;) {
        const dc__statement *statement = &work->statements.items[i];
        all[i] = (dc__mod_statement){statement->json, speaker_of(work, statement->json).mod};
        first_choice = dc__author_is_choice(statement->layer) ? i : first_choice;
    }
    /* A statement is known by its `below`, apart from the stack that ends in it. */
    for (const dc__stack *at = part->stack; at && is_new(work, &at->below); at = at->below) {
        const uint32_t first = at->height > first_choice ? first_choice : 0;
        dc__conflicts_check(work->scope, part->name, part->type, all + first, at->height - first);
    }
}

static void check_part(auditor *work, const dc__part *part) {
    if (!part->stack || part->stack->height < 2 || !is_new(work, part->stack)) {
        return;
    }
    const dc__arena_mark mark = dc__arena_save(&work->scope->temp);
    work->statements = dc__stack_statements(work->scope, part->stack);
    work->restatements = (dc__map){0};
    for (work->index = 0; work->index + 1 < work->statements.count; work->index++) {
        const dc_json *statement = work->statements.items[work->index].json;
        work->patched = speaker_of(work, statement).patched;
        if (work->patched) {
            dc__each_adjustment(part->type, statement, &(dc__field_path){.name = part->name},
                                check_adjustment, work);
        }
    }
    if (work->seeks_conflicts && !work->only_adds_heirs) {
        check_conflicts(work, part);
    }
    dc__arena_rewind(&work->scope->temp, mark);
}

static void check_shape(auditor *work, const place *at) {
    const dc__shape *shape = at->shape;
    if (!is_new(work, shape)) {
        return;
    }
    work->place = at;
    for (uint32_t i = 0; i < shape->part_count; i++) {
        if (work->is_stated[shape->components[i]]) {
            check_part(work, shape->parts[i]);
        }
    }
    work->place = NULL;
    for (uint32_t i = 0; i < shape->group_count; i++) {
        check_shape(work, &(place){at, shape->groups[i].shape, i});
    }
}

/* `only` is by id, or null for all. */
static void check_prefabs(auditor *work, const bool *only) {
    for (uint32_t id = 1; id < work->catalog->index->names.count; id++) {
        const dc__prefab *prefab = !only || only[id] ? dc__catalog_prefab(work->catalog, id) : NULL;
        if (prefab) {
            check_shape(work, &(place){.shape = prefab->shape});
        }
        for (uint32_t i = 0; prefab && i < prefab->alternative_count; i++) {
            check_shape(work, &(place){.shape = prefab->alternatives[i]});
        }
    }
}

static void check_constants(dc__scope *scope, const dc__constants *constants) {
    for (uint32_t i = 0; i < constants->all.count; i++) {
        const dc__constant *constant = &constants->all.items[i];
        for (uint32_t count = 2; count <= constant->layers.count; count++) {
            dc__conflicts_check(scope, constant->stated->key, NULL, constant->layers.items, count);
        }
    }
}

/* The files are in the order of the mods, so if there are two, the last is not the first's. */
static bool has_two_mods(const dc__mod *const *mods, uint32_t count) {
    for (uint32_t i = 0; mods && i < count; i++) {
        if (mods[i]) {
            return mods[i] != mods[count - 1];
        }
    }
    return false;
}

void dc__clashes_report(dc__scope *scope, const dc__catalog *catalog, const dc__catalog *previous,
                        const dc__mod *const *mods, const bool *resolved) {
    auditor work = {scope,
                    catalog,
                    {scope, .index = catalog->index},
                    .is_stated = DC__NEW_ARRAY(&scope->arena, bool, catalog->schemas->names.count),
                    .seeks_conflicts = has_two_mods(mods, catalog->files.count)};
    if (!previous || previous->constants != catalog->constants) {
        check_constants(scope, catalog->constants);
    }
    note_speakers(&work, mods);
    if (work.speakers.count == 0) {
        return;
    }
    const bool has_same_mods = previous && previous->mods_region == catalog->mods_region;
    check_prefabs(&work, has_same_mods ? resolved : NULL);
    if (has_same_mods && work.shadows.count > 0) {
        work.only_adds_heirs = true;
        check_prefabs(&work, NULL);
    }
    for (uint32_t i = 0; i < work.shadows.count; i++) {
        if (work.shadows.items[i].misses_prefab) {
            report_shadow(scope, &work.shadows.items[i]);
        }
    }
}
