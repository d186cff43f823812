/* dc__workspace_complete: the walk meets the caret's mark as a name of some kind, and all the names
 * of that kind are offered. */
#include "workspace/workspace.h"

#include "mention/resolved.h"
#include "schema/variant.h"
#include "workspace/about.h"
#include "workspace/spell.h"
#include "json/lenient.h"

typedef struct completing {
    const char *file;
    size_t offset;
    dc__completion *out;
    const dc__source *source;
    dc__caret caret;
    bool takes_operators;
    dc__walk *walk;
    const dc__mention *mention; /* that has the mark */
    dc__map taken;              /* names that are offered, or are keys beside the caret already */
    DC__LIST(dc__offer) offers;
} completing;

static void offer_typed(completing *work, dc__symbol_kind kind, const char *name,
                        const char *type) {
    dc__arena *arena = &work->walk->scope->arena;
    if (strstr(name, DC__CARET) || dc__json_is_comment(name) ||
        dc__map_put_text(arena, &work->taken, name)->number++ > 0) {
        return;
    }
    const dc__offer offer = {
        kind, name,
        kind == DC__SYMBOL_WORD ? name : dc__spell(arena, work->mention->spelling, name), type,
        dc__about(work->walk, work->mention, kind, name)};
    DC__PUSH(arena, &work->offers, offer);
}

static void offer(completing *work, dc__symbol_kind kind, const char *name) {
    offer_typed(work, kind, name, NULL);
}

static void offer_keys(completing *work, dc__symbol_kind kind, const dc_json *object) {
    for (uint32_t i = 0; dc_json_kind_of(object) == DC_JSON_OBJECT && i < object->count; i++) {
        offer(work, kind, object->items[i].key);
    }
}

static void offer_prefabs(completing *work) {
    const dc__index *index = work->walk->project->catalog->index;
    const char *own = work->mention->needs_instances ? NULL : work->walk->site.owner;
    dc__map_reserve(&work->walk->scope->arena, &work->taken, index->names.count);
    for (uint32_t id = 1; id < index->names.count; id++) {
        const dc__name_entry *entry = &index->names.entries[id];
        if (entry->defined && !(work->mention->needs_instances && index->prefabs[id].abstract) &&
            !(own && strcmp(own, entry->text) == 0)) {
            offer(work, DC__SYMBOL_PREFAB, entry->text);
        }
    }
}

static void offer_components(completing *work) {
    const dc__schemas *schemas = work->walk->project->schemas;
    for (uint32_t id = 1; id < schemas->names.count; id++) {
        if (schemas->components[id]) {
            offer(work, DC__SYMBOL_COMPONENT, schemas->components[id]->name.text);
        }
    }
}

static void offer_fields(completing *work, const dc_type *type) {
    for (uint32_t i = 0; type->kind == DC_KIND_STRUCT && i < type->count; i++) {
        const dc_field *field = &type->fields[i].base;
        offer_typed(work, DC__SYMBOL_FIELD, field->name,
                    dc__type_text(&work->walk->scope->arena, field->type));
    }
    for (uint32_t i = 1; dc__kind_is_variant(type->kind) && i < type->count; i++) {
        offer_fields(work, type->fields[i].base.type);
    }
}

static void offer_operators(completing *work) {
    /* A key that was read as a field has taken the site one step into the operator's value. */
    dc__site site = work->walk->site;
    if (work->mention->symbol.kind == DC__SYMBOL_FIELD && site.field && site.field->parent) {
        site.field = site.field->parent;
    }
    for (const dc__language_word *word = dc__operator_words; word->name; word++) {
        if (work->takes_operators && work->mention->in_key &&
            dc__operator_suits(word->name, work->mention->type, &site)) {
            offer(work, DC__SYMBOL_OPERATOR, word->name);
        }
    }
}

static void offer_children(completing *work) {
    dc__outline *parent = work->mention->parent;
    const uint32_t layer_count = work->mention->layer_count;
    for (uint32_t i = 0; parent && i < parent->layers.count && i < layer_count; i++) {
        const dc_json *children = dc__layer_part(parent->layers.items[i], "children");
        for (uint32_t j = 0; children && j < children->count; j++) {
            const char *key = children->items[j].key;
            const dc__outline *child =
                dc__outline_child(&work->walk->outlines, parent, key, layer_count);
            if (child && !child->is_removed) {
                offer(work, DC__SYMBOL_CHILD, key);
            }
        }
    }
}

static void offer_states(completing *work, dc__symbol_kind kind) {
    const dc__outline *entity = work->mention->parent;
    for (uint32_t i = 0; entity && i < entity->layers.count; i++) {
        const dc_json *sets = dc__layer_part(entity->layers.items[i], "states");
        offer_keys(work, kind,
                   kind == DC__SYMBOL_STATE ? dc_json_find(sets, work->mention->holder->key)
                                            : sets);
    }
}

static void offer_expression_names(completing *work) {
    const dc__constants *constants = work->walk->project->catalog->constants;
    for (uint32_t i = 0; i < constants->all.count; i++) {
        const dc__constant *constant = &constants->all.items[i];
        offer_typed(work, DC__SYMBOL_CONSTANT, constant->stated->key,
                    constant->value ? dc__json_brief(work->walk->scope, constant->value) : NULL);
    }
    if (work->walk->site.entity) {
        offer_components(work);
    }
    for (const dc__language_word *word = dc__expression_words; word->name; word++) {
        offer(work, DC__SYMBOL_WORD, word->name);
    }
}

static void offer_literals(completing *work) {
    const dc_type *type = work->mention->type;
    if (!type || work->caret.is_quoted) {
        return;
    }
    if (dc__type_unless_null(type)->kind == DC_KIND_BOOL) {
        offer(work, DC__SYMBOL_VALUE, "true");
        offer(work, DC__SYMBOL_VALUE, "false");
    }
    if (type->kind == DC_KIND_OPTIONAL) {
        offer(work, DC__SYMBOL_VALUE, "null");
    }
}

static void offer_all(completing *work, dc__symbol_kind kind) {
    const dc__mention *mention = work->mention;
    if (kind == DC__SYMBOL_PREFAB) {
        offer_prefabs(work);
    } else if (kind == DC__SYMBOL_COMPONENT) {
        offer_components(work);
    } else if (kind == DC__SYMBOL_FIELD) {
        offer_fields(work, mention->type);
        offer_operators(work);
    } else if (kind == DC__SYMBOL_CHILD) {
        offer_children(work);
    } else if (kind == DC__SYMBOL_CONSTANT) {
        offer_expression_names(work);
    } else if (kind == DC__SYMBOL_STATE_SET || kind == DC__SYMBOL_STATE) {
        offer_states(work, kind);
    } else if (kind == DC__SYMBOL_MEMBER) {
        offer_keys(work, kind, mention->holder);
    } else if (kind == DC__SYMBOL_ENUM_NAME) {
        for (uint32_t i = 0; i < mention->type->count; i++) {
            offer(work, kind, mention->type->names[i]);
        }
    } else if (mention->in_key) {
        offer_operators(work);
    } else {
        offer_literals(work);
    }
}

/* An offer for a part of a string replaces what is left of that part, too. */
static void narrow(const completing *work, const dc__mention *mention) {
    const bool is_step = mention->spelling == DC__SPELT_AS_STEP;
    const char *stops = is_step ? "/[" : " !%&()*+,-./:<=>?[]|";
    stops = is_step && mention->symbol.kind != DC__SYMBOL_CHILD ? "." : stops;
    const char *start = dc__mention_place(mention, mention->offset);
    const char *end = work->caret.at;
    while (end < work->caret.end && !strchr(stops, *end) && *end != '\'') {
        end++;
    }
    end += end < work->caret.end && *start == '\'' && *end == '\'';
    work->out->start = (size_t)(start - work->source->text);
    work->out->end = (size_t)(end - work->source->text);
    work->out->lacks_opening_quote &= mention->offset == 0;
    work->out->lacks_closing_quote &= work->out->lacks_opening_quote;
}

static void note_mention(dc__walk *walk, const dc__mention *mention) {
    completing *work = walk->user;
    const dc__symbol_kind kind = mention->symbol.kind;
    const bool may_restate = kind == DC__SYMBOL_STATE_SET || kind == DC__SYMBOL_STATE;
    if (!mention->written || !strstr(mention->written, DC__CARET) ||
        (mention->role != DC__USES && !may_restate)) {
        return;
    }
    work->mention = mention;
    if (mention->spelling != DC__SPELT_PLAINLY) {
        narrow(work, mention);
    }
    offer_all(work, kind);
}

static void find_trail(dc__arena *arena, const dc_json *root, const char *token,
                       dc__completion *out) {
    DC__LIST(const dc_json *) trail = {0};
    for (const dc_json *at = root; at;) {
        DC__PUSH(arena, &trail, at);
        const dc_json *inner = NULL;
        for (size_t i = 0; at->at <= token && i < dc_json_count(at); i++) {
            inner = dc__json_key_at(&at->items[i]) <= token ? &at->items[i] : inner;
        }
        out->is_key = at->key && strstr(at->key, DC__CARET);
        at = out->is_key ? NULL : inner;
    }
    out->trail = trail.items;
    out->trail_count = trail.count;
}

/* The parser tells of a reference only once what it stands in is closed. */
static void close_expression(dc__arena *arena, dc_json *text) {
    char quote[] = {0, 0};
    for (const char *at = text->string; *at; at++) {
        if (*at == *quote) {
            *quote = '\0';
        } else if (!*quote && (*at == '\'' || *at == '`')) {
            *quote = *at;
        }
    }
    text->string = dc__arena_format(arena, "%s%s)", text->string, quote);
    text->count = (uint32_t)strlen(text->string);
}

static void look_around(completing *work, dc__arena *arena) {
    const dc__completion *out = work->out;
    const dc_json *own = out->trail[out->trail_count - 1];
    const dc_json *parent = out->trail_count > 1 ? out->trail[out->trail_count - 2] : NULL;
    for (size_t i = 0; out->is_key && parent && i < dc_json_count(parent); i++) {
        dc__map_put_text(arena, &work->taken, parent->items[i].key)->number++;
    }
    if (!out->is_key && own->kind == DC_JSON_STRING && own->key && strcmp(own->key, "$expr") == 0) {
        close_expression(arena, (dc_json *)own);
    }
    work->takes_operators = true;
    for (size_t i = 0; out->role == DC__FILE_SCENARIO && i < out->trail_count; i++) {
        work->takes_operators &=
            !dc_json_find(out->trail[i], "expect") && !dc_json_find(out->trail[i], "expect_all");
    }
}

static void complete(dc__question *question, void *context) {
    completing *work = context;
    dc__arena *arena = &question->scope->arena;
    dc__completion *out = work->out;
    const dc__source *source = dc__question_read(question, work->file);
    if (!source || work->offset > source->length) {
        return;
    }
    dc__source typed = {.path = source->path, .text = source->text, .length = source->length};
    work->source = source;
    work->caret.at = source->text + work->offset;
    typed.root = dc__json_read_leniently(arena, source->text, &work->caret);
    if (!work->caret.token) {
        return;
    }
    out->role = dc__question_role(question, work->file);
    out->start = (size_t)(work->caret.token - source->text) + work->caret.is_quoted;
    out->end = (size_t)(work->caret.end - source->text);
    out->lacks_opening_quote = !work->caret.is_quoted;
    out->lacks_closing_quote = !work->caret.is_closed;
    find_trail(arena, typed.root, work->caret.token, out);
    look_around(work, arena);
    if (question->project) {
        dc__walk walk = dc__question_walk(question, note_mention, work);
        walk.focus_start = walk.focus_end = (size_t)(work->caret.token - source->text);
        work->walk = &walk;
        dc__walk_source(&walk, out->role, &typed);
        work->walk = NULL;
    }
    out->offers = work->offers.items;
    out->offer_count = work->offers.count;
}

dc_status dc__workspace_complete(dc__workspace *workspace, const char *file, size_t offset,
                                 dc__completion *out) {
    *out = (dc__completion){0};
    return dc__workspace_ask(workspace, complete, &(completing){file, offset, out});
}
