#include "check/verify.h"

#include "base/hash.h"
#include "base/suggest.h"
#include "check/targets.h"
#include "layer/index.h"
#include "merge/assertions.h"

#include <inttypes.h>

typedef struct frame {
    const struct frame *parent;
    dc__instance_node node;
    const char *key;
    uint32_t last_copy;
    bool lenient; /* layers are missing here or above */
} frame;

typedef struct verifier {
    dc__context *context;
    dc__fault_history *history;
    dc__scope *scope;
    const dc__prefab *prefab; /* null for a variant */
    bool is_scene;
    const frame *current;
    dc__map layered;
} verifier;

static bool ancestor_had_it(const verifier *verify, const dc__shape *shape, uint64_t what) {
    const dc__prefab_list lineage =
        dc__lineage(verify->context, &verify->history->ancestry, shape->parents);
    for (uint32_t i = 0; i < lineage.count; i++) {
        const uint64_t key[] = {lineage.items[i]->id, what};
        if (dc__map_find(&verify->history->reported, key, sizeof key)) {
            return true;
        }
    }
    return false;
}

/* Whether a prefab that the current entity inherits from had this fault at this place. `*key` is
 * what the prefab that is being verified would know it by. */
static bool is_inherited(const verifier *verify, uint64_t fault, const char *place, uint64_t *key) {
    bool inherited = false;
    *key = dc__hash_mix(fault, (uintptr_t)place);
    for (const frame *at = verify->current; at; at = at->parent) {
        inherited = inherited || ancestor_had_it(verify, at->node.shape, *key);
        *key = at->parent ? dc__hash_text(*key, at->key) : *key;
    }
    return inherited;
}

/* What is wrong with an object of a concrete prefab is not reported again for its heirs. */
static bool is_new(void *user, const dc__diagnostic *diagnostic) {
    const verifier *verify = user;
    if (diagnostic->code != DC_MISSING_FIELD && diagnostic->code != DC_INVALID_VALUE) {
        return true;
    }
    const uint64_t fault = diagnostic->subject;
    uint64_t key[] = {verify->prefab->id, 0};
    bool repeated = is_inherited(verify, fault, diagnostic->at, &key[1]);
    repeated |= verify->current->lenient && diagnostic->code == DC_MISSING_FIELD;
    dc__map_put_copy(&verify->scope->arena, &verify->history->reported, key, sizeof key);
    const dc__map_entry *layered =
        dc__map_find(&verify->layered, &diagnostic->at, sizeof diagnostic->at);
    for (const char *const *place = layered ? layered->constant : NULL;
         place && *place && !repeated; place++) {
        repeated = is_inherited(verify, fault, *place, &key[1]);
    }
    return !repeated;
}

static void check_removal(const dc__context *context, const dc__shape *shape,
                          const dc__deferred_error *deferred) {
    const dc__part *removed = dc__shape_part(shape, deferred->component);
    for (uint32_t i = 0; removed && !removed->stack && i < shape->part_count; i++) {
        const dc__part *part = shape->parts[i];
        if (part->stack && dc__schemas_requires(context->schemas, part->id, deferred->component)) {
            dc__error(context->scope, DC_INVALID_VALUE, deferred->name.at,
                      "\"%s\" cannot be removed, since \"%s\" requires it",
                      removed->component->name.text, part->component->name.text);
            return;
        }
    }
}

static void check_entity(dc__context *context, const dc__shape *shape,
                         dc__assertion_options options) {
    dc__scope *scope = context->scope;
    for (uint32_t i = 0; i < shape->part_count; i++) {
        dc__part_check(context, shape->parts[i], options);
    }
    if (shape->states && !options.skip_results) {
        dc__states_check(scope, shape->states, shape->label);
    }
    for (const dc__deferred_error *deferred = shape->deferred_errors; deferred;
         deferred = deferred->next) {
        if (deferred->component) {
            check_removal(context, shape, deferred);
        } else if (!options.skip_results) {
            const char *hint = strchr(deferred->name.text, '[')
                                   ? "; an override takes keys without [i], and edits all copies"
                                   : dc__did_you_mean(scope, deferred->near);
            dc__error(scope, DC_UNKNOWN_CHILD, deferred->name.at,
                      "there is no child \"%s\" to override%s", deferred->name.text, hint);
        }
    }
}

static const char *explain_dead_end(dc__scope *scope, const dc__destination *end) {
    const dc__step step = end->step;
    if (step.form != DC__STEP_DOWN) {
        return step.form == DC__STEP_UP ? ": it goes above the scene's root" : "";
    }
    const dc__slots *slots = end->shape->slots;
    const uint32_t found = dc__shape_find_slot(end->shape, step.key, step.length);
    if (found != DC__NONE) {
        const char *key = slots->items[found].key->data;
        const uint32_t count = end->shape->groups[slots->items[found].group].count;
        if (count == DC__NONE) {
            return dc__did_you_mean(scope, key);
        }
        return dc__arena_format(&scope->arena,
                                ": \"%s\" has %" PRIu32 " copies, counted from \"%s[0]\"", key,
                                count, key);
    }
    const char *key = dc__arena_strndup(&scope->arena, step.key, step.length);
    return dc__did_you_mean(scope, dc__slots_suggest(scope, slots, key));
}

/* Whether another error may be why a path leads nowhere. */
static bool is_in_doubt(const dc__destination *end) {
    const dc__shape *shape = end->shape;
    const uint32_t slot = end->step.form == DC__STEP_DOWN
                              ? dc__shape_find_slot(shape, end->step.key, end->step.length)
                              : DC__NONE;
    return shape->is_broken ||
           (slot != DC__NONE && shape->groups[shape->slots->items[slot].group].count_is_faulty);
}

static void check_path(const verifier *verify, const frame *at, const dc__fixup *fixup) {
    const dc__name path = fixup->path;
    dc__scope *scope = verify->scope;
    const dc__destination end = dc__instance_node_follow(&at->node, path.text, verify->is_scene);
    if (end.form == DC__PATH_NOWHERE && !at->lenient && !is_in_doubt(&end)) {
        dc__error(scope, DC_UNKNOWN_ENTITY, path.at, "there is no entity at \"%s\"%s", path.text,
                  explain_dead_end(scope, &end));
    } else if (end.form == DC__PATH_INSIDE && end.step.key) {
        dc__warning(scope, DC_RENAMED, path.at, "\"%.*s\" is an earlier name of that child",
                    (int)end.step.length, end.step.key);
    }
    if (end.form == DC__PATH_INSIDE && !at->lenient && !end.shape->is_broken) {
        dc__target_has(scope, verify->context->schemas, fixup->type, path,
                       (dc__id_list){end.shape->components, end.shape->part_count});
    }
}

static void check_fixup(void *user, const dc__fixup *fixup) {
    const verifier *verify = user;
    if (fixup->path.at && (verify->prefab || fixup->path.text[0] != '#')) {
        check_path(verify, verify->current, fixup);
    }
}

static void check_paths(verifier *verify, const dc__shape *shape) {
    for (uint32_t i = 0; shape->has_references && i < shape->part_count; i++) {
        dc__image_each_fixup(&shape->parts[i]->image, check_fixup, verify);
    }
}

static bool needs_checking(const dc__shape *shape) {
    return !atomic_load(&shape->memo.checked) || shape->has_open_steps || shape->reach > 0;
}

static void check_tree(verifier *verify, const frame *at) {
    const dc__shape *shape = at->node.shape;
    const uint64_t errors = verify->scope->diagnostics.errors;
    verify->current = at;
    check_entity(verify->context, shape,
                 (dc__assertion_options){at->last_copy, at->lenient, .layered = &verify->layered});
    check_paths(verify, shape);
    for (uint32_t i = 0; i < shape->group_count; i++) {
        const dc__group *group = &shape->groups[i];
        if (needs_checking(group->shape)) {
            const dc__slot *slot = &shape->slots->items[group->slot];
            const uint32_t last_copy =
                group->count == DC__NONE ? at->last_copy : group->count - (group->count > 0);
            check_tree(verify,
                       &(frame){at, dc__instance_node_child(&at->node, slot, 0), slot->key->data,
                                last_copy, at->lenient || group->shape->is_broken});
        }
    }
    verify->current = at->parent;
    if (verify->scope->diagnostics.errors == errors && !at->lenient) {
        atomic_store(&dc__shape_memo_of(shape)->checked, true);
    }
}

void dc__verify_prefab(dc__context *context, dc__fault_history *history, const dc__prefab *prefab,
                       bool is_scene) {
    if (prefab->is_past_limit || !needs_checking(prefab->shape)) {
        return;
    }
    verifier verify = {context, history, context->scope, prefab, is_scene};
    dc__diagnostics *diagnostics = &verify.scope->diagnostics;
    diagnostics->filter = is_new;
    diagnostics->filter_user = &verify;
    check_tree(&verify,
               &(frame){.node.shape = prefab->shape,
                        .lenient = prefab->shape->is_broken || context->index->may_lack_patch});
    diagnostics->filter = NULL;
    diagnostics->filter_user = NULL;
}

void dc__verify_at(dc__context *context, const dc__instance_node *node, const dc__shape *shape) {
    while (node->slot && dc__instance_node_group(node)->count == DC__NONE) {
        node = dc__instance_node_above(node);
    }
    const uint32_t copies = node->slot ? dc__instance_node_group(node)->count : 0;
    verifier verify = {context, .scope = context->scope};
    check_tree(&verify, &(frame){.node.shape = shape,
                                 .last_copy = copies - (copies > 0),
                                 .lenient = shape->is_broken});
}

static bool has_key_below(const dc__shape *shape, dc__step step) {
    bool found = dc__shape_find_slot(shape, step.key, step.length) != DC__NONE;
    for (uint32_t i = 0; !found && i < shape->group_count; i++) {
        found = has_key_below(shape->groups[i].shape, step);
    }
    return found;
}

typedef struct exit_check {
    dc__scope *scope;
    const dc__shape *whole;
    bool is_scene;
    bool has_ancestors;
    const dc__instance_node *node;
} exit_check;

/* The ancestors still have the shape that this one replaces, so a path that comes back in is
 * taken on trust. */
static void check_exit(void *user, const dc__fixup *fixup) {
    const exit_check *check = user;
    const dc__name path = fixup->path;
    if (!path.at) {
        return;
    }
    const dc__destination end = dc__instance_node_follow(check->node, path.text, check->is_scene);
    if (end.form == DC__PATH_NOWHERE && !is_in_doubt(&end) &&
        !(check->has_ancestors && end.step.form == DC__STEP_DOWN &&
          has_key_below(check->whole, end.step))) {
        dc__error(check->scope, DC_UNKNOWN_ENTITY, path.at, "there is no entity at \"%s\"%s",
                  path.text, explain_dead_end(check->scope, &end));
    }
}

static void check_exits(exit_check check, dc__instance_node node) {
    const dc__shape *shape = node.shape;
    check.node = &node;
    for (uint32_t i = 0; i < shape->part_count; i++) {
        dc__image_each_fixup(&shape->parts[i]->image, check_exit, &check);
    }
    for (uint32_t i = 0; i < shape->group_count; i++) {
        const dc__group *group = &shape->groups[i];
        if (group->shape->reach > 0) {
            check_exits(check,
                        dc__instance_node_child(&node, &shape->slots->items[group->slot], 0));
        }
    }
}

void dc__verify_exits(dc__scope *scope, dc__instance_node node, bool is_scene) {
    if (node.shape->reach > 0 && !node.shape->is_broken) {
        check_exits((exit_check){scope, node.shape, is_scene, node.parent != NULL}, node);
    }
}

void dc__verify_variant(dc__context *context, const dc__shape *shape) {
    check_entity(context, shape, (dc__assertion_options){0});
}
