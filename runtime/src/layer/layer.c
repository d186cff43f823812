#include "layer/layer.h"

#include "base/hash.h"
#include "base/scope.h"
#include "layer/packer.h"
#include "os/path.h"
#include "json/fragment.h"

#include <assert.h>
#include <math.h>

/* Fewer children than this are not worth packing. */
enum {
    MANY_CHILDREN = 16
};

typedef enum key {
    NAME,
    ABSTRACT,
    WAS,
    EXTENDS,
    COUNT,
    PATCH,
    PATCH_ALL,
    OPTIONAL,
    DESCRIPTION,
    COMPONENTS,
    CHILDREN,
    OVERRIDES,
    STATES,
    START_IN,
    KEY_COUNT
} key;

static const char *const KEYS[KEY_COUNT] = {
    "name",     "abstract",    "was",        "extends",  "count",     "patch",  "patch_all",
    "optional", "description", "components", "children", "overrides", "states", "start_in"};

/* The keys that one sort of object takes. */
typedef struct grammar {
    const char *noun;
    size_t count;
    key keys[KEY_COUNT]; /* if it has STATES and START_IN, they come last */
} grammar;

static const grammar PREFAB = {
    "prefab",
    10,
    {COMPONENTS, NAME, EXTENDS, CHILDREN, ABSTRACT, DESCRIPTION, OVERRIDES, WAS, STATES, START_IN}};
static const grammar PATCH_ENTRY = {
    "patch",
    9,
    {COMPONENTS, PATCH, CHILDREN, OVERRIDES, DESCRIPTION, EXTENDS, OPTIONAL, STATES, START_IN}};
static const grammar PATCH_ALL_ENTRY = {
    "patch_all", 6, {COMPONENTS, PATCH_ALL, DESCRIPTION, OPTIONAL, STATES, START_IN}};
static const grammar CHILD = {
    "child",
    9,
    {EXTENDS, COMPONENTS, CHILDREN, COUNT, OVERRIDES, DESCRIPTION, WAS, STATES, START_IN}};
static const grammar OVERRIDE = {
    "override", 6, {COMPONENTS, CHILDREN, OVERRIDES, COUNT, STATES, START_IN}};
static const grammar CHOICE = {"choice", 5, {COMPONENTS, CHILDREN, OVERRIDES, DESCRIPTION, WAS}};

typedef DC__LIST(dc__name) name_list;

typedef struct reader {
    dc__scope *scope;
    dc__arena *arena;
    const dc__schemas *schemas;
    bool share;
    dc__prefab_file file;
    const char *author;
    bool is_in_choice;
    bool is_in_patch;
    name_list *absent;             /* null unless unknown components are put off */
    DC__LIST(dc__name) references; /* of the entry being read */
    uint32_t child_count;          /* likewise */
    const dc__layer *layers;       /* likewise */
    bool has_shared_groups;        /* likewise */
} reader;

typedef struct members {
    const dc_json *of[KEY_COUNT];
    bool has_unknown;
    bool has_misspelt; /* an unknown key was probably meant as one that bears on the result */
} members;

static const char *advise_on_key(const void *context, const char *name) {
    const reader *read = context;
    if (read->is_in_choice &&
        (strcmp(name, KEYS[STATES]) == 0 || strcmp(name, KEYS[START_IN]) == 0)) {
        return "; nothing inside a choice may have it";
    }
    return dc__names_find(&read->schemas->names, name)
               ? "; it is a component, and belongs inside \"components\""
               : NULL;
}

static members pick(const reader *read, const dc_json *object, const grammar *rules) {
    const char *names[KEY_COUNT] = {0};
    const dc_json *found[KEY_COUNT];
    const bool lacks_states = read->is_in_choice && rules->keys[rules->count - 1] == START_IN;
    const size_t count = lacks_states ? rules->count - 2 : rules->count;
    for (size_t i = 0; i < count; i++) {
        names[i] = KEYS[rules->keys[i]];
    }
    const uint64_t errors = read->scope->diagnostics.errors;
    dc__json_pick_advised(read->scope, object, rules->noun, names, count, found,
                          (dc__key_adviser){advise_on_key, read});
    members picked = {.has_unknown = read->scope->diagnostics.errors != errors};
    for (size_t i = 0; picked.has_unknown && i < count; i++) {
        picked.has_misspelt |=
            rules->keys[i] != DESCRIPTION && dc__json_misspells(object, names, count, i);
    }
    for (size_t i = 0; i < count; i++) {
        picked.of[rules->keys[i]] = found[i];
    }
    return picked;
}

/* The value if it is there and of that kind; otherwise null. */
static const dc_json *typed(const reader *read, const dc_json *value, dc_json_kind kind) {
    return value && dc__json_expect(read->scope, value, kind) ? value : NULL;
}

static bool is_stated_twice(const dc__stated_component *components, uint32_t count,
                            uint32_t component) {
    for (uint32_t i = 0; i < count; i++) {
        if (components[i].component == component && components[i].json->kind != DC__JSON_POISONED) {
            return true;
        }
    }
    return false;
}

/* Makes what a misspelt key probably meant unknown, so that nothing seems to be missing from it. */
static void doubt_nearest(const reader *read, const dc_json *object, const dc_json *member,
                          dc__stated_component *components, uint32_t *count) {
    const dc__names *names = &read->schemas->names;
    const char *near = dc__names_nearest(read->scope, names, member->key);
    const uint32_t id = near && !dc_json_find(object, near) ? dc__names_find(names, near) : 0;
    if (id && read->schemas->components[id]->type && !is_stated_twice(components, *count, id)) {
        const dc_json unknown = {.at = member->at, .kind = DC__JSON_POISONED};
        components[(*count)++] =
            (dc__stated_component){id, dc__arena_copy(read->arena, &unknown, sizeof unknown)};
    }
}

static uint32_t look_up_component(const reader *read, const dc_json *member) {
    static const key MISPLACED[] = {EXTENDS, CHILDREN, OVERRIDES, STATES, START_IN};
    for (size_t i = 0; i < DC__COUNT_OF(MISPLACED); i++) {
        const char *name = KEYS[MISPLACED[i]];
        if (member->key[0] == name[0] && strcmp(member->key, name) == 0 &&
            !dc__names_find(&read->schemas->names, name)) {
            dc__error(read->scope, DC_UNKNOWN_COMPONENT, dc__json_key_at(member),
                      "\"%s\" is not a component; it belongs beside \"components\"", name);
            return 0;
        }
    }
    return dc__schemas_look_up(read->scope, read->schemas, dc__json_key_name(member));
}

static void read_components(const reader *read, const dc_json *object, dc__layer *layer) {
    const dc__schemas *schemas = read->schemas;
    dc__stated_component *components =
        dc__arena_take(read->arena, object->count * sizeof *components);
    layer->components = components;
    for (uint32_t i = 0; i < object->count; i++) {
        const dc_json *member = &object->items[i];
        if (dc__json_is_comment(member->key)) {
            continue;
        }
        if (read->absent && !dc__names_find(&schemas->names, member->key)) {
            DC__PUSH(read->arena, read->absent, dc__json_key_name(member));
            continue;
        }
        const uint32_t id = look_up_component(read, member);
        const dc__component *component = dc__schemas_component(schemas, id);
        if (component && component->was.count &&
            is_stated_twice(components, layer->component_count, id)) {
            dc__error(read->scope, DC_DUPLICATE_KEY, dc__json_key_at(member),
                      "the component \"%s\" is stated twice, under its name and an earlier one",
                      component->name.text);
        } else if (component && component->type) {
            components[layer->component_count++] = (dc__stated_component){id, member};
        } else if (!id && !schemas->incomplete) {
            doubt_nearest(read, object, member, components, &layer->component_count);
        }
    }
}

static void read_count(const reader *read, const dc_json *count, dc__layer *layer) {
    layer->count = 1;
    layer->count_at = count->at;
    layer->count_is_faulty = true;
    const double number = dc_json_number(count);
    if (dc__expression_text(count)) {
        layer->count_expression = count;
    } else if (count->kind != DC_JSON_NUMBER || number != floor(number)) {
        dc__error(read->scope, DC_TYPE_MISMATCH, count->at,
                  "\"count\" takes a whole number, not %s", dc__json_brief(read->scope, count));
    } else if (number < 0 || isinf(number)) {
        dc__error(read->scope, DC_INVALID_VALUE, count->at,
                  "\"count\" must be a finite number, 0 or more");
    } else {
        layer->count = number < DC__NONE ? (uint32_t)number : DC__NONE - 1;
        layer->count_is_faulty = false;
    }
}

static dc__name_list read_earlier_names(const reader *read, const dc_json *value,
                                        const char *noun) {
    const dc__name_list names = dc__json_names(read->arena, value);
    for (uint32_t i = 0; i < names.count; i++) {
        dc__name_check(read->scope, names.items[i], noun);
    }
    return names;
}

static const dc__layer *read_layer(reader *read, const members *found);

/* Looks through {"$replace": child}. */
static const dc_json *unwrap_child(const reader *read, const dc_json *object) {
    static const char *const WRAPPER[] = {"$replace"};
    const dc_json *inner = dc_json_find(object, WRAPPER[0]);
    if (inner) {
        dc__json_pick(read->scope, object, "child's $replace", WRAPPER, 1, &inner);
    }
    return inner ? inner : object;
}

static dc__child read_child(reader *read, const dc_json *member) {
    const dc_json *object = unwrap_child(read, member);
    members found = {.has_misspelt = true};
    if (object->kind == DC_JSON_NULL) {
        dc__error(read->scope, DC_TYPE_MISMATCH, object->at,
                  "\"%s\" takes an object; to remove a child, put the null under \"overrides\"",
                  member->key);
    } else if (typed(read, object, DC_JSON_OBJECT)) {
        found = pick(read, object, &CHILD);
    }
    typed(read, found.of[DESCRIPTION], DC_JSON_STRING);
    dc__child child = {.number = read->child_count++,
                       .replaces = object != member || object->kind != DC_JSON_OBJECT};
    child.layer = read_layer(read, &found);
    child.group = (dc__group){
        .count = child.layer->count,
        .count_at = child.layer->count_at,
        .count_is_faulty = child.layer->count_is_faulty,
        .author = read->author,
        .was = read_earlier_names(read, found.of[WAS], "child"),
    };
    return child;
}

static void check_earlier_keys(const reader *read, const dc__layer *layer) {
    dc__map claims = {0};
    for (uint32_t i = 0; i < layer->child_count; i++) {
        const dc__name_list *was = &layer->children[i].group.was;
        for (uint32_t j = 0; j < was->count; j++) {
            const dc__name name = was->items[j];
            dc__map_entry *claim = dc__map_put_text(&read->scope->temp, &claims, name.text);
            if (claim->constant &&
                dc__slots_find(layer->slots, name.text, strlen(name.text)) == DC__NONE) {
                dc__diagnose_as(read->scope,
                                (dc__diagnostic){DC_SEVERITY_ERROR, DC_DUPLICATE_NAME, name.at,
                                                 claim->constant},
                                "another child also claims the earlier name \"%s\"", name.text);
            }
            claim->constant = name.at;
        }
    }
}

/* The keys of one `children` object, which its entry's region releases. */
typedef struct slot_keys {
    dc__slot *slots;
    uint32_t count;
} slot_keys;

static void release_keys(const dc_allocator *allocator, void *object) {
    const slot_keys *keys = object;
    for (uint32_t i = 0; i < keys->count; i++) {
        dc__block_release(allocator, keys->slots[i].key);
    }
}

static void read_children(reader *read, const dc_json *object, dc__layer *layer) {
    slot_keys *keys = DC__NEW(read->arena, slot_keys);
    keys->slots = dc__arena_take(read->arena, object->count * sizeof *keys->slots);
    dc__arena_defer(read->arena, release_keys, keys);
    dc__packer packer = {.scope = read->scope, .schemas = read->schemas};
    const bool share = read->share && !read->is_in_choice && object->count >= MANY_CHILDREN;
    DC__LIST(dc__child) children = {0};
    for (uint32_t i = 0; i < object->count; i++) {
        const dc_json *member = &object->items[i];
        if (dc__json_is_comment(member->key)) {
            continue;
        }
        if (!dc__name_check(read->scope, dc__json_key_name(member), "child") && !*member->key) {
            continue;
        }
        const uint32_t group =
            share ? dc__packer_add(&packer, member, children.count) : children.count;
        if (group == children.count) {
            dc__child child = read_child(read, member);
            child.group.slot = keys->count;
            DC__PUSH(&read->scope->temp, &children, child);
        }
        const dc__block *name =
            dc__block_own_text(read->scope->allocator, member->key, strlen(member->key));
        dc__scope_require(read->scope, (void *)name);
        assert(group < children.count);
        const uint32_t rank = children.items[group].group.members++;
        keys->slots[keys->count++] = (dc__slot){name, member, group, rank, rank};
    }
    read->has_shared_groups |= children.count < keys->count;
    for (uint32_t pack = 0; pack < packer.packs.count; pack++) {
        dc__group *group = &children.items[dc__packer_group(&packer, pack)].group;
        group->placement =
            group->members > 1 ? dc__packer_placement(&packer, pack, read->arena) : NULL;
    }
    layer->children =
        dc__arena_copy(read->arena, children.items, children.count * sizeof *children.items);
    layer->child_count = children.count;
    layer->slots = keys->count ? dc__slots_new(read->arena, keys->slots, keys->count) : NULL;
    check_earlier_keys(read, layer);
}

static void read_overrides(reader *read, const dc_json *object, dc__layer *layer) {
    dc__override *overrides = DC__NEW_ARRAY(read->arena, dc__override, object->count);
    layer->overrides = overrides;
    for (uint32_t i = 0; i < object->count; i++) {
        const dc_json *member = &object->items[i];
        const bool removes = member->kind == DC_JSON_NULL;
        if (dc__json_is_comment(member->key) ||
            (!removes && !typed(read, member, DC_JSON_OBJECT))) {
            continue;
        }
        dc__override *override = &overrides[layer->override_count++];
        override->path = dc__json_key_name(member);
        if (!removes) {
            const members found = pick(read, member, &OVERRIDE);
            override->layer = read_layer(read, &found);
        }
    }
}

static void read_choice(void *context, const char *set, const dc_json *json,
                        dc__stated_choice *choice) {
    reader *read = context;
    const char *author = read->author;
    read->author = dc__choice_author(read->arena, author, set, choice->name.text);
    read->is_in_choice = true;
    const members found = typed(read, json, DC_JSON_OBJECT) ? pick(read, json, &CHOICE)
                                                            : (members){.has_misspelt = true};
    choice->was = read_earlier_names(read, found.of[WAS], "choice");
    choice->description = dc_json_string(typed(read, found.of[DESCRIPTION], DC_JSON_STRING));
    choice->layer = read_layer(read, &found);
    read->is_in_choice = false;
    read->author = author;
}

static const dc__layer *read_layer(reader *read, const members *found) {
    dc__layer *layer = DC__NEW(read->arena, dc__layer);
    layer->next_in_entry = read->layers;
    read->layers = layer;
    layer->author = read->author;
    layer->is_in_patch = read->is_in_patch;
    layer->count = DC__NONE;
    const uint64_t errors = read->scope->diagnostics.errors;
    layer->first_reference = read->references.count;
    layer->extends = dc__json_names(read->arena, found->of[EXTENDS]);
    for (uint32_t i = 0; i < layer->extends.count; i++) {
        DC__PUSH(&read->scope->temp, &read->references, layer->extends.items[i]);
    }
    const dc_json *components = typed(read, found->of[COMPONENTS], DC_JSON_OBJECT);
    const dc_json *children = typed(read, found->of[CHILDREN], DC_JSON_OBJECT);
    const dc_json *overrides = typed(read, found->of[OVERRIDES], DC_JSON_OBJECT);
    const dc_json *states = typed(read, found->of[STATES], DC_JSON_OBJECT);
    const dc_json *start_in = typed(read, found->of[START_IN], DC_JSON_OBJECT);
    /* A misspelt "extends" or "children" must not make what it would have brought seem missing. */
    layer->extends_is_faulty = found->has_misspelt || read->scope->diagnostics.errors != errors;
    if (found->of[COUNT]) {
        read_count(read, found->of[COUNT], layer);
    }
    if (components) {
        read_components(read, components, layer);
    }
    if (children) {
        read_children(read, children, layer);
    }
    if (overrides) {
        read_overrides(read, overrides, layer);
    }
    if (states || start_in) {
        layer->states = dc__states_read(read->arena, states, start_in, read_choice, read);
    }
    return layer;
}

static dc__name read_name(reader *read, const dc_json *object, const members *found) {
    const dc_json *stated = found->of[PATCH] ? found->of[PATCH] : found->of[NAME];
    dc__name name = {0};
    if (typed(read, stated, DC_JSON_STRING)) {
        name = dc__json_string_name(stated);
    } else if (!stated && object == read->file.source->root) {
        name =
            (dc__name){dc__path_stem(read->arena, read->file.source->path, "prefab"), object->at};
    } else if (!stated && !found->has_unknown) {
        dc__error(read->scope, DC_MISSING_FIELD, object->at,
                  "a prefab in an array needs a \"name\"");
    }
    if (name.text && !found->of[PATCH]) {
        dc__name_check(read->scope, name, "prefab");
    }
    read->file.incomplete |= !name.text && (stated || found->has_unknown);
    return name;
}

/* Fills in what sort of entry it is, and whose. */
static members read_heading(reader *read, const dc_json *object, dc__entry *entry) {
    const bool has_target = dc_json_find(object, KEYS[PATCH]) != NULL;
    const dc_json *selector = has_target ? NULL : dc_json_find(object, KEYS[PATCH_ALL]);
    const grammar *rules = has_target ? &PATCH_ENTRY : &PREFAB;
    const members found = pick(read, object, selector ? &PATCH_ALL_ENTRY : rules);
    entry->is_patch = has_target || selector;
    entry->is_optional = dc_json_bool(typed(read, found.of[OPTIONAL], DC_JSON_BOOL));
    if (selector) {
        entry->selector = dc__selector_read(read->arena, selector);
        read->author = dc__arena_strdup(read->arena, KEYS[PATCH_ALL]);
    } else {
        entry->name = read_name(read, object, &found);
        read->author = entry->name.text ? entry->name.text : "";
    }
    read->is_in_patch = entry->is_patch;
    return found;
}

static const dc__entry *read_entry(reader *read, dc__region *region, const dc_json *object) {
    const dc__arena_mark mark = dc__arena_save(&read->scope->temp);
    read->references.items = NULL;
    read->references.count = 0;
    read->references.capacity = 0;
    read->child_count = 0;
    read->layers = NULL;
    read->has_shared_groups = false;
    read->arena = &region->arena;
    dc__entry entry = {.region = region, .at = object->at};
    members found = read_heading(read, object, &entry);
    name_list absent = {0};
    read->absent = entry.is_optional ? &absent : NULL;
    entry.was = read_earlier_names(read, found.of[WAS], "prefab");
    entry.description = dc_json_string(typed(read, found.of[DESCRIPTION], DC_JSON_STRING));
    entry.abstract = dc_json_bool(typed(read, found.of[ABSTRACT], DC_JSON_BOOL));
    found.has_misspelt |= found.of[ABSTRACT] && found.of[ABSTRACT]->kind != DC_JSON_BOOL;
    entry.layer = read_layer(read, &found);
    entry.absent = (dc__name_list){absent.items, absent.count};
    read->absent = NULL;
    entry.layers = read->layers;
    entry.child_count = read->child_count;
    entry.has_shared_groups = read->has_shared_groups;
    entry.references = entry.layer->extends;
    if (read->references.count > entry.references.count) {
        entry.references.count = read->references.count;
        entry.references.items = dc__arena_copy(read->arena, read->references.items,
                                                read->references.count * sizeof(dc__name));
    }
    dc__arena_rewind(&read->scope->temp, mark);
    return dc__arena_copy(read->arena, &entry, sizeof entry);
}

/* An entry may outlive many readings of its file. Were it in the region of one that holds kept
 * entries, it would keep those alive after they had been replaced. */
static const dc__entry *keep_or_read_entry(reader *read, const dc__map *kept,
                                           const dc_json *object) {
    if (!kept) {
        return read_entry(read, read->file.region, object);
    }
    const dc__map_entry *found = dc__map_find(kept, &object->at, sizeof object->at);
    const dc__entry *entry = found ? found->constant : NULL;
    if (!entry) {
        dc__region *region = dc__region_new(read->scope);
        dc__region_hold(region, dc__source_owner(read->file.source, object));
        entry = read_entry(read, region, object);
    }
    dc__region_hold(read->file.region, entry->region);
    return entry;
}

static void each_choice(const dc__stated_set *set, dc__state_fn *visit, void *user) {
    for (uint32_t i = 0; i < set->count; i++) {
        const dc__stated_choice *choice = &set->choices[i];
        if (choice->layer) {
            visit(user, set->name, choice->name);
        }
        for (uint32_t j = 0; j < choice->was.count; j++) {
            visit(user, set->name, choice->was.items[j]);
        }
    }
}

void dc__entry_each_state(const dc__entry *entry, dc__state_fn *visit, void *user) {
    for (const dc__layer *layer = entry->layers; layer; layer = layer->next_in_entry) {
        for (uint32_t i = 0; layer->states && i < layer->states->set_count; i++) {
            each_choice(&layer->states->sets[i], visit, user);
        }
    }
}

static uint64_t hash_names(uint64_t hash, dc__name_list names) {
    for (uint32_t i = 0; i < names.count; i++) {
        hash = dc__hash_text(hash, names.items[i].text);
    }
    return dc__hash_mix(hash, names.count);
}

static void hash_state(void *context, dc__name set, dc__name choice) {
    uint64_t *hash = context;
    *hash = dc__hash_text(dc__hash_text(*hash, set.text), choice.text);
}

static uint64_t hash_outline(uint64_t hash, const dc__entry *entry) {
    dc__entry_each_state(entry, hash_state, &hash);
    hash = dc__hash_text(hash, entry->name.text ? entry->name.text : "");
    hash = hash_names(hash_names(hash, entry->was), entry->references);
    const uint32_t kind = entry->selector ? 4U : 2U;
    return dc__hash_mix(hash, entry->is_patch ? kind + entry->is_optional : entry->abstract);
}

static bool has_key(const char *text, const char *quoted) {
    for (const char *at = strstr(text, quoted); at; at = strstr(at, quoted)) {
        at += strlen(quoted);
        if (at[strspn(at, " \t\r\n")] == ':') {
            return true;
        }
    }
    return false;
}

static void read_constants(reader *read, const dc_json *object) {
    static const char *const NAMES[] = {"constants", "description"};
    const dc_json *found[DC__COUNT_OF(NAMES)];
    dc__json_pick(read->scope, object, "list of constants", NAMES, DC__COUNT_OF(NAMES), found);
    typed(read, found[1], DC_JSON_STRING);
    if (typed(read, found[0], DC_JSON_OBJECT)) {
        const dc__constants_source source = {found[0], dc__source_owner(read->file.source, object)};
        DC__PUSH(&read->file.region->arena, &read->file.constants, source);
    } else {
        read->file.incomplete = true;
    }
}

const dc__prefab_file *dc__prefab_file_read(dc__scope *scope, const dc__source *source,
                                            const dc__schemas *schemas, bool share,
                                            const dc__map *kept) {
    dc__region *region = dc__region_new(scope);
    dc__region_hold(region, source->region);
    reader read = {scope, &region->arena, schemas, share,
                   .file = {region, source, .incomplete = !source->root}};
    const bool is_array = source->root && source->root->kind == DC_JSON_ARRAY;
    const uint32_t count = is_array ? source->root->count : source->root != NULL;
    const dc__entry **entries = DC__NEW_ARRAY(&region->arena, const dc__entry *, count);
    for (uint32_t i = 0; i < count; i++) {
        const dc_json *object = is_array ? &source->root->items[i] : source->root;
        if (object->kind != DC_JSON_OBJECT) {
            dc__error(scope, DC_TYPE_MISMATCH, object->at, "a prefab is an object, not %s",
                      dc__json_noun(object));
            read.file.incomplete = true;
            continue;
        }
        if (dc_json_find(object, "constants")) {
            read_constants(&read, object);
            continue;
        }
        const dc__entry *entry = keep_or_read_entry(&read, kept, object);
        entries[read.file.entry_count++] = entry;
        read.file.has_patches |= entry->is_patch;
        read.file.has_shared_groups |= entry->has_shared_groups;
        read.file.outline = hash_outline(read.file.outline, entry);
    }
    read.file.may_hide_patch =
        !source->root && source->text &&
        (has_key(source->text, "\"patch\"") || has_key(source->text, "\"patch_all\""));
    read.file.entries = entries;
    read.file.outline = dc__hash_mix(read.file.outline, read.file.incomplete);
    return dc__arena_copy(&region->arena, &read.file, sizeof read.file);
}

const dc__layer *dc__layer_of_member(dc__region *region, const dc__schemas *schemas,
                                     const dc__group *group, const dc__slot *slot) {
    reader read = {region->arena.scope, &region->arena, schemas, .author = group->author};
    return read_child(&read, slot->json).layer;
}

const dc__layer *dc__layer_of_components(dc__region *region, const dc__schemas *schemas,
                                         const dc_json *components) {
    reader read = {region->arena.scope, &region->arena, schemas,
                   .author = dc__arena_strdup(&region->arena, DC__SPAWN_AUTHOR)};
    return read_layer(&read, &(members){.of[COMPONENTS] = components});
}
