#include "edit/style.h"

#include "json/writer.h"

const char *dc__item_comma(const dc__source *source, const dc_json *item) {
    const char *next = dc__text_skip_space(dc__item_end(source, item));
    return *next == ',' ? next : NULL;
}

static bool is_filled_object(const dc_json *value) {
    return value->kind == DC_JSON_OBJECT && value->count > 0;
}

static bool is_expanded(const dc__source *source, const dc_json *object) {
    return dc__text_has_line_end(dc__source_place(source, object->at),
                                 dc__item_start(source, object->items));
}

/* The first object with members, in or below a value, that is expanded or that is not. */
static const dc_json *find_object(const dc__source *source, const dc_json *value, bool expanded) {
    if (is_filled_object(value) && is_expanded(source, value) == expanded) {
        return value;
    }
    const dc_json *found = NULL;
    for (size_t i = 0; !found && i < dc_json_count(value); i++) {
        found = find_object(source, &value->items[i], expanded);
    }
    return found;
}

static bool has_nested_object(const dc_json *value, bool is_inside) {
    bool found = is_inside && is_filled_object(value);
    for (size_t i = 0; !found && i < dc_json_count(value); i++) {
        found = has_nested_object(&value->items[i], is_inside || value->kind == DC_JSON_OBJECT);
    }
    return found;
}

dc__style dc__style_beside(const dc__source *source, dc__style style, const dc_json *member) {
    static const char *const COLONS[2][2] = {{":", ": "}, {" :", " : "}};
    const char *key_end = dc__text_skip_value(dc__item_start(source, member));
    const char *colon = dc__text_skip_space(key_end);
    const bool is_spaced = dc__text_is_blank(colon[1]) || dc__text_is_line_end(colon[1]);
    style.colon = COLONS[colon == key_end + 1][is_spaced];
    style.gap = is_spaced ? " " : "";
    return style;
}

dc__style dc__style_like(const dc__source *source, dc__style style, const dc_json *object) {
    const dc_json *last = &object->items[object->count - 1];
    style = dc__style_beside(source, style, last);
    style.expands = is_expanded(source, object);
    if (style.expands) {
        style.has_trailing_comma = dc__item_comma(source, last) != NULL;
    } else {
        style.padding = dc__text_is_blank(dc__source_place(source, object->at)[1]) ? " " : "";
    }
    return style;
}

static const char *find_step(dc__arena *arena, const dc__source *source, const dc_json *object) {
    const char *outer =
        dc__text_indentation(arena, source->text, dc__source_place(source, object->at));
    const char *inner =
        dc__text_indentation(arena, source->text, dc__item_start(source, object->items));
    return strlen(inner) > strlen(outer) ? inner + strlen(outer) : "";
}

dc__style dc__style_of(dc__arena *arena, const dc__source *source) {
    const char *first_end = source->text + strcspn(source->text, "\r\n");
    dc__style style = {"\n", "  ", ": ", " ", " "};
    if (*first_end == '\r') {
        style.line_end = first_end[1] == '\n' ? "\r\n" : "\r";
    }
    const dc_json *expanded = find_object(source, source->root, true);
    const dc_json *compact = find_object(source, source->root, false);
    if (expanded) {
        style = dc__style_like(source, style, expanded);
        style.step = find_step(arena, source, expanded);
        style.expands = !compact && has_nested_object(source->root, false);
    }
    return compact ? dc__style_like(source, style, compact) : style;
}

const char *dc__quote(dc__arena *arena, const char *text) {
    dc__writer *writer = dc__writer_new(arena);
    dc__write_string(writer, text);
    return dc__writer_take(writer, arena);
}

typedef struct printer {
    dc__writer *writer;
    const dc__style *style;
    const char *indentation;
} printer;

static void print_text(const printer *out, const char *text) {
    dc__write_bytes(out->writer, text, strlen(text));
}

static void print_token(const printer *out, const char *at) {
    dc__write_bytes(out->writer, at, (size_t)(dc__text_skip_value(at) - at));
}

static void print_new_line(const printer *out, uint32_t depth) {
    print_text(out, out->style->line_end);
    print_text(out, out->indentation);
    for (uint32_t i = 0; i < depth; i++) {
        print_text(out, out->style->step);
    }
}

static void print_value(const printer *out, const dc_json *value, uint32_t depth, bool expands) {
    if (dc_json_count(value) == 0 && value->kind < DC_JSON_ARRAY) {
        print_token(out, value->at);
        return;
    }
    const bool is_object = value->kind == DC_JSON_OBJECT;
    const char *padding = is_filled_object(value) ? out->style->padding : "";
    expands = expands && is_filled_object(value);
    print_text(out, is_object ? "{" : "[");
    for (uint32_t i = 0; i < value->count; i++) {
        print_text(out, i > 0 ? "," : "");
        if (expands) {
            print_new_line(out, depth + 1);
        } else {
            print_text(out, i > 0 ? out->style->gap : padding);
        }
        if (is_object) {
            print_token(out, dc__json_key_at(&value->items[i]));
            print_text(out, out->style->colon);
        }
        print_value(out, &value->items[i], depth + 1, expands);
    }
    if (expands) {
        print_text(out, out->style->has_trailing_comma ? "," : "");
        print_new_line(out, depth);
    } else {
        print_text(out, padding);
    }
    print_text(out, is_object ? "}" : "]");
}

const char *dc__style_print(dc__arena *arena, const dc__style *style, const char *indentation,
                            const dc_json *value) {
    const printer out = {dc__writer_new(arena), style, indentation};
    print_value(&out, value, 0, style->expands);
    return dc__writer_take(out.writer, arena);
}
