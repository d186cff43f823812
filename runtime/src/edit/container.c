#include "edit/container.h"

void dc__rewrite_text(dc__rewrite *rewrite, const char *start, const char *end, const char *text) {
    const dc__piece piece = {start, end, text, rewrite->mark, rewrite->pieces.count};
    if (start < end || *text) {
        DC__PUSH(rewrite->arena, &rewrite->pieces, piece);
    }
}

const char *dc__container_indentation(const dc__rewrite *rewrite, const dc__style *style,
                                      const char *at) {
    return style->expands ? dc__text_indentation(rewrite->arena, rewrite->source->text, at) : "";
}

/* Adding */

/* Where new text goes, and what it looks like. */
typedef struct insertion {
    dc__rewrite *rewrite;
    const char *at;
    dc__style style;
    const char *indentation; /* of the line */
    const dc_json *siblings; /* the object whose members are models; or null */
} insertion;

static void insert(const insertion *in, const char *text) {
    dc__rewrite_text(in->rewrite, in->at, in->at, text);
}

static void insert_new_line(const insertion *in) {
    insert(in, in->style.line_end);
    insert(in, in->indentation);
}

static const dc_json *last_filled_object(const dc_json *container) {
    for (size_t i = container ? dc_json_count(container) : 0; i-- > 0;) {
        if (container->items[i].kind == DC_JSON_OBJECT && container->items[i].count > 0) {
            return &container->items[i];
        }
    }
    return NULL;
}

static void insert_addition(const insertion *in, const dc__addition *addition);

/* What stands between two braces: on one line, or on lines that are one level deeper. */
static void insert_members(const insertion *in, const dc__additions *members, const char *padding) {
    const bool expands = in->style.expands;
    insertion inner = *in;
    if (expands) {
        inner.indentation =
            dc__arena_format(in->rewrite->arena, "%s%s", in->indentation, in->style.step);
    }
    for (uint32_t i = 0; i < members->count; i++) {
        insert(in, i > 0 ? "," : "");
        if (expands) {
            insert_new_line(&inner);
        } else {
            insert(in, i > 0 ? in->style.gap : padding);
        }
        insert_addition(&inner, members->items[i]);
    }
    insert(in, expands && in->style.has_trailing_comma ? "," : "");
}

static void insert_closing_space(const insertion *in, const char *padding) {
    if (in->style.expands) {
        insert_new_line(in);
    } else {
        insert(in, padding);
    }
}

static void insert_object(const insertion *in, const dc__additions *members) {
    insert(in, "{");
    insert_members(in, members, in->style.padding);
    insert_closing_space(in, in->style.padding);
    insert(in, "}");
}

/* A new object is modelled on the last one beside it. */
static void insert_addition(const insertion *in, const dc__addition *addition) {
    dc__rewrite *rewrite = in->rewrite;
    rewrite->mark = addition->mark;
    if (addition->key) {
        insert(in, dc__quote(rewrite->arena, addition->key));
        insert(in, in->style.colon);
    }
    insertion inner = *in;
    inner.siblings = last_filled_object(in->siblings);
    inner.style.expands &= rewrite->style.expands;
    if (inner.siblings) {
        inner.style = dc__style_like(rewrite->source, in->style, inner.siblings);
        inner.style.expands &= in->style.expands;
    }
    if (addition->value) {
        insert(in, dc__style_print(rewrite->arena, &inner.style, in->indentation, addition->value));
    } else {
        insert_object(&inner, &addition->members);
    }
}

/* Past the comments that start on this line. Sets `ends_line` if the last is of the // kind. */
static const char *skip_remarks(const char *at, bool *ends_line) {
    *ends_line = false;
    for (const char *next = dc__text_skip_blanks(at); *next == '/';
         next = dc__text_skip_blanks(at)) {
        *ends_line = next[1] == '/';
        at = dc__text_skip_comment(next);
    }
    return at;
}

/* The end of the last comment in the space that starts here, or `at`. */
static const char *skip_comments(const char *at, bool *ends_line) {
    *ends_line = false;
    for (const char *next = at + strspn(at, " \t\r\n"); *next == '/';
         next = at + strspn(at, " \t\r\n")) {
        at = skip_remarks(next, ends_line);
    }
    return at;
}

static void replace_by_object(dc__rewrite *rewrite, const dc__container_edit *edit) {
    const char *start = dc__source_place(rewrite->source, edit->container->at);
    const insertion in = {rewrite, start, rewrite->style,
                          dc__container_indentation(rewrite, &rewrite->style, start)};
    insert_object(&in, &edit->added);
    dc__rewrite_text(rewrite, start, dc__text_skip_value(start), "");
}

static void add_to_empty(dc__rewrite *rewrite, const dc__container_edit *edit) {
    const char *inside = dc__source_place(rewrite->source, edit->container->at) + 1;
    const char *closer = dc__text_skip_space(inside);
    const bool is_object = edit->container->kind == DC_JSON_OBJECT;
    const bool is_open = dc__text_has_line_end(inside, closer);
    const char *padding = is_object ? rewrite->style.padding : "";
    bool ends_line = false;
    insertion in = {rewrite, skip_comments(inside, &ends_line), rewrite->style};
    in.style.expands = is_open || (in.style.expands && is_object);
    in.indentation = dc__container_indentation(rewrite, &in.style, inside);
    insert_members(&in, &edit->added, in.at < closer || in.at > inside ? " " : padding);
    if (!is_open && (in.at == closer || in.style.expands)) {
        insert_closing_space(&in, padding);
    }
}

/* The comma before an item, if it stands at the start of the item's line; otherwise null. */
static const char *leading_comma(const dc__source *source, const dc_json *container,
                                 uint32_t index) {
    const char *comma = index > 0 ? dc__item_comma(source, &container->items[index - 1]) : NULL;
    const bool leads =
        comma && dc__text_starts_line(source->text, comma) &&
        dc__text_skip_blanks(comma + 1) == dc__item_start(source, &container->items[index]);
    return leads ? comma : NULL;
}

/* The style of what goes beside the last item. */
static insertion beside_last(dc__rewrite *rewrite, const dc_json *container) {
    const dc__source *source = rewrite->source;
    const dc_json *last = &container->items[container->count - 1];
    const char *start = dc__item_start(source, last);
    const char *before = container->count > 1 ? dc__item_end(source, last - 1)
                                              : dc__source_place(source, container->at);
    insertion in = {rewrite, start, rewrite->style, .siblings = container};
    if (last->key) {
        in.style = dc__style_like(source, in.style, container);
    }
    in.style.expands = dc__text_has_line_end(before, start);
    if (!in.style.expands && container->count > 1) {
        in.style.gap = dc__text_is_blank(start[-1]) ? " " : "";
    }
    in.indentation = dc__container_indentation(rewrite, &in.style, start);
    return in;
}

/* Adds those from `first` on. A comment on the last item's line stays on that line. */
static void add_after_last(dc__rewrite *rewrite, const dc__container_edit *edit, uint32_t first) {
    const dc__source *source = rewrite->source;
    const dc_json *container = edit->container;
    const dc_json *last = &container->items[container->count - 1];
    const char *comma = dc__item_comma(source, last);
    const char *end = dc__item_end(source, last);
    const bool comma_leads = !comma && leading_comma(source, container, container->count - 1);
    bool ends_line = false;
    insertion in = beside_last(rewrite, container);
    in.at = skip_remarks(comma ? comma + 1 : end, &ends_line);
    if (ends_line) {
        in.indentation =
            dc__text_indentation(rewrite->arena, source->text, dc__item_start(source, last));
    }
    dc__rewrite_text(rewrite, end, end, comma || comma_leads ? "" : ",");
    for (uint32_t i = first; i < edit->added.count; i++) {
        if (in.style.expands || ends_line) {
            insert_new_line(&in);
        } else {
            insert(&in, in.style.gap);
        }
        if (comma_leads) {
            insert(&in, ",");
            insert(&in, in.style.gap);
        }
        insert_addition(&in, edit->added.items[i]);
        insert(&in, comma || (!comma_leads && i + 1 < edit->added.count) ? "," : "");
    }
}

static void put_in_place_of_last(dc__rewrite *rewrite, dc__container_edit *edit) {
    const uint32_t last = edit->container->count - 1;
    const insertion in = beside_last(rewrite, edit->container);
    insert_addition(&in, edit->added.items[0]);
    dc__rewrite_text(rewrite, in.at, dc__item_end(rewrite->source, &edit->container->items[last]),
                     "");
    edit->removed[last] = false;
}

/* Removing */

static void erase(dc__rewrite *rewrite, const char *start, const char *end) {
    dc__rewrite_text(rewrite, start, end, "");
}

static const char *before_line_end(const char *line) {
    return line[-1] == '\n' && line[-2] == '\r' ? line - 2 : line - 1;
}

/* Erases a stretch, and the space that set it apart. `previous` is where the token before it ends.
 */
static void erase_with_space(dc__rewrite *rewrite, const char *previous, const char *start,
                             const char *end) {
    const char *text = rewrite->source->text;
    const char *before = dc__text_before_blanks(text, start);
    const char *after = dc__text_skip_blanks(end);
    const bool is_closed = *after == '}' || *after == ']';
    bool follows_comment = false;
    const char *content_end = skip_comments(previous, &follows_comment);
    if (dc__text_starts_line(text, start)) {
        const bool joins =
            is_closed && !(follows_comment && content_end == before_line_end(before));
        if (joins || dc__text_is_line_end(*after)) {
            erase(rewrite, before_line_end(before), joins ? end : after);
        } else {
            erase(rewrite, start, after);
        }
    } else if (is_closed || dc__text_is_line_end(*after) || *after == '/') {
        erase(rewrite, before, end);
    } else {
        erase(rewrite, start, after);
    }
}

/* Where the token before an item ends: the opening bracket, or a comma. */
static const char *end_of_previous(const dc__source *source, const dc_json *container,
                                   uint32_t index) {
    return 1 + (index > 0 ? dc__item_comma(source, &container->items[index - 1])
                          : dc__source_place(source, container->at));
}

static bool is_only_space(const char *from, const char *to) {
    return from + strspn(from, " \t\r\n") == to;
}

/* Erases the items from `first` on that only commas and white space part. Returns the next. */
static uint32_t erase_run(dc__rewrite *rewrite, const dc__container_edit *edit, uint32_t first,
                          const char *spare_comma) {
    const dc__source *source = rewrite->source;
    const dc_json *container = edit->container;
    const char *previous = end_of_previous(source, container, first);
    const char *start = dc__item_start(source, &container->items[first]);
    const char *end = NULL;
    uint32_t next = first;
    do {
        const char *comma = dc__item_comma(source, &container->items[next]);
        end = dc__item_end(source, &container->items[next++]);
        if (comma && is_only_space(end, comma)) {
            end = comma + 1;
        } else if (comma) {
            erase(rewrite, comma, comma + 1);
        }
    } while (next < container->count && edit->removed[next] &&
             is_only_space(end, dc__item_start(source, &container->items[next])));
    if (spare_comma + 1 == previous && leading_comma(source, container, first)) {
        previous = dc__item_end(source, &container->items[first - 1]);
        start = spare_comma;
    }
    const char *closer = end + strspn(end, " \t\r\n");
    const bool empties =
        first == 0 && is_only_space(previous, start) && (*closer == '}' || *closer == ']') &&
        (!dc__text_has_line_end(previous, start) || (rewrite->style.expands && *closer == '}'));
    if (empties) {
        erase(rewrite, previous, closer);
    } else {
        erase_with_space(rewrite, previous, start, end);
    }
    return next;
}

static void remove_items(dc__rewrite *rewrite, const dc__container_edit *edit) {
    const dc_json *container = edit->container;
    uint32_t kept = container->count;
    while (kept > 0 && edit->removed[kept - 1]) {
        kept--;
    }
    /* What is last now has a comma only if what was last had one. */
    const char *spare_comma = rewrite->source->text + rewrite->source->length;
    if (kept > 0 && kept < container->count &&
        !dc__item_comma(rewrite->source, &container->items[container->count - 1])) {
        spare_comma = dc__item_comma(rewrite->source, &container->items[kept - 1]);
        erase(rewrite, spare_comma, spare_comma + 1);
    }
    for (uint32_t i = 0; i < container->count;) {
        i = edit->removed[i] ? erase_run(rewrite, edit, i, spare_comma) : i + 1;
    }
}

void dc__container_rewrite(dc__rewrite *rewrite, dc__container_edit *edit) {
    const dc_json *container = edit->container;
    const bool adds_members = edit->added.count > 0 && edit->added.items[0]->key;
    if (adds_members && container->kind != DC_JSON_OBJECT) {
        replace_by_object(rewrite, edit);
        return;
    }
    if (container->count == 0) {
        add_to_empty(rewrite, edit);
        return;
    }
    uint32_t placed = 0;
    if (edit->added.count > 0 && edit->removed && edit->removed[container->count - 1]) {
        put_in_place_of_last(rewrite, edit);
        placed = 1;
    }
    if (edit->added.count > placed) {
        add_after_last(rewrite, edit, placed);
    }
    if (edit->removed) {
        remove_items(rewrite, edit);
    }
}
