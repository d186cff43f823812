#include "prefab/describe.h"

#include "schema/member.h"

#include <stdlib.h>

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
static void write_recipe(dc__writer *writer, dc_kind kind, const dc__recipe *recipe) {
    const bool random = recipe->form == DC__RECIPE_RANDOM;
    const dc_json first = dc__recipe_finish(recipe, kind, recipe->first);
    dc_json second = random ? dc__recipe_finish(recipe, kind, recipe->second) : recipe->second;
    for (uint32_t i = 0; !random && i < recipe->term_count; i++) {
        second = dc__term_apply(&(dc__term){recipe->terms[i].mul, dc__json_from_uint64(0)},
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
        } else {
            write_recipe(at->writer, type->kind, &at->next->recipe);
        }
        at->next++;
        at->left--;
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

static int by_text(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void dc__describe_names(dc__writer *writer, const char **names, size_t count) {
    qsort(names, count, sizeof *names, by_text);
    dc__write_open(writer, '[');
    for (size_t i = 0; i < count; i++) {
        dc__write_string(writer, names[i]);
    }
    dc__write_close(writer, ']');
}

static void write_components(dc__scope *scope, dc__writer *writer, const dc__site *site,
                             const dc__value_style *style) {
    const dc__shape *shape = site->shape;
    const dc__arena_mark mark = dc__arena_save(&scope->temp);
    const char **disabled = DC__NEW_ARRAY(&scope->temp, const char *, shape->part_count);
    size_t disabled_count = 0;
    dc__write_key(writer, "components");
    dc__write_open(writer, '{');
    for (uint32_t i = 0; i < shape->part_count; i++) {
        const dc__part *part = shape->parts[i];
        dc__image image = part->image;
        image.bytes = dc__site_value(&scope->temp, site, part, NULL);
        dc__write_key(writer, part->name);
        dc__describe_image(writer, part->type, &image, style);
        if (!part->enabled) {
            disabled[disabled_count++] = part->name;
        }
    }
    dc__write_close(writer, '}');
    dc__write_key(writer, "disabled");
    dc__describe_names(writer, disabled, disabled_count);
    dc__arena_rewind(&scope->temp, mark);
}

static void write_entity(dc__scope *scope, dc__writer *writer, const dc__site *site,
                         const dc__value_style *style) {
    const dc__shape *shape = site->shape;
    write_components(scope, writer, site, style);
    dc__write_key(writer, "children");
    dc__write_open(writer, '{');
    for (uint32_t i = 0; i < dc__slots_count(shape->slots); i++) {
        const dc__slot *slot = &shape->slots->items[i];
        const dc__site child = dc__site_child(site, slot, 0);
        dc__write_key(writer, slot->key->data);
        dc__write_open(writer, '{');
        if (shape->groups[slot->group].count != DC__NONE) {
            dc__write_key(writer, "count");
            dc__write_uint(writer, shape->groups[slot->group].count);
        }
        write_entity(scope, writer, &child, style);
        dc__write_close(writer, '}');
    }
    dc__write_close(writer, '}');
}

void dc__describe_prefab(dc__scope *scope, dc__writer *writer, const dc__prefab *prefab,
                         const dc__value_style *style) {
    dc__write_open(writer, '{');
    dc__write_key(writer, "name");
    dc__write_string(writer, prefab->name);
    write_entity(scope, writer, &(dc__site){.shape = prefab->shape}, style);
    dc__write_close(writer, '}');
}
