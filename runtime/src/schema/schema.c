#include "schema/schema.h"

#include "base/scope.h"
#include "base/suggest.h"
#include "schema/compile.h"

#include <stdlib.h>

/* A chain of n components that each require the next has n * n / 2 requirements in all. */
enum {
    MOST_REQUIREMENTS = 1 << 24
};

/* What dc__schemas_compile returns is the first member of this. */
typedef struct schema_set {
    dc__schemas schemas;
    const dc__compiled *
        *items; /**< the input's files, then its labels; null if a file has no root */
    uint32_t file_count;
    uint32_t count;
    uint32_t component_bytes;
} schema_set;

static bool is_current(const dc__compiled *compiled, const dc__schema_input *input,
                       uint32_t index) {
    if (!compiled) {
        return false;
    }
    if (index >= input->file_count) {
        const char *label = input->labels.items[index - input->file_count].text;
        return !compiled->source && strcmp(compiled->component.name.text, label) == 0;
    }
    bool current = compiled->source == input->files[index];
    /* Later files may no longer be reached once an earlier one has changed. */
    for (uint32_t i = 0; current && i < compiled->opened_count; i++) {
        current = input->open(input->user, compiled->opened[i]->path) == compiled->opened[i];
    }
    return current;
}

static bool is_unchanged(const schema_set *set, const dc__schema_input *input) {
    bool same = set->file_count == input->file_count &&
                set->count == input->file_count + input->labels.count;
    for (uint32_t i = 0; same && i < set->count; i++) {
        same = is_current(set->items[i], input, i);
    }
    return same;
}

/* Files are found by their paths and labels by their names, each in a map of their own. */
static void index_previous(dc__arena *arena, const schema_set *set, dc__map maps[2]) {
    for (uint32_t i = 0; set && i < set->count; i++) {
        const dc__compiled *compiled = set->items[i];
        if (compiled) {
            const bool label = !compiled->source;
            const char *key = label ? compiled->component.name.text : compiled->source->path;
            dc__map_put_text(arena, &maps[label], key)->constant = compiled;
        }
    }
}

static void compile_items(dc__scope *scope, schema_set *set, const schema_set *previous,
                          const dc__schema_input *input) {
    dc__map kept[2] = {0};
    index_previous(&scope->temp, previous, kept);
    set->schemas.incomplete = input->incomplete;
    for (uint32_t i = 0; i < set->count; i++) {
        const bool label = i >= input->file_count;
        const dc__name name =
            label ? input->labels.items[i - input->file_count] : (dc__name){input->files[i]->path};
        const dc__map_entry *entry = dc__map_find_text(&kept[label], name.text);
        if (entry && is_current(entry->constant, input, i)) {
            set->items[i] = entry->constant;
        } else if (label) {
            set->items[i] = dc__compile_label(scope, name, input->labels_region);
        } else if (input->files[i]->root) {
            set->items[i] = dc__compile_file(scope, input, input->files[i]);
        } else {
            set->schemas.incomplete = true;
            continue;
        }
        dc__region_hold(set->schemas.region, set->items[i]->component.region);
    }
}

/* The item that comes at a position when the labels stand where the manifest sorts among the files,
 * so that of two claims to a name the later is reported. */
static uint32_t item_in_file_order(const schema_set *set, uint32_t manifest, uint32_t position) {
    const uint32_t labels = set->count - set->file_count;
    if (position < manifest) {
        return position;
    }
    return position < manifest + labels ? set->file_count + position - manifest : position - labels;
}

static const dc__component *without_type(dc__arena *arena, const dc__component *component) {
    dc__component *copy = dc__arena_copy(arena, component, sizeof *component);
    copy->type = NULL;
    return copy;
}

static void assign_ids(dc__scope *scope, schema_set *set, const dc__names *previous,
                       const dc__schema_input *input) {
    uint32_t manifest = 0;
    while (manifest < set->file_count &&
           strcmp(input->files[manifest]->path, "manifest.json") < 0) {
        manifest++;
    }
    dc__claim *claims = DC__NEW_ARRAY(&scope->temp, dc__claim, set->count);
    const dc__component **claimants =
        DC__NEW_ARRAY(&scope->temp, const dc__component *, set->count);
    uint32_t count = 0;
    for (uint32_t position = 0; position < set->count; position++) {
        const uint32_t i = item_in_file_order(set, manifest, position);
        const dc__component *component = set->items[i] ? &set->items[i]->component : NULL;
        if (component && component->name.text) {
            /* A label that was kept has its place in an older manifest. */
            const bool label = i >= set->file_count;
            claims[count].name = label ? input->labels.items[i - set->file_count] : component->name;
            claims[count].was = component->was;
            claimants[count++] = component;
        }
    }
    dc__arena *arena = &set->schemas.region->arena;
    const dc__names names =
        dc__names_assign(arena, previous, claims, count, (dc__name_list){0}, "component");
    const dc__component **components = DC__NEW_ARRAY(arena, const dc__component *, names.count);
    for (uint32_t i = 0; i < count; i++) {
        /* Which of two schemas a use of their name means is not known, so it goes unchecked. */
        const uint32_t id = dc__names_id(&names, claims[i].name.text);
        components[id] = claims[i].id ? claimants[i] : without_type(arena, components[id]);
    }
    set->schemas.names = names;
    set->schemas.components = components;
}

const char *dc__standard_schema_hint(dc__arena *arena, const char *name) {
    static const char *const STANDARD[] = {"Box",      "Health",   "Lifetime",      "Pointer",
                                           "Position", "Rotation", "Scale",         "Script",
                                           "Spawner",  "Velocity", "WorldTransform"};
    for (size_t i = 0; i < DC__COUNT_OF(STANDARD); i++) {
        if (strcmp(name, STANDARD[i]) == 0) {
            return dc__arena_format(arena,
                                    "; for the standard one, copy schemas/%s.json from "
                                    "Diecast's checkout or its installed share/diecast",
                                    name);
        }
    }
    return "";
}

uint32_t dc__schemas_look_up(dc__scope *scope, const dc__schemas *schemas, dc__name name) {
    const uint32_t id = dc__names_look_up(scope, &schemas->names, name, "component", DC_OK);
    if (!id && !schemas->incomplete) {
        dc__error(scope, DC_UNKNOWN_COMPONENT, name.at, "there is no component \"%s\"%s%s",
                  name.text, dc__standard_schema_hint(&scope->arena, name.text),
                  dc__did_you_mean(scope, dc__names_nearest(scope, &schemas->names, name.text)));
    }
    return id;
}

static dc__id_list look_up_requirements(dc__scope *scope, const dc__schemas *schemas, uint32_t id) {
    const dc__component *component = schemas->components[id];
    const dc__name_list names = component ? component->requires : (dc__name_list){0};
    uint32_t *ids = names.count ? DC__NEW_ARRAY(&scope->temp, uint32_t, names.count) : NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; i < names.count; i++) {
        ids[count] = dc__schemas_look_up(scope, schemas, names.items[i]);
        count += ids[count] != 0;
    }
    return (dc__id_list){ids, count};
}

static int compare_ids(const void *a, const void *b) {
    const uint32_t left = *(const uint32_t *)a;
    const uint32_t right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

/* Fills `queue` with `id` and then all that it reaches, and returns how many those are. */
static uint32_t reach(const dc__id_list *direct, uint32_t id, uint32_t *queue,
                      uint32_t *reached_by) {
    uint32_t count = 1;
    queue[0] = id;
    reached_by[id] = id;
    for (uint32_t i = 0; i < count; i++) {
        const dc__id_list next = direct[queue[i]];
        for (uint32_t j = 0; j < next.count; j++) {
            if (reached_by[next.items[j]] != id) {
                reached_by[next.items[j]] = id;
                queue[count++] = next.items[j];
            }
        }
    }
    return count - 1;
}

static void close_requirements(dc__scope *scope, dc__schemas *schemas) {
    const uint32_t count = schemas->names.count;
    dc__id_list *required = DC__NEW_ARRAY(&schemas->region->arena, dc__id_list, count);
    dc__id_list *direct = DC__NEW_ARRAY(&scope->temp, dc__id_list, count);
    uint32_t *queue = DC__NEW_ARRAY(&scope->temp, uint32_t, count);
    uint32_t *reached_by = DC__NEW_ARRAY(&scope->temp, uint32_t, count);
    schemas->required = required;
    for (uint32_t id = 1; id < count; id++) {
        direct[id] = look_up_requirements(scope, schemas, id);
    }
    uint64_t total = 0;
    for (uint32_t id = 1; id < count; id++) {
        const uint32_t found = reach(direct, id, queue, reached_by);
        total += found;
        if (total > MOST_REQUIREMENTS) {
            const dc__name name = schemas->components[id]->name;
            dc__error(scope, DC_LIMIT_EXCEEDED, name.at,
                      "with \"%s\", the chains of \"x-requires\" come to more than %d requirements",
                      name.text, MOST_REQUIREMENTS);
            return;
        }
        if (found) {
            uint32_t *ids = dc__arena_copy(&schemas->region->arena, queue + 1, found * sizeof *ids);
            qsort(ids, found, sizeof *ids, compare_ids);
            required[id] = (dc__id_list){ids, found};
        }
    }
}

const dc__schemas *dc__schemas_compile(dc__scope *scope, const dc__schemas *previous,
                                       const dc__schema_input *input) {
    const schema_set *reusable = (const schema_set *)previous;
    if (reusable && (reusable->component_bytes != input->component_bytes ||
                     previous->format != input->format)) {
        reusable = NULL;
    }
    if (reusable && is_unchanged(reusable, input)) {
        return previous;
    }
    dc__region *region = dc__region_new(scope);
    schema_set *set = DC__NEW(&region->arena, schema_set);
    set->schemas.region = region;
    set->schemas.format = input->format;
    set->file_count = input->file_count;
    set->count = input->file_count + input->labels.count;
    set->component_bytes = input->component_bytes;
    set->items = DC__NEW_ARRAY(&region->arena, const dc__compiled *, set->count);
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    compile_items(scope, set, reusable, input);
    assign_ids(scope, set, previous ? &previous->names : &(dc__names){0}, input);
    close_requirements(scope, &set->schemas);
    dc__arena_rewind(&scope->temp, mark);
    return &set->schemas;
}

bool dc__schemas_requires(const dc__schemas *schemas, uint32_t component, uint32_t other) {
    const dc__id_list required = schemas->required[component];
    for (uint32_t i = 0; i < required.count; i++) {
        if (required.items[i] == other) {
            return true;
        }
    }
    return false;
}
