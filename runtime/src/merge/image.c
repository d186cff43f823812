#include "merge/image.h"

#include "merge/computed.h"
#include "schema/member.h"
#include "schema/value.h"

typedef struct lowering {
    dc__arena *arena;
    const char *start;
    DC__LIST(dc__fixup) fixups;
} lowering;

/* Where in the value a draft goes. */
typedef struct way {
    const struct way *parent;
    uint32_t index;
    uint32_t depth;
    bool in_block;
} way;

static void add_fixup(lowering *work, dc__fixup fixup, const way *at, const char *out) {
    uint32_t *route = DC__NEW_ARRAY(work->arena, uint32_t, at->depth);
    fixup.route = route;
    fixup.depth = at->depth;
    fixup.offset = at->in_block ? DC__NONE : (uint32_t)(out - work->start);
    for (; at->parent; at = at->parent) {
        route[at->depth - 1] = at->index;
    }
    DC__PUSH(work->arena, &work->fixups, fixup);
}

static void lower_literal(lowering *work, const dc__draft *draft, const way *at, char *out) {
    const dc_json *json = draft->source;
    switch (draft->type->kind) {
    case DC_KIND_PREFAB:
        *(uint32_t *)out = draft->prefab;
        break;
    case DC_KIND_ENTITY:
        if (json->kind == DC_JSON_STRING) {
            add_fixup(
                work,
                (dc__fixup){draft->type, .path = {json->string, draft->stated ? json->at : NULL}},
                at, out);
        }
        break;
    case DC_KIND_STRING:
        dc__block_put(out, dc__block_new_text(work->arena, json->string, json->count));
        break;
    case DC_KIND_JSON:
        dc__block_put(out, dc__value_json_block(work->arena, json));
        break;
    default:
        dc__scalar_store(draft->type, json, out);
    }
}

static void lower_formula(lowering *work, const dc__draft *draft, const way *at, char *out) {
    const dc_kind kind = draft->type->kind;
    if (draft->formula->form != DC__FORMULA_CONSTANT) {
        add_fixup(work, (dc__fixup){draft->type, .formula = *draft->formula}, at, out);
        return;
    }
    const dc_json number = dc__formula_finish(draft->formula, kind, draft->formula->first);
    dc__scalar_store(draft->type, &number, out);
}

static void lower_pick(lowering *work, const dc__draft *draft, const way *at, const char *out) {
    dc__image *images = DC__NEW_ARRAY(work->arena, dc__image, draft->count);
    dc__choices choices = {*draft->odds, images, dc__type_is_scalars(draft->type)};
    for (uint32_t i = 0; i < draft->count; i++) {
        images[i] = dc__image_of(work->arena->scope, &draft->members[i]);
        choices.is_plain &= images[i].fixup_count == 0;
    }
    const dc__fixup fixup = {draft->type, .formula.at = draft->source->at,
                             .choices = dc__arena_copy(work->arena, &choices, sizeof choices),
                             .signature = dc__draft_hash(0, draft) | 1U};
    add_fixup(work, fixup, at, out);
}

static void lower_computed(lowering *work, const dc__draft *draft, const way *at, const char *out) {
    const dc__fixup fixup = {draft->type, .formula.at = draft->source->at,
                             .expression = dc__computed_text(work->arena->scope, draft->computed),
                             .signature = draft->computed->signature | 1U};
    add_fixup(work, fixup, at, out);
}

static void lower(lowering *work, const dc__draft *draft, const way *at, char *out);

static void lower_members(lowering *work, const dc__draft *draft, const way *at, char *out) {
    const dc_type *type = draft->type;
    const bool is_map = type->kind == DC_KIND_MAP;
    const size_t item_size = type->item ? type->item->size : 0;
    const size_t stride = is_map ? dc__block_map_stride(item_size) : item_size;
    way inner = {at, 0, at->depth + 1, at->in_block || dc__kind_is_block(type->kind)};
    if (dc__kind_is_block(type->kind) && draft->count > 0) {
        dc__block *block = dc__block_new(work->arena, draft->count, stride);
        dc__block_put(out, block);
        out = block->data;
    }
    for (; inner.index < draft->count; inner.index++) {
        const dc__draft *member = &draft->members[inner.index];
        char *target = out + (type->kind == DC_KIND_STRUCT ? type->fields[inner.index].base.offset
                                                           : inner.index * stride);
        if (is_map) {
            dc__block_put(target, dc__block_new_text(work->arena, member->key.text,
                                                     strlen(member->key.text)));
            target += DC__MAP_VALUE_OFFSET;
        }
        lower(work, member, &inner, target);
    }
}

static void lower_variant(lowering *work, const dc__draft *draft, const way *at, char *out) {
    if (draft->held) {
        lower(work, draft->members, &(way){at, draft->held, at->depth + 1, at->in_block},
              dc__variant_hold(draft->type, draft->held, out));
    }
}

static void lower(lowering *work, const dc__draft *draft, const way *at, char *out) {
    if (draft->form == DC__DRAFT_STORED) {
        memcpy(out, draft->stored, draft->type->size);
    } else if (draft->form == DC__DRAFT_LITERAL) {
        lower_literal(work, draft, at, out);
    } else if (draft->form == DC__DRAFT_FORMULA) {
        lower_formula(work, draft, at, out);
    } else if (draft->form == DC__DRAFT_MEMBERS) {
        (dc__kind_is_variant(draft->type->kind) ? lower_variant : lower_members)(work, draft, at,
                                                                                 out);
    } else if (draft->form == DC__DRAFT_PICK) {
        lower_pick(work, draft, at, out);
    } else if (draft->form == DC__DRAFT_COMPUTED) {
        lower_computed(work, draft, at, out);
    }
}

dc__image dc__image_of(dc__scope *scope, const dc__draft *draft) {
    char *bytes = dc__arena_alloc(&scope->temp, draft->type->size);
    lowering work = {&scope->temp, bytes};
    lower(&work, draft, &(way){0}, bytes);
    return (dc__image){bytes, work.fixups.items, work.fixups.count};
}

static const dc__choices *keep_choices(dc__arena *arena, const dc_type *type, dc__choices choices) {
    dc__odds *odds = &choices.odds;
    dc__image *images = DC__NEW_ARRAY(arena, dc__image, odds->count);
    for (uint32_t i = 0; i < odds->count; i++) {
        images[i] = dc__image_keep(arena, type, choices.images[i]);
    }
    choices.images = images;
    odds->weights = dc__arena_copy(arena, odds->weights, odds->count * sizeof(double));
    odds->totals = dc__arena_copy(arena, odds->totals, odds->count * sizeof(double));
    return dc__arena_copy(arena, &choices, sizeof choices);
}

dc__image dc__image_keep(dc__arena *arena, const dc_type *type, dc__image image) {
    void *bytes = dc__arena_copy(arena, image.bytes, type->size);
    if (type->block_count) {
        dc__value_keep(arena, type, bytes);
    }
    if (image.fixup_count == 0) {
        return (dc__image){bytes};
    }
    dc__fixup *fixups = dc__arena_copy(arena, image.fixups, image.fixup_count * sizeof *fixups);
    for (uint32_t i = 0; i < image.fixup_count; i++) {
        dc__formula *formula = &fixups[i].formula;
        fixups[i].route =
            dc__arena_copy(arena, fixups[i].route, fixups[i].depth * sizeof(uint32_t));
        formula->terms =
            dc__arena_copy(arena, formula->terms, formula->term_count * sizeof(dc__arithmetic));
        if (fixups[i].choices) {
            fixups[i].choices = keep_choices(arena, fixups[i].type, *fixups[i].choices);
        } else if (fixups[i].expression) {
            fixups[i].expression = dc__arena_strdup(arena, fixups[i].expression);
        } else if (fixups[i].path.text) {
            fixups[i].path.text = dc__arena_strdup(arena, fixups[i].path.text);
        }
    }
    return (dc__image){bytes, fixups, image.fixup_count};
}

void *dc__fixup_target(const dc__fixup *fixup, const dc_type *type, void *value) {
    const char *at = value;
    if (fixup->offset != DC__NONE) {
        return (char *)value + fixup->offset;
    }
    for (uint32_t i = 0; i < fixup->depth; i++) {
        at = dc__value_member(&type, at, fixup->route[i]);
    }
    return (void *)at;
}

void dc__fixup_fill(const dc__fixup *fixup, dc__formula_inputs inputs, char *out, size_t stride) {
    const dc__choices *choices = fixup->choices;
    if (!choices) {
        dc__formula_fill(&fixup->formula, fixup->type, inputs, out, stride);
        return;
    }
    for (uint32_t i = 0; i < inputs.count; i++) {
        const dc__image *chosen = &choices->images[dc__odds_choose(&choices->odds, inputs.keys[i])];
        memcpy(out + i * stride, chosen->bytes, fixup->type->size);
    }
}

void dc__image_each_fixup(const dc__image *image, dc__fixup_fn *visit, void *user) {
    for (uint32_t i = 0; i < image->fixup_count; i++) {
        const dc__choices *choices = image->fixups[i].choices;
        visit(user, &image->fixups[i]);
        for (uint32_t j = 0; choices && j < choices->odds.count; j++) {
            dc__image_each_fixup(&choices->images[j], visit, user);
        }
    }
}
