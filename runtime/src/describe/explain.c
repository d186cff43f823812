/* Where each value comes from: merges a part's statements again, and reads off the draft. */
#include "describe/describe.h"
#include "merge/image_text.h"
#include "resolve/apply.h"
#include "resolve/choose.h"
#include "spawn/emit.h"
#include "spawn/variant.h"
#include "json/cursor.h"

typedef struct explainer {
    dc__scope *scope;
    dc__writer *writer;
    dc__resolver resolver;
    dc__value_style style;
    dc__source_list sources;
    const dc__files *files;
    dc__map locations;    /* by place */
    dc__line_ends *lines; /* by source; empty until it is needed */
    const char *entity;   /* null for a live one */
    const char *component;
    const char *required_by; /* the component that brings this one, if no layer does */
    dc__map members;         /* their own shapes, by group and slot, since nesting repeats them */
} explainer;

/* One value: its draft, and for a live entity its bytes as they are and as they are defined. */
typedef struct explained_value {
    const dc_type *type;
    const dc__draft *draft;
    const void *live;
    const void *defined;
    const char *field;
    const char *follows; /* the sibling that it defaults from */
} explained_value;

static explainer open_explainer(dc__scope *scope, dc__writer *writer, const dc__stage *stage) {
    const dc__project *project = stage->project;
    explainer work = {scope,
                      writer,
                      dc__catalog_resolver(project->catalog, dc__region_new(scope)),
                      dc__stage_style(stage),
                      dc__files_sources(scope, project->files),
                      project->files};
    work.lines = DC__NEW_ARRAY(&scope->arena, dc__line_ends, work.sources.count);
    return work;
}

static dc_location locate(explainer *work, const char *at) {
    dc__arena *arena = &work->scope->arena;
    dc__map_entry *known = dc__map_put_copy(arena, &work->locations, &at, sizeof at);
    if (known->pointer) {
        return *(const dc_location *)known->pointer;
    }
    dc_location location = {0};
    for (uint32_t i = 0; !location.file && i < work->sources.count; i++) {
        const dc__source *source = work->sources.items[i];
        const char *place = dc__source_place(source, at);
        if (place) {
            dc__line_ends *lines = &work->lines[i];
            *lines = lines->count ? *lines : dc__line_ends_of(arena, source);
            location = (dc_location){source->path, dc__line_at(lines, place)};
        }
    }
    known->pointer = dc__arena_copy(arena, &location, sizeof location);
    return location;
}

static void write_place(explainer *work, const char *at) {
    const dc_location location = locate(work, at);
    dc__write_key(work->writer, "file");
    dc__write_string(work->writer, location.file);
    dc__write_key(work->writer, "line");
    dc__write_uint(work->writer, location.line);
    const dc__mod *mod = location.file ? dc__files_mod_of(work->files, location.file) : NULL;
    if (mod) {
        dc__write_key(work->writer, "mod");
        dc__write_string(work->writer, mod->name);
    }
}

/* What the expressions in a value read, each thing once. */
static void write_readings(explainer *work, const dc__draft *draft, dc__map *seen) {
    dc__writer *writer = work->writer;
    const dc__reading *reading = draft->form == DC__DRAFT_PICK ? NULL : draft->readings;
    for (; reading; reading = reading->next) {
        if (dc__map_put_text(&work->scope->temp, seen, reading->name)->number++) {
            continue;
        }
        dc__write_open(writer, '{');
        dc__write_key(writer, "name");
        dc__write_string(writer, reading->name);
        write_place(work, reading->value.at);
        if (reading->value.kind != DC_JSON_ABSENT) {
            dc__write_key(writer, "value");
            dc__write_json(writer, &reading->value);
        }
        dc__write_close(writer, '}');
    }
    for (uint32_t i = 0; dc__draft_has_members(draft) && i < draft->count; i++) {
        write_readings(work, &draft->members[i], seen);
    }
}

static void write_layers(explainer *work, dc__statements history) {
    dc__writer *writer = work->writer;
    dc__write_key(writer, "layers");
    dc__write_open(writer, '[');
    for (uint32_t i = 0; i < history.count; i++) {

        dc__write_open(writer, '{');
        dc__write_key(writer, "layer");
        dc__write_string(writer, history.items[i].layer);
        write_place(work, history.items[i].json->at);
        dc__write_key(writer, "stated");
        dc__write_json(writer, history.items[i].json);
        dc__write_close(writer, '}');
    }
    dc__write_close(writer, ']');
}

static void write_if_any(dc__writer *writer, const char *key, const char *text) {
    if (text) {
        dc__write_key(writer, key);
        dc__write_string(writer, text);
    }
}

/* Up to the key of its value. */
static void open_item(explainer *work, const char *field, const char *follows) {
    dc__writer *writer = work->writer;
    dc__write_open(writer, '{');
    write_if_any(writer, "entity", work->entity);
    dc__write_key(writer, "component");
    dc__write_string(writer, work->component);
    write_if_any(writer, "field", field);
    write_if_any(writer, "follows", follows);
    write_if_any(writer, "required_by", work->required_by);
    dc__write_key(writer, "value");
}

static void write_item(explainer *work, const explained_value *at) {
    dc__writer *writer = work->writer;
    open_item(work, at->field, at->follows);
    if (at->live) {
        dc__value_write(writer, at->type, at->live, &work->style);
        dc__write_key(writer, "differs");
        dc__write_bool(writer, !at->defined || !dc__value_equal(at->type, at->live, at->defined));
    } else {
        const dc__image image = dc__image_of(work->scope, at->draft);
        dc__describe_image(writer, at->type, &image, &work->style);
    }
    if (at->defined) {
        dc__write_key(writer, "defined");
        dc__value_write(writer, at->type, at->defined, &work->style);
    }
    write_layers(work, at->draft ? at->draft->history : (dc__statements){0});
    if (at->draft && dc__draft_has_expression(at->draft)) {
        dc__write_key(writer, "reads");
        dc__write_open(writer, '[');
        write_readings(work, at->draft, &(dc__map){0});
        dc__write_close(writer, ']');
    }
    dc__write_close(writer, '}');
}

/* A prefab's variant is explained as what it holds, if that has members. */
static explained_value held_value(explained_value at) {
    while (!at.live && at.draft && at.draft->held && !at.draft->is_computed &&
           at.draft->members->form == DC__DRAFT_MEMBERS) {
        at.draft = at.draft->members;
        at.type = at.draft->type;
    }
    return at;
}

/* Structs go field by field, as do a prefab's maps and variants. A live one is one value. */
static void explain_value(explainer *work, const explained_value *at) {
    const explained_value held = held_value(*at);
    at = &held;
    const dc_type *type = at->type;
    const bool has_members =
        at->draft && at->draft->form == DC__DRAFT_MEMBERS && (at->live || !at->draft->is_computed);
    const bool by_entry = !at->live && dc__type_has_keys(type) && has_members;
    const uint32_t count = by_entry ? at->draft->count : type->count;
    if ((type->kind != DC_KIND_STRUCT && !by_entry) || count == 0 || (!at->live && !has_members)) {
        write_item(work, at);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        const dc__draft *member = has_members ? &at->draft->members[i] : NULL;
        const dc_field field =
            by_entry ? (dc_field){member->key.text, type->item} : type->fields[i].base;
        const uint32_t sibling =
            member && member->follows && !by_entry ? type->fields[i].default_from : DC__NONE;
        const explained_value inner = {
            .type = field.type,
            .draft = member,
            .live = at->live ? (const char *)at->live + field.offset : NULL,
            .defined = at->defined ? (const char *)at->defined + field.offset : NULL,
            .field = dc__arena_format(&work->scope->temp, "%s%s%s", at->field,
                                      *at->field ? "." : "", field.name),
            .follows = sibling == DC__NONE ? at->follows : type->fields[sibling].base.name,
        };
        explain_value(work, &inner);
    }
}

/* A member agrees with its group on all that expressions read, and so shares their results. */
static const dc__shape *resolve_member(explainer *work, const dc__group *group,
                                       const dc__slot *slot) {
    const dc__shape *own =
        dc__shape_start(&work->resolver, dc__resolve_member(&work->resolver, group, slot));
    if (!group->shape->has_expressions) {
        return own;
    }
    dc__arena *arena = &work->scope->arena;
    const dc__part **parts = DC__NEW_ARRAY(arena, const dc__part *, own->part_count);
    for (uint32_t i = 0; i < own->part_count; i++) {
        const dc__part *shared = group->shape->parts[i];
        dc__part *part = dc__part_copy(arena, shared);
        part->stack = own->parts[i]->stack;
        parts[i] = part;
    }
    dc__shape *shape = memcpy(DC__NEW(arena, dc__shape), group->shape, offsetof(dc__shape, memo));
    shape->parts = parts;
    return shape;
}

/* A member of a shared group has statements of its own. */
static const dc__shape *own_shape(explainer *work, const dc__shape *parent, const dc__slot *slot) {
    const dc__group *group = &parent->groups[slot->group];
    if (!group->placement) {
        return group->shape;
    }
    const void *const key[] = {group, slot};
    dc__map_entry *known = dc__map_put_copy(&work->scope->arena, &work->members, key, sizeof key);
    if (!known->constant) {
        known->constant = resolve_member(work, group, slot);
    }
    return known->constant;
}

static void explain_switch(explainer *work, const dc__part *part) {
    const dc__statements all = dc__stack_statements(work->scope, part->stack);
    DC__LIST(dc__statement) history = {0};
    for (uint32_t i = 0; i < all.count; i++) {
        const dc_json *replacement = dc_json_find(all.items[i].json, "$replace");
        const dc_json *flag = dc_json_find(all.items[i].json, "$enabled");
        flag = flag ? flag : dc_json_find(replacement, "$enabled");
        history.count = replacement ? 0 : history.count;
        if (flag) {
            DC__PUSH(&work->scope->temp, &history, (dc__statement){flag, all.items[i].layer});
        }
    }
    if (history.count > 0) {
        open_item(work, "$enabled", NULL);
        dc__write_bool(work->writer, part->enabled);
        write_layers(work, (dc__statements){history.items, history.count});
        dc__write_close(work->writer, '}');
    }
}

static void explain_count(explainer *work, const dc__group *group, const char *path) {
    dc_json count = dc__json_from_uint64(group->count);
    count.at = group->count_at;
    const dc__statement last = {&count, group->count_author ? group->count_author : group->author};
    work->entity = path;
    work->component = NULL;
    work->required_by = NULL;
    open_item(work, "count", NULL);
    dc__write_json(work->writer, &count);
    const dc__stack *stated = group->counts ? group->counts->stack : NULL;
    write_layers(work, (dc__statements){stated ? &stated->statement : &last, 1});
    dc__write_close(work->writer, '}');
}

static void begin_component(explainer *work, const dc__shape *shape, const dc__part *part,
                            const char *name) {
    work->component = name;
    work->required_by = NULL;
    for (uint32_t i = 0; part && !part->stack && !work->required_by && i < shape->part_count; i++) {
        const dc__part *other = shape->parts[i];
        if (other->stack &&
            dc__schemas_requires(work->resolver.context.schemas, other->id, part->id)) {
            work->required_by = other->name;
        }
    }
}

/* The prefab's own path is null. */
static const char *path_below(const explainer *work, const char *path, const char *key) {
    return path ? dc__arena_format(&work->scope->temp, "%s/%s", path, key) : key;
}

static void write_removal(explainer *work, const dc__removal *removal, const char *path) {
    const dc_json null = {.at = removal->at, .kind = DC_JSON_NULL};
    work->entity = path ? path : ".";
    work->component = NULL;
    work->required_by = NULL;
    if (!removal->child) {
        work->component =
            dc__names_text(&work->resolver.context.schemas->names, removal->component);
    } else {
        work->entity = path_below(work, path, removal->child);
    }
    open_item(work, "", NULL);
    dc__write_json(work->writer, &null);
    write_layers(work, (dc__statements){&(dc__statement){&null, removal->layer}, 1});
    dc__write_close(work->writer, '}');
}

/* The last removal of each component, or of each child, that has not come back. */
static void write_removals(explainer *work, const dc__shape *shape, const char *path,
                           bool of_children) {
    dc__arena *temp = &work->scope->temp;
    DC__LIST(const dc__removal *) lasting = {0};
    dc__map seen = {0};
    for (const dc__removal *each = shape->removals; each; each = each->earlier) {
        if ((each->child != NULL) != of_children) {
            continue;
        }
        const void *key = each->child ? (const void *)each->child : &each->component;
        const size_t length = each->child ? strlen(each->child) : sizeof each->component;
        const bool is_back = each->child ? dc__slots_find(shape->slots, key, length) != DC__NONE
                                         : dc__shape_part(shape, each->component) != NULL;
        if (!is_back && dc__map_put(temp, &seen, key, length)->number++ == 0) {
            DC__PUSH(temp, &lasting, each);
        }
    }
    while (lasting.count > 0) {
        write_removal(work, lasting.items[--lasting.count], path);
    }
}

typedef struct redrafting {
    explainer *work;
    const dc__part *part;
    const dc__instance_node *node;
    dc__draft draft;
} redrafting;

static void evaluate_again(dc__scope *scope, void *context) {
    (void)scope;
    redrafting *job = context;
    dc__environment *environment =
        dc__environment_open(&job->work->resolver.context, job->part->surroundings);
    for (dc__environment *at = environment; at; at = at->parent) {
        at->explains = true;
    }
    dc__environment_place(environment, job->node);
    dc__draft_evaluate(environment, &job->draft);
}

/* `node` is null unless it is for a live entity. */
static dc__draft draft_of(explainer *work, const dc__part *part, const dc__instance_node *node) {
    redrafting job = {work, part, node, dc__part_draft(&work->resolver.context, part)};
    if (part->surroundings) {
        /* In an abstract prefab some may fail. */
        dc__scope_collect(work->scope, evaluate_again, &job);
    }
    return job.draft;
}

static void explain_shape(explainer *work, const dc__shape *shape, const char *path) {
    const dc__arena_mark mark = dc__arena_save(&work->scope->temp);
    for (uint32_t i = 0; i < shape->part_count; i++) {
        const dc__draft draft = draft_of(work, shape->parts[i], NULL);
        work->entity = path ? path : ".";
        begin_component(work, shape, shape->parts[i], shape->parts[i]->name);
        explain_value(work, &(explained_value){draft.type, &draft, .field = ""});
        explain_switch(work, shape->parts[i]);
    }
    for (uint32_t i = 0; i < dc__slots_count(shape->slots); i++) {
        const dc__slot *slot = &shape->slots->items[i];
        const char *below = path_below(work, path, slot->key->data);
        if (shape->groups[slot->group].count != DC__NONE) {
            explain_count(work, &shape->groups[slot->group], below);
        }
        explain_shape(work, own_shape(work, shape, slot), below);
    }
    dc__arena_rewind(&work->scope->temp, mark);
}

void dc__explain_prefab(dc__scope *scope, dc__writer *writer, const dc__described *about) {
    explainer work = open_explainer(scope, writer, about->stage);
    dc__write_open(writer, '[');
    explain_shape(&work, about->prefab->shape, NULL);
    dc__write_close(writer, ']');
}

static void explain_removals(explainer *work, const dc__shape *shape, const char *path) {
    const dc__arena_mark mark = dc__arena_save(&work->scope->temp);
    write_removals(work, shape, path, false);
    write_removals(work, shape, path, true);
    for (uint32_t i = 0; i < dc__slots_count(shape->slots); i++) {
        const dc__slot *slot = &shape->slots->items[i];
        const char *below = path_below(work, path, slot->key->data);
        explain_removals(work, own_shape(work, shape, slot), below);
    }
    dc__arena_rewind(&work->scope->temp, mark);
}

void dc__explain_removals(dc__scope *scope, dc__writer *writer, const dc__described *about) {
    explainer work = open_explainer(scope, writer, about->stage);
    dc__write_open(writer, '[');
    explain_removals(&work, about->prefab->shape, NULL);
    dc__write_close(writer, ']');
}

/* A branch that shares its origin with other placed children has statements of its own too. */
static const dc__shape *own_shape_of_branch(const explainer *work, dc__provenance from) {
    dc__arena *arena = &work->scope->arena;
    const dc__instance *host = &from.origins->instances[from.instance->host - 1];
    const dc__recipe recipe = {
        dc__instance_site(arena, dc__instance_root(arena, from.origins, host),
                          from.instance->serial),
        from.origin->region, from.origin->given ? from.origin->given : &(dc__kept_given){0},
        .is_personal = true, .is_lenient = true};
    return dc__variant_new(work->scope, work->resolver.catalog, recipe).shape;
}

static void explain_components(explainer *work, const dc__stage *stage, dc_entity entity) {
    const dc__store *store = stage->store;
    dc__arena *temp = &work->scope->temp;
    const dc__provenance from = dc__provenance_of(&stage->origins, store, entity);
    const dc__instance_node *node = dc__provenance_node(temp, from);
    const dc__shape *shape = node ? node->shape : NULL;
    if (node && node->parent) {
        shape = own_shape(work, node->parent->shape, node->slot);
    } else if (node && node->placement) {
        shape = own_shape_of_branch(work, from);
    }
    const dc__instance_linker links =
        node ? dc__instance_linker_at(stage, from.entities, from.origin->is_scene)
             : (dc__instance_linker){0};
    const dc__row row = dc__store_row(store, entity);
    const dc__id_list components = dc__store_components(store, row.archetype);
    for (uint32_t column = 0; column < components.count; column++) {
        const dc__component *component =
            stage->project->schemas->components[components.items[column]];
        const dc__part *part = shape ? dc__shape_part(shape, components.items[column]) : NULL;
        const dc__draft draft = part ? draft_of(work, part, node) : (dc__draft){0};
        const void *defined =
            part ? dc__instance_node_recall(work->scope, node, part, &links.linker) : NULL;
        begin_component(work, shape, part, component->name.text);
        explain_value(work, &(explained_value){component->type, part ? &draft : NULL,
                                               dc__store_value(store, row, column), defined, ""});
    }
}

void dc__explain_entity(dc__scope *scope, dc__writer *writer, const dc__described *about) {
    dc__write_open(writer, '[');
    if (about->stage->project) {
        explainer work = open_explainer(scope, writer, about->stage);
        explain_components(&work, about->stage, about->entity);
    }
    dc__write_close(writer, ']');
}
