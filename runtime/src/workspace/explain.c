/* What stands at a place, and what the operators in a file give. */
#include "workspace/workspace.h"

#include "mention/resolved.h"
#include "workspace/about.h"
#include "json/lenient.h"

typedef struct explaining {
    const char *file;
    size_t start;
    size_t end;
    dc__question *question;
    dc__explanation *explanation;
    DC__LIST(dc__outcome) outcomes;
} explaining;

static const char *entity_path(dc__arena *arena, const dc__outline *entity) {
    return entity->definition && entity->parent->name
               ? dc__arena_format(arena, "%s/%s", entity_path(arena, entity->parent), entity->name)
               : entity->name;
}

static void add_layer(dc__question *question, dc__value_layer *layer, dc__stated_text stated) {
    *layer = (dc__value_layer){stated.layer, stated.json};
    if (stated.at) {
        layer->span = dc__question_span(question, NULL, stated.at, stated.at);
    }
}

/* If an error leaves it in doubt, the last good project may still know. */
static void explain_value(const explaining *work, const dc__walk *walk) {
    dc__explanation *out = work->explanation;
    const dc__project *good = work->question->workspace->world->stage->project;
    dc__resolved_value value = dc__site_resolve(walk->scope, walk->project, &walk->site, false);
    if (!value.text && good && good != walk->project) {
        value = dc__site_resolve(walk->scope, good, &walk->site, false);
    }
    dc__value_layer *layers =
        DC__NEW_ARRAY(&walk->scope->arena, dc__value_layer, value.layer_count);
    for (uint32_t i = 0; i < value.layer_count; i++) {
        add_layer(work->question, &layers[i], value.layers[i]);
    }
    out->value = value.text;
    out->layers = layers;
    out->layer_count = value.layer_count;
    if (value.text && walk->site.entity) {
        out->entity = entity_path(&walk->scope->arena, walk->site.entity);
    }
}

static void explain_constant(const explaining *work, const dc__walk *walk, const char *name) {
    dc__explanation *out = work->explanation;
    const dc__constant *constant = dc__constants_find(walk->project->catalog->constants, name);
    const uint32_t count = constant->layers.count;
    dc__value_layer *layers = DC__NEW_ARRAY(&walk->scope->arena, dc__value_layer, count);
    for (uint32_t i = 0; i < count; i++) {
        const dc__mod_statement stated = constant->layers.items[i];
        add_layer(work->question, &layers[i],
                  (dc__stated_text){stated.mod ? stated.mod->name : "the project",
                                    dc__json_text(walk->scope, stated.json), stated.json->at});
    }
    out->value = constant->value ? dc__json_text(walk->scope, constant->value) : NULL;
    out->layers = layers;
    out->layer_count = count;
}

static void explain_mention(const explaining *work, dc__walk *walk, const dc__mention *mention) {
    dc__arena *arena = &walk->scope->arena;
    dc__explanation *out = work->explanation;
    const dc__symbol symbol = mention->symbol;
    const bool is_value = symbol.kind == DC__SYMBOL_VALUE || symbol.kind == DC__SYMBOL_FIELD ||
                          symbol.kind == DC__SYMBOL_OPERATOR;
    const bool is_stated = mention->spelling == DC__SPELT_PLAINLY;
    out->title =
        is_value && walk->site.field ? dc__field_path_text(arena, walk->site.field) : symbol.name;
    out->description = symbol.name ? dc__about(walk, mention, symbol.kind, symbol.name) : NULL;
    if (mention->field) {
        out->type = dc__type_text(arena, mention->field->base.type);
    } else if (is_value && !mention->in_key) {
        out->type = dc__type_text(arena, mention->type);
    }
    if (symbol.kind == DC__SYMBOL_CONSTANT) {
        explain_constant(work, walk, symbol.name);
    } else if (symbol.kind == DC__SYMBOL_MEMBER) {
        out->value = dc__json_text(walk->scope, dc_json_find(mention->holder, symbol.name));
    } else if (is_value || is_stated || symbol.kind == DC__SYMBOL_COMPONENT) {
        explain_value(work, walk);
    }
}

/* The walk goes inwards, so the last that is told of is the narrowest. */
static void note_mention(dc__walk *walk, const dc__mention *mention) {
    const explaining *work = walk->user;
    const bool is_value = mention->symbol.kind == DC__SYMBOL_VALUE;
    const bool is_container = is_value && !mention->in_key && mention->token->kind >= DC_JSON_ARRAY;
    if (mention->role == DC__JOINS || is_container || (!is_value && !mention->symbol.name)) {
        return;
    }
    const dc__occurrence at = dc__occurrence_of(work->question, walk, mention);
    const size_t quote = at.is_whole_string && !(is_value && !mention->in_key);
    const bool yields = is_value && work->explanation->at.symbol.definition;
    if (!yields && at.span.file && strcmp(at.span.file, work->file) == 0 &&
        at.span.start <= work->start + quote && work->start <= at.span.end) {
        *work->explanation = (dc__explanation){at};
        explain_mention(work, walk, mention);
    }
}

static void note_label(dc__walk *walk, const dc__mention *mention) {
    const explaining *work = walk->user;
    dc__explanation *out = work->explanation;
    if (mention->role == DC__DEFINES && mention->symbol.definition == out->at.symbol.definition &&
        !out->definition.file) {
        out->definition = dc__occurrence_of(work->question, walk, mention).span;
    }
}

static void find_definition(explaining *work, const dc__walk *walk) {
    dc__explanation *out = work->explanation;
    const char *at = out->at.symbol.definition;
    /* A label that has been kept has its place in an older manifest. */
    if (out->at.symbol.kind == DC__SYMBOL_COMPONENT) {
        dc__walk manifests = dc__question_walk(work->question, note_label, work);
        dc__walk_manifests(&manifests);
    }
    if (at && !out->definition.file) {
        const bool is_quoted = *at == '"';
        out->definition = dc__question_span(work->question, walk->source, at + is_quoted,
                                            is_quoted ? dc__json_lenient_end(at) - 1 : at);
    }
}

static void explain(dc__question *question, void *context) {
    explaining *work = context;
    work->question = question;
    if (question->project) {
        dc__walk walk = dc__question_walk(question, note_mention, work);
        dc__walk_file(question, &walk, work->file, work->start, work->start);
        find_definition(work, &walk);
    }
}

dc_status dc__workspace_explain(dc__workspace *workspace, const char *file, size_t offset,
                                dc__explanation *out) {
    *out = (dc__explanation){0};
    return dc__workspace_ask(workspace, explain, &(explaining){file, offset, .explanation = out});
}

/* Outcomes */

/* A draw, a step and a pick give each instance its own, and $replace gives what it says. */
static bool is_worked_out(const dc_json *value) {
    static const char *const KEYS[] = {"$mul", "$add", "$expr", "$append", "$remove"};
    bool found = false;
    for (size_t i = 0; !found && i < DC__COUNT_OF(KEYS); i++) {
        found = dc_json_find(value, KEYS[i]) != NULL;
    }
    return found;
}

static void note_outcome(dc__walk *walk, const dc__mention *mention) {
    explaining *work = walk->user;
    /* A `patch_all` gives each entity its own. */
    const bool is_for_all = walk->site.entity && !walk->site.owner;
    if (mention->symbol.kind != DC__SYMBOL_VALUE || mention->in_key || is_for_all ||
        !is_worked_out(mention->token)) {
        return;
    }
    const size_t end = dc__occurrence_of(work->question, walk, mention).span.end;
    const bool is_new =
        work->outcomes.count == 0 || work->outcomes.items[work->outcomes.count - 1].end != end;
    const char *value = is_new && end >= work->start && end <= work->end
                            ? dc__site_resolve(walk->scope, walk->project, &walk->site, true).text
                            : NULL;
    if (value) {
        DC__PUSH(&walk->scope->arena, &work->outcomes, (dc__outcome){end, value});
    }
}

static void find_outcomes(dc__question *question, void *context) {
    explaining *work = context;
    work->question = question;
    if (question->project && dc__question_role(question, work->file) == DC__FILE_PREFABS) {
        dc__walk walk = dc__question_walk(question, note_outcome, work);
        dc__walk_file(question, &walk, work->file, work->start, work->end);
    }
}

dc_status dc__workspace_outcomes(dc__workspace *workspace, const char *file, size_t start,
                                 size_t end, dc__outcomes *out) {
    explaining work = {file, start, end};
    const dc_status status = dc__workspace_ask(workspace, find_outcomes, &work);
    *out = (dc__outcomes){work.outcomes.items, status == DC_OK ? work.outcomes.count : 0};
    return status;
}
