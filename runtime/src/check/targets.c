#include "check/targets.h"

#include "merge/evaluate.h"
#include "schema/member.h"

bool dc__target_has(dc__scope *scope, const dc__schemas *schemas, const dc_type *reference,
                    dc__name target, dc__id_list components) {
    for (uint32_t i = 0; i < reference->has.count; i++) {
        const dc__name needed = reference->has.items[i];
        const uint32_t id = dc__names_find(&schemas->names, needed.text);
        const dc__component *component = dc__schemas_component(schemas, id);
        bool has = !component || !component->type;
        for (uint32_t j = 0; !has && j < components.count; j++) {
            has = components.items[j] == id;
        }
        if (!has && target.at) {
            dc__error(scope, DC_MISSING_COMPONENT, target.at,
                      "\"%s\" has no component \"%s\", which this reference needs", target.text,
                      component->name.text);
        }
        if (!has) {
            return false;
        }
    }
    return true;
}

static bool check_prefab(const dc__targets *targets, const dc_type *type, uint32_t id,
                         const char *at) {
    const dc__prefab *prefab = id ? dc__catalog_prefab(targets->catalog, id) : NULL;
    return !prefab || prefab->shape->is_broken ||
           dc__target_has(targets->scope, targets->catalog->schemas, type,
                          (dc__name){prefab->name, at},
                          (dc__id_list){prefab->shape->components, prefab->shape->part_count});
}

static bool check_file(const dc__targets *targets, const dc_type *type, dc__name file) {
    return !targets->check_file || !*file.text ||
           targets->check_file(targets->user, type->folder, file);
}

/* Stored bytes have no places, but need no merging. So they tell whether a draft is worth it. */
static bool value_is_good(const dc__targets *targets, const dc_type *type, const void *value) {
    if (!type->has_targets) {
        return true;
    }
    if (type->kind == DC_KIND_PREFAB) {
        return check_prefab(targets, type, *(const uint32_t *)value, NULL);
    }
    if (type->folder) {
        return check_file(targets, type, (dc__name){dc__block_text(dc__block_at(value))});
    }
    if (dc__kind_is_variant(type->kind)) {
        const uint32_t held = dc__variant_held(type, value);
        const char *member = dc__value_member(&type, value, held);
        return !held || value_is_good(targets, type, member);
    }
    bool is_good = true;
    for (uint32_t i = 0; is_good && i < dc__value_member_count(type, value); i++) {
        const dc_type *inner = type;
        const char *member = dc__value_member(&inner, value, i);
        is_good = value_is_good(targets, type->items ? type->items[i] : inner, member);
    }
    return is_good;
}

static bool image_is_good(const dc__targets *targets, const dc_type *type, const dc__image *image) {
    bool is_good = value_is_good(targets, type, image->bytes);
    for (uint32_t i = 0; is_good && i < image->fixup_count; i++) {
        const dc__fixup *fixup = &image->fixups[i];
        for (uint32_t j = 0; is_good && fixup->choices && j < fixup->choices->odds.count; j++) {
            is_good = image_is_good(targets, fixup->type, &fixup->choices->images[j]);
        }
    }
    return is_good;
}

void dc__targets_check_draft(dc__targets *targets, const dc__draft *draft) {
    const dc_type *type = draft->type;
    if (!type->has_targets) {
        return;
    }
    if (draft->form == DC__DRAFT_LITERAL && type->kind == DC_KIND_PREFAB) {
        check_prefab(targets, type, draft->prefab, draft->source->at);
    } else if (draft->form == DC__DRAFT_LITERAL && type->folder) {
        check_file(targets, type, dc__json_string_name(draft->source));
    }
    for (uint32_t i = 0; dc__draft_has_members(draft) && i < draft->count; i++) {
        dc__targets_check_draft(targets, &draft->members[i]);
    }
}

static bool is_new(dc__targets *targets, const void *object) {
    const uintptr_t key = (uintptr_t)object;
    return dc__map_put_copy(&targets->scope->arena, &targets->seen, &key, sizeof key)->number++ ==
           0;
}

typedef struct redrafting {
    dc__context context;
    const dc__part *part;
    dc__draft draft;
} redrafting;

static void redraft(dc__scope *scope, void *context) {
    (void)scope;
    redrafting *job = context;
    job->draft = dc__part_draft(&job->context, job->part);
    if (job->part->reads) {
        dc__draft_evaluate(dc__environment_open(&job->context, job->part->surroundings),
                           &job->draft);
    }
}

void dc__targets_check_part(dc__targets *targets, const dc__part *part) {
    if (!part->type->has_targets || !is_new(targets, part) ||
        image_is_good(targets, part->type, &part->image)) {
        return;
    }
    dc__scope *scope = targets->scope;
    const dc__catalog *catalog = targets->catalog;
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    redrafting job = {{scope, NULL, catalog->schemas, catalog->index, catalog->constants}, part};
    dc__scope_collect(scope, redraft, &job); /* what else is wrong with it has been said */
    dc__targets_check_draft(targets, &job.draft);
    dc__arena_rewind(&scope->temp, mark);
}

static void check_shape(dc__targets *targets, const dc__shape *shape) {
    if (shape->is_broken || !is_new(targets, shape)) {
        return;
    }
    for (uint32_t i = 0; i < shape->part_count; i++) {
        dc__targets_check_part(targets, shape->parts[i]);
    }
    for (uint32_t i = 0; i < shape->group_count; i++) {
        check_shape(targets, shape->groups[i].shape);
    }
}

static void check_names(dc__targets *targets, const dc_type *type) {
    if (!type->has_targets || !is_new(targets, type)) {
        return;
    }
    for (uint32_t i = 0; i < type->has.count; i++) {
        dc__schemas_look_up(targets->scope, targets->catalog->schemas, type->has.items[i]);
    }
    if (type->item) {
        check_names(targets, type->item);
    }
    for (uint32_t i = 0; type->items && i < type->count; i++) {
        check_names(targets, type->items[i]);
    }
    for (uint32_t i = 0; type->fields && i < type->count; i++) {
        check_names(targets, type->fields[i].base.type);
    }
}

void dc__targets_check_catalog(dc__targets *targets) {
    const dc__catalog *catalog = targets->catalog;
    bool has_targets = false;
    for (uint32_t id = 1; id < catalog->schemas->names.count; id++) {
        const dc__component *component = catalog->schemas->components[id];
        if (component && component->type && component->type->has_targets) {
            check_names(targets, component->type);
            has_targets = true;
        }
    }
    const uint32_t end =
        has_targets && !catalog->index->may_lack_patch ? catalog->index->names.count : 0;
    for (uint32_t id = 1; id < end; id++) {
        const dc__prefab *prefab = dc__catalog_prefab(catalog, id);
        if (prefab && !prefab->abstract && !prefab->is_past_limit) {
            check_shape(targets, prefab->shape);
            for (uint32_t i = 0; i < prefab->alternative_count; i++) {
                check_shape(targets, prefab->alternatives[i]);
            }
        }
    }
}
