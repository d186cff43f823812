/* The names in an $expr. The language's own parser finds its references. Text in quotes, and in the
 * constants that it reads, is a name too where it is given to a prefab field, say, is compared with
 * one, or is a key that one selects. */
#include "mention/walk.h"

#include "schema/variant.h"

enum {
    DEEPEST_FLOW = 64
};

static const char SPACE[] = " \t\r\n";

/* A reference or a literal, by its offsets. */
typedef struct term {
    size_t start;
    size_t end;
    const dc_type *type; /* of a field */
    const dc__constant *constant;
    const dc__selector *selectors; /* into that */
    uint32_t selector_count;
} term;

typedef struct reading {
    dc__walk *walk;
    const dc_json *text;
    DC__LIST(term) terms;
} reading;

/* Of a name, or of what starts with a quote or a backtick. */
static size_t word_end(const char *text, size_t at, const char *name) {
    const char quote = text[at];
    if (quote != '\'' && quote != '`') {
        return at + strlen(name);
    }
    for (at++; text[at] && text[at] != quote; at++) {
        at += text[at] == '\\' && text[at + 1];
    }
    return at + (text[at] != '\0');
}

static dc__mention mention_of_word(const reading *read, size_t offset, const char *name) {
    const char *text = read->text->string;
    return (dc__mention){.token = read->text,
                         .spelling =
                             text[offset] == '\'' ? DC__SPELT_AS_LITERAL : DC__SPELT_AS_WORD,
                         .offset = (uint32_t)offset,
                         .length = (uint32_t)(word_end(text, offset, name) - offset),
                         .written = dc__arena_strdup(&read->walk->scope->arena, name)};
}

/* The name that a selector spells out, or null. */
static const char *selected_name(const reading *read, const dc__selector *selector) {
    const bool is_bare =
        selector->key.state == DC__KNOWN && read->text->string[selector->offset] != '(';
    return is_bare ? dc_json_string(&selector->key.json) : NULL;
}

static size_t reference_end(const reading *read, const dc__reference *reference) {
    const char *text = read->text->string;
    if (reference->selector_count == 0) {
        return word_end(text, reference->offset, reference->name);
    }
    const dc__selector *last = &reference->selectors[reference->selector_count - 1];
    const char *name = selected_name(read, last);
    if (name && text[last->offset] != '\'') {
        return word_end(text, last->offset, name);
    }
    size_t at = last->offset;
    for (int depth = 1; depth > 0 && text[at];) {
        depth += (text[at] == '[') - (text[at] == ']');
        at = word_end(text, at, " ");
    }
    return at;
}

/* Returns the type that the selectors lead to, or null. */
static const dc_type *select_fields(const reading *read, const dc__reference *reference,
                                    const dc_type *type) {
    dc__walk *walk = read->walk;
    for (uint32_t i = 0; type && i < reference->selector_count; i++) {
        const dc__selector *selector = &reference->selectors[i];
        const char *name = selected_name(read, selector);
        type = dc__type_unless_null(type);
        if (!name || type->item) {
            walk->site.component = 0;
            type = type->item;
            continue;
        }
        const dc__field *field = dc__type_any_field(type, name);
        const dc__field_path path = {walk->site.field, field ? field->base.name : name};
        walk->site.field = dc__arena_copy(&walk->scope->temp, &path, sizeof path);
        dc__walk_field(walk, mention_of_word(read, selector->offset, name), type);
        const bool is_tag =
            type->kind == DC_KIND_UNION && strcmp(path.name, type->fields[0].base.name) == 0;
        field = is_tag ? &type->fields[0] : field;
        type = field ? field->base.type : NULL;
    }
    return type;
}

static const dc_type *read_component(const reading *read, const dc__reference *reference,
                                     uint32_t id) {
    dc__walk *walk = read->walk;
    const dc__component *component = walk->project->schemas->components[id];
    const dc__field_path root = {.name = component->name.text};
    walk->site.component = component->type ? id : 0;
    walk->site.statement = NULL;
    walk->site.field = &root;
    for (uint32_t i = 0; walk->site.entity && i < reference->parents; i++) {
        walk->site.entity = walk->site.entity->parent;
    }
    dc__walk_tell(walk, mention_of_word(read, reference->offset, reference->name),
                  dc__component_symbol(walk->project, reference->name));
    const dc_type *type = select_fields(read, reference, component->type);
    walk->site.field = NULL;
    return type;
}

static void read_members(const reading *read, const dc__reference *reference,
                         const dc__constant *constant) {
    const dc_json *value = constant ? constant->value : NULL;
    const dc_json *stated = constant ? constant->stated : NULL;
    for (uint32_t i = 0; value && i < reference->selector_count; i++) {
        const char *name = selected_name(read, &reference->selectors[i]);
        if (!name) {
            return;
        }
        dc__mention mention = mention_of_word(read, reference->selectors[i].offset, name);
        mention.holder = value;
        value = dc_json_find(value, name);
        stated = dc_json_find(stated, name);
        dc__walk_tell(read->walk, mention,
                      (dc__symbol){DC__SYMBOL_MEMBER, dc_json_key(value),
                                   stated ? dc__json_key_at(stated) : NULL});
    }
}

static dc__operand read_reference(void *user, const dc__reference *reference) {
    reading *read = user;
    dc__walk *walk = read->walk;
    const dc__project *project = walk->project;
    if (!reference->is_quoted && dc__is_reserved(reference->name)) {
        return (dc__operand){DC__UNKNOWN};
    }
    const dc__site outer = walk->site;
    const dc__constant *constant = dc__constants_find(project->catalog->constants, reference->name);
    const uint32_t id = dc__names_find(&project->schemas->names, reference->name);
    term found = {reference->offset, reference_end(read, reference)};
    walk->site.component = 0;
    walk->site.constant = NULL;
    if (id && !constant) {
        found.type = read_component(read, reference, id);
    } else if (reference->parents > 0 || reference->form == DC__REFERS_TO_PRESENCE) {
        dc__walk_tell(walk, mention_of_word(read, reference->offset, reference->name),
                      (dc__symbol){DC__SYMBOL_COMPONENT});
    } else {
        dc__walk_tell(walk, mention_of_word(read, reference->offset, reference->name),
                      dc__constant_symbol(project, reference->name));
        read_members(read, reference, constant);
        found.constant = constant;
        found.selectors = reference->selectors;
        found.selector_count = reference->selector_count;
    }
    walk->site = outer;
    if (reference->form == DC__REFERS_TO_VALUE) {
        DC__PUSH(&walk->scope->temp, &read->terms, found);
    }
    return (dc__operand){DC__UNKNOWN};
}

/* Text that is a name */

static bool are_compared(const char *text, const term *left, const term *right) {
    if (left->end >= right->start) {
        return false;
    }
    const char *at = text + left->end + strspn(text + left->end, SPACE);
    const bool has_symbol = (at[0] == '=' || at[0] == '!') && at[1] == '=';
    return has_symbol && at + 2 + strspn(at + 2, " \t\r\nparent.") >= text + right->start;
}

/* The type of what a term is compared with, or else that of the result if the term may be that. */
static const dc_type *wanted_of(const reading *read, const term *own, const dc_type *result) {
    const char *text = read->text->string;
    for (uint32_t i = 0; i < read->terms.count; i++) {
        const term *other = &read->terms.items[i];
        if (are_compared(text, own, other) || are_compared(text, other, own)) {
            return other->type;
        }
    }
    size_t before = own->start;
    while (before > 0 && strchr(SPACE, text[before - 1])) {
        before--;
    }
    const bool opens = before == 0 || strchr("?:(", text[before - 1]);
    return opens && strchr(":)", text[own->end + strspn(text + own->end, SPACE)]) ? result : NULL;
}

/* The type of a prefab or enum field that is all of a selector, as in Prices[Offer.tower]; or null.
 */
static const dc_type *selector_type(const reading *read, const dc__selector *selector) {
    const char *text = read->text->string;
    const size_t start = selector->offset + strspn(text + selector->offset, " \t\r\nparent.");
    for (uint32_t i = 0; selector->key.state != DC__KNOWN && i < read->terms.count; i++) {
        const term *each = &read->terms.items[i];
        if (each->start >= selector->offset && each->start <= start &&
            text[each->end + strspn(text + each->end, SPACE)] == ']') {
            const dc_type *type = each->type ? dc__type_unless_null(each->type) : NULL;
            return type && (type->kind == DC_KIND_PREFAB || type->kind == DC_KIND_ENUM) ? type
                                                                                        : NULL;
        }
    }
    return NULL;
}

/* `type` is that of what the selectors lead to, or null. */
static void follow_constant(const reading *read, const dc_json *value,
                            const dc__selector *selectors, uint32_t count, const dc_type *type) {
    dc__walk *walk = read->walk;
    if (count == 0) {
        if (type && dc__walk_is_first(walk, value, type)) {
            dc__walk_value(walk, value, type);
        }
        return;
    }
    const dc_type *key_type = selector_type(read, selectors);
    const bool tells_keys =
        key_type && value->kind == DC_JSON_OBJECT && dc__walk_is_first(walk, key_type, value);
    const char *name = dc_json_string(&selectors->key.json);
    bool leads_to_names = tells_keys || type;
    for (uint32_t i = 1; i < count; i++) {
        leads_to_names = leads_to_names || selector_type(read, &selectors[i]);
    }
    for (uint32_t i = 0; leads_to_names && i < dc_json_count(value); i++) {
        const dc_json *item = &value->items[i];
        if (tells_keys) {
            dc__walk_text(walk, dc__mention_of(item, true), key_type);
        }
        const bool is_selected = name ? item->key && strcmp(item->key, name) == 0
                                      : dc_json_number(&selectors->key.json) == i;
        if (is_selected || selectors->key.state != DC__KNOWN) {
            follow_constant(read, item, selectors + 1, count - 1, type);
        }
    }
}

static void read_constants(const reading *read, const dc_type *result) {
    dc__walk *walk = read->walk;
    const dc__site outer = walk->site;
    walk->flow_depth++;
    for (uint32_t i = 0; i < read->terms.count && walk->flow_depth < DEEPEST_FLOW; i++) {
        const term *each = &read->terms.items[i];
        const dc_type *type = each->constant ? wanted_of(read, each, result) : NULL;
        type = type && !dc__kind_is_number(type->kind) ? type : NULL;
        for (uint32_t j = 0; each->constant && j < each->constant->layers.count; j++) {
            walk->site = (dc__site){.is_shared = true};
            follow_constant(read, each->constant->layers.items[j].json, each->selectors,
                            each->selector_count, type);
        }
    }
    walk->flow_depth--;
    walk->site = outer;
}

static void read_literals(const reading *read, const dc_type *result) {
    const char *text = read->text->string;
    for (size_t at = strcspn(text, "'`"); text[at]; at += strcspn(text + at, "'`")) {
        const term literal = {at, word_end(text, at, "")};
        at = literal.end;
        const size_t length = literal.end - literal.start;
        const bool is_plain = length > 1 && text[literal.start] == '\'' && text[at - 1] == '\'';
        const dc_type *type = is_plain ? wanted_of(read, &literal, result) : NULL;
        char *name = dc__arena_alloc(&read->walk->scope->temp, length);
        for (size_t from = literal.start + 1, to = 0; type && from + 1 < at; from++) {
            from += text[from] == '\\';
            name[to++] = text[from];
        }
        /* The steps of a path are found by their offsets, which an escape would shift. */
        if (type && (type->kind != DC_KIND_ENTITY || strlen(name) + 2 == length)) {
            dc__walk_text(read->walk, mention_of_word(read, literal.start, name), type);
        }
    }
}

void dc__walk_expression(dc__walk *walk, const dc_json *text, const dc_type *type) {
    if (!dc_json_string(text)) {
        return;
    }
    const dc__arena_mark mark = dc__arena_save(&walk->scope->temp);
    reading read = {walk, text};
    const dc__operand result =
        dc__expression_evaluate(walk->scope, text, DC__NOT_NEEDED, read_reference, &read);
    if (result.state != DC__FAILED_OPERAND || result.code != DC_LIMIT_EXCEEDED) {
        read_literals(&read, type);
    }
    if (walk->focus_end == 0 && !walk->is_in_place) {
        read_constants(&read, type);
    }
    dc__arena_rewind(&walk->scope->temp, mark);
}
