#include "mention/resolved.h"

#include "merge/image_text.h"
#include "resolve/variant.h"
#include "json/writer.h"

typedef struct resolving {
    dc__resolver resolver;
    const dc__site *site;
    bool so_far;
    dc__resolved_value value;
} resolving;

const char *dc__json_text(dc__scope *scope, const dc_json *value) {
    dc__writer *writer = dc__writer_new(&scope->arena);
    dc__write_json(writer, value);
    return dc__writer_take(writer, &scope->arena);
}

/* False if the project has no such entity, or layers of it are missing. */
static bool place_node(resolving *work, const dc__outline *entity, const dc__instance_node *parent,
                       dc__instance_node *node) {
    const dc__catalog *catalog = work->resolver.catalog;
    if (!parent) {
        const dc__prefab *prefab =
            dc__catalog_prefab(catalog, dc__names_find(&catalog->index->names, entity->name));
        node->shape = prefab && !prefab->is_past_limit ? prefab->shape : NULL;
    } else {
        const uint32_t slot =
            dc__shape_find_slot(parent->shape, entity->name, strlen(entity->name));
        if (slot != DC__NONE) {
            *node = dc__instance_node_child(parent, &parent->shape->slots->items[slot], 0);
        }
    }
    return node->shape && !node->shape->is_broken;
}

/* The entity in the choices that the site lies in, with its own placed values; or null. */
static const dc__instance_node *find_node(resolving *work, const dc__outline *entity) {
    const dc__outline *above = entity->definition ? entity->parent : NULL;
    const dc__instance_node *parent = above ? find_node(work, above) : NULL;
    dc__instance_node *node = DC__NEW(&work->resolver.context.scope->temp, dc__instance_node);
    if (!entity->name || (above && !parent) || !place_node(work, entity, parent, node)) {
        return NULL;
    }
    const dc__site_choice *choice = work->site->choice;
    while (choice && choice->entity != entity) {
        choice = choice->outer;
    }
    if (choice || node->placement) {
        const dc__variant_desc desc = {
            node, .is_personal = true,
            .selection = {choice ? &choice->named : NULL, choice != NULL}};
        node->shape = dc__variant_finish(&work->resolver, &desc,
                                         dc__variant_unchosen(&work->resolver, &desc));
        node->placement = NULL;
    }
    return node;
}

/* The index of the member that one step of a path leads to, or DC__NONE. */
static uint32_t member_index(const dc__draft *draft, const dc__field_path *step) {
    if (!step->name) {
        return step->index;
    }
    if (draft->type->kind == DC_KIND_STRUCT) {
        const dc__field *field = dc__type_field_named(draft->type, step->name);
        return field ? (uint32_t)(field - draft->type->fields) : DC__NONE;
    }
    for (uint32_t i = 0; i < draft->count; i++) {
        if (draft->members[i].key.text && strcmp(draft->members[i].key.text, step->name) == 0) {
            return i;
        }
    }
    return DC__NONE;
}

static const dc__draft *descend(const dc__draft *root, const dc__field_path *path) {
    if (!path->parent) {
        return root;
    }
    const dc__draft *draft = descend(root, path->parent);
    while (draft && draft->held && draft->form == DC__DRAFT_MEMBERS) {
        draft = draft->members;
    }
    const uint32_t index =
        draft && draft->form == DC__DRAFT_MEMBERS ? member_index(draft, path) : DC__NONE;
    return draft && index < draft->count ? &draft->members[index] : NULL;
}

static bool is_poisoned(const dc__draft *draft) {
    bool found = draft->form == DC__DRAFT_POISONED;
    for (uint32_t i = 0; !found && dc__draft_has_members(draft) && i < draft->count; i++) {
        found = is_poisoned(&draft->members[i]);
    }
    return found;
}

/* The part as it is right after a statement; null if that is not among its own. */
static const dc__part *cut_after(dc__arena *arena, const dc__part *part, const dc_json *statement) {
    const dc__stack *stack = part->stack;
    while (stack && stack->statement.json != statement) {
        stack = stack->below;
    }
    dc__part *cut = stack ? dc__part_copy(arena, part) : NULL;
    if (cut) {
        cut->stack = stack;
    }
    return cut;
}

static void resolve_part(resolving *work, const dc__part *part) {
    dc__context *context = &work->resolver.context;
    dc__scope *scope = context->scope;
    dc__draft whole = dc__part_draft(context, part);
    if (part->surroundings) {
        dc__draft_evaluate(dc__environment_open(context, part->surroundings), &whole);
    }
    const dc__draft *draft = descend(&whole, work->site->field);
    if (!draft || is_poisoned(draft) || (work->so_far && draft->form == DC__DRAFT_COMPUTED)) {
        return;
    }
    const dc__image image = dc__image_of(scope, draft);
    dc__writer *writer = dc__writer_new(&scope->temp);
    dc__describe_image(writer, draft->type, &image, &(dc__value_style){&context->index->names});
    work->value.text = dc__writer_take(writer, &scope->arena);
    const dc__statements history = draft->history;
    dc__stated_text *layers = DC__NEW_ARRAY(&scope->arena, dc__stated_text, history.count);
    for (uint32_t i = 0; i < history.count; i++) {
        const dc_json *stated = history.items[i].json;
        layers[i] =
            (dc__stated_text){history.items[i].layer, dc__json_text(scope, stated), stated->at};
    }
    work->value.layers = layers;
    work->value.layer_count = history.count;
}

static void resolve(dc__scope *scope, void *context) {
    resolving *work = context;
    const dc__site *site = work->site;
    const dc__instance_node *node = find_node(work, site->entity);
    if (node && !site->field) {
        const dc__group *group = node->slot ? dc__instance_node_group(node) : NULL;
        const bool is_last = group && group->counts && !group->count_is_faulty &&
                             group->counts->stack->statement.json == site->statement;
        work->value.text =
            is_last ? dc__arena_format(&scope->arena, "%u", (unsigned)group->count) : NULL;
        return;
    }
    const dc__field_path *root = site->field;
    while (node && root->parent) {
        root = root->parent;
    }
    const dc__names *components = &work->resolver.context.schemas->names;
    const dc__part *part =
        node ? dc__shape_part(node->shape, dc__names_find(components, root->name)) : NULL;
    part = part && work->so_far ? cut_after(&scope->temp, part, site->statement) : part;
    if (part) {
        resolve_part(work, part);
    }
}

dc__resolved_value dc__site_resolve(dc__scope *scope, const dc__project *project,
                                    const dc__site *site, bool so_far) {
    if (site->constant) {
        return (dc__resolved_value){dc__json_text(scope, site->constant)};
    }
    const bool is_count = site->statement && !site->field;
    if (!site->entity || !(site->component || is_count)) {
        return (dc__resolved_value){0};
    }
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    resolving work = {dc__catalog_resolver(project->catalog, dc__region_new(scope)), site, so_far};
    dc__scope_collect(scope, resolve, &work);
    dc__arena_rewind(&scope->temp, mark);
    return work.value;
}
