#include "reload/variation.h"

#include "schema/value.h"

/* How many steps of a fixup's route lead to the field, or DC__NONE if it goes elsewhere. */
static uint32_t depth_of_field(const dc_type *component, const dc__fixup *fixup,
                               const dc_type *type, uint32_t offset) {
    const dc_type *at = component;
    uint32_t reached = 0;
    for (uint32_t depth = 0;; depth++) {
        if (at == type && reached == offset) {
            return depth;
        }
        if (depth == fixup->depth) {
            /* A pick or an expression may give a whole struct. */
            return at->kind == DC_KIND_STRUCT && offset - reached < at->size ? depth : DC__NONE;
        }
        if (at->kind != DC_KIND_STRUCT) {
            return DC__NONE;
        }
        reached += at->fields[fixup->route[depth]].base.offset;
        at = at->fields[fixup->route[depth]].base.type;
    }
}

dc__varying_field dc__varying_field_of(dc__variation variation, const dc_type *type,
                                       uint32_t offset) {
    const dc__part *part = variation.part;
    dc__varying_field field = {type, (const char *)part->image.bytes + offset, offset};
    for (uint32_t i = 0; i < part->image.fixup_count; i++) {
        const uint32_t depth = depth_of_field(part->type, &part->image.fixups[i], type, offset);
        if (depth != DC__NONE) {
            field.fixups = field.fixups ? field.fixups : &part->image.fixups[i];
            field.fixup_count++;
            field.depth = depth;
        }
    }
    for (uint32_t i = 0; variation.placement && i < variation.placement->field_count; i++) {
        const dc__placed_field *placed = &variation.placement->fields[i];
        if (!field.placed && placed->component == part->id &&
            placed->offset - offset < type->size) {
            field.placed = placed;
        }
    }
    return field;
}

bool dc__field_fills_by_column(const dc__varying_field *field) {
    bool fills = true;
    for (uint32_t i = 0; i < field->fixup_count; i++) {
        const dc__fixup *fixup = &field->fixups[i];
        /* A pick may be of a struct that holds more than this field. */
        fills &= fixup->offset != DC__NONE && dc__fixup_is_plain(fixup) &&
                 fixup->type->size <= field->type->size;
    }
    return fills;
}

bool dc__fields_vary_by_column(const dc__varying_field *before, const dc__varying_field *after) {
    return dc__type_is_scalars(after->type) && after->type->size <= DC__LARGEST_BY_NODE &&
           dc__type_same_layout(before->type, after->type) && dc__field_fills_by_column(before) &&
           dc__field_fills_by_column(after);
}

static bool same_fixup(const dc__varying_field *before, const dc__varying_field *after,
                       uint32_t index) {
    const dc__fixup *a = &before->fixups[index];
    const dc__fixup *b = &after->fixups[index];
    const uint32_t steps = a->depth - before->depth;
    if (steps != b->depth - after->depth ||
        memcmp(a->route + before->depth, b->route + after->depth, steps * sizeof *a->route) != 0) {
        return false;
    }
    if (a->signature || b->signature) {
        return a->signature == b->signature;
    }
    return a->path.text ? strcmp(a->path.text, b->path.text) == 0
                        : dc__formula_equal(&a->formula, &b->formula);
}

bool dc__varying_fields_equal(const dc__varying_field *before, const dc__varying_field *after) {
    if (!dc__type_same_layout(before->type, after->type)) {
        return false;
    }
    if (before->placed || after->placed) {
        return before->placed && after->placed && before->placed->source == after->placed->source;
    }
    bool equal = before->fixup_count == after->fixup_count &&
                 dc__value_equal(after->type, before->image, after->image);
    for (uint32_t i = 0; equal && i < after->fixup_count; i++) {
        equal = same_fixup(before, after, i);
    }
    return equal;
}
