#include "merge/image_text.h"

#include "schema/member.h"

#include <string.h>

/* Goes through a value and its fixups together, which are in the same order. */
typedef struct cursor {
    dc__writer *writer;
    const dc__value_style *style;
    const dc__fixup *next;
    uint32_t left;
} cursor;

static void write_number(dc__writer *writer, dc_kind kind, const dc_json *number) {
    if (kind == DC_KIND_FLOAT && dc__number_fits(kind, number)) {
        dc__write_float(writer, (float)dc_json_number(number));
    } else {
        dc__write_json(writer, number);
    }
}

/* The arithmetic of later layers is folded into the two numbers. */
static void write_formula(dc__writer *writer, dc_kind kind, const dc__formula *formula) {
    const bool random = formula->form == DC__FORMULA_RANDOM;
    const dc_json first = dc__formula_finish(formula, kind, formula->first);
    dc_json second = random ? dc__formula_finish(formula, kind, formula->second) : formula->second;
    for (uint32_t i = 0; !random && i < formula->term_count; i++) {
        second =
            dc__arithmetic_apply(&(dc__arithmetic){formula->terms[i].mul, dc__json_from_uint64(0)},
                                 DC_KIND_DOUBLE, second);
    }
    const bool reversed = random && dc__json_compare_numbers(&first, &second) > 0;
    dc__write_open(writer, '{');
    dc__write_key(writer, random ? "$random" : "$step");
    dc__write_open(writer, '[');
    write_number(writer, kind, reversed ? &second : &first);
    write_number(writer, kind, reversed ? &first : &second);
    dc__write_close(writer, ']');
    dc__write_close(writer, '}');
}

static void write_pick(const cursor *at, const dc_type *type, const dc__choices *choices) {
    dc__writer *writer = at->writer;
    dc__write_open(writer, '{');
    dc__write_key(writer, "$pick");
    dc__write_open(writer, '[');
    for (uint32_t i = 0; i < choices->odds.count; i++) {
        dc__describe_image(writer, type, &choices->images[i], at->style);
    }
    dc__write_close(writer, ']');
    if (choices->odds.is_weighted) {
        dc__write_key(writer, "$weights");
        dc__write_open(writer, '[');
        for (uint32_t i = 0; i < choices->odds.count; i++) {
            const dc_json weight = dc__json_from_double(choices->odds.weights[i]);
            dc__write_json(writer, &weight);
        }
        dc__write_close(writer, ']');
    }
    dc__write_close(writer, '}');
}

/* `route` leads to the value, if a fixup lies at or below it; otherwise it is null. */
static void write_value(cursor *at, const dc_type *type, const void *value, const uint32_t *route,
                        uint32_t depth) {
    if (!route) {
        dc__value_write(at->writer, type, value, at->style);
        return;
    }
    if (at->next->depth == depth) {
        if (at->next->path.text) {
            dc__write_string(at->writer, at->next->path.text);
        } else if (at->next->choices) {
            write_pick(at, type, at->next->choices);
        } else if (at->next->expression) {
            dc__write_raw(at->writer, at->next->expression, strlen(at->next->expression));
        } else {
            write_formula(at->writer, type->kind, &at->next->formula);
        }
        at->next++;
        at->left--;
        return;
    }
    if (dc__kind_is_variant(type->kind)) {
        const void *held = dc__value_member(&type, value, route[depth]);
        write_value(at, type, held, route, depth + 1);
        return;
    }
    const bool is_object = type->kind == DC_KIND_STRUCT || type->kind == DC_KIND_MAP;
    dc__write_open(at->writer, is_object ? '{' : '[');
    for (uint32_t i = 0; i < dc__value_member_count(type, value); i++) {
        const bool holds_next = at->left > 0 && at->next->depth > depth &&
                                at->next->route[depth] == i &&
                                memcmp(at->next->route, route, depth * sizeof *route) == 0;
        const dc_type *inner = type;
        const void *member = dc__value_member(&inner, value, i);
        if (is_object) {
            dc__write_key(at->writer, dc__value_member_name(type, value, i));
        }
        write_value(at, inner, member, holds_next ? at->next->route : NULL, depth + 1);
    }
    dc__write_close(at->writer, is_object ? '}' : ']');
}

void dc__describe_image(dc__writer *writer, const dc_type *type, const dc__image *image,
                        const dc__value_style *style) {
    cursor at = {writer, style, image->fixups, image->fixup_count};
    write_value(&at, type, image->bytes, image->fixup_count ? image->fixups->route : NULL, 0);
}
