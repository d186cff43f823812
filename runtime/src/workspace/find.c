/* dc__workspace_find: from a name as a person types it to a symbol. */
#include "workspace/workspace.h"

#include "base/suggest.h"
#include "schema/variant.h"

typedef struct finding {
    dc__question *question;
    dc__symbol_kind kind;
    const char *name;
    dc__symbol found;
    size_t end; /* of the last step that named something */
} finding;

static _Noreturn void refuse(dc__question *question, dc_status status, const char *noun,
                             const char *name, const char *near) {
    dc__question_fail(question, status, "there is no %s \"%s\"%s", noun, name,
                      dc__did_you_mean(question->scope, near));
}

static dc__symbol find_prefab(dc__question *question, const char *name) {
    const dc__symbol symbol = dc__prefab_symbol(question->project, name);
    if (!symbol.name) {
        refuse(question, DC_UNKNOWN_PREFAB, "prefab", name,
               dc__names_nearest(question->scope, question->project->prefab_names, name));
    }
    return symbol;
}

static dc__symbol find_component(dc__question *question, const char *name) {
    const dc__symbol symbol = dc__component_symbol(question->project, name);
    if (!symbol.name) {
        refuse(question, DC_UNKNOWN_COMPONENT, "component", name,
               dc__names_nearest(question->scope, &question->project->schemas->names, name));
    }
    return symbol;
}

static dc__symbol find_constant(dc__question *question, const char *name) {
    const dc__constants *constants = question->project->catalog->constants;
    const dc__symbol symbol = dc__constant_symbol(question->project, name);
    dc__suggestion suggestion = {.name = name};
    for (uint32_t i = 0; !symbol.name && i < constants->all.count; i++) {
        dc__suggestion_offer(&suggestion, constants->all.items[i].stated->key);
    }
    if (!symbol.name) {
        refuse(question, DC_UNKNOWN_CONSTANT, "constant", name, suggestion.best);
    }
    return symbol;
}

static const char *nearest_child(const dc__mention *step) {
    dc__suggestion suggestion = {.name = step->written};
    for (uint32_t i = 0; step->parent && i < step->parent->layers.count; i++) {
        const dc_json *children = dc__layer_part(step->parent->layers.items[i], "children");
        for (uint32_t j = 0; children && j < children->count; j++) {
            dc__suggestion_offer(&suggestion, children->items[j].key);
        }
    }
    return suggestion.best;
}

static void take_step(dc__walk *walk, const dc__mention *step) {
    finding *work = walk->user;
    if (step->symbol.kind == DC__SYMBOL_COMPONENT) {
        find_component(work->question, step->written);
    } else if (step->symbol.kind == DC__SYMBOL_FIELD && !step->symbol.name) {
        refuse(work->question, DC_UNKNOWN_FIELD, "field", work->name,
               dc__type_suggest(walk->scope, step->type, step->written));
    } else if (step->symbol.kind == DC__SYMBOL_CHILD && !step->symbol.name) {
        refuse(work->question, DC_UNKNOWN_CHILD, "child", work->name, nearest_child(step));
    }
    work->found = step->symbol;
    work->end = (size_t)step->offset + step->length;
}

static void find_field(finding *work, dc__walk *walk) {
    dc__walk_dotted_field(walk, &(dc_json){.string = work->name, .kind = DC_JSON_STRING});
    if (work->found.kind != DC__SYMBOL_FIELD || work->name[work->end]) {
        dc__question_fail(work->question, DC_UNKNOWN_FIELD,
                          "\"%s\" is not a field of a schema, such as Health.max", work->name);
    }
}

static void find_child(finding *work, dc__walk *walk) {
    const size_t length = strcspn(work->name, "/");
    const dc__symbol prefab =
        find_prefab(work->question, dc__arena_strndup(&walk->scope->arena, work->name, length));
    const char *path = work->name + length + strspn(work->name + length, "/");
    dc__walk_path(walk, &(dc_json){.string = path, .kind = DC_JSON_STRING},
                  dc__outline_of_prefab(&walk->outlines, prefab.name));
    if (!work->found.name) {
        dc__question_fail(work->question, DC_UNKNOWN_CHILD,
                          "\"%s\" is not a child of a prefab, such as Tank/Turret", work->name);
    }
}

static void find(dc__question *question, void *context) {
    finding *work = context;
    if (!question->project) {
        dc__question_fail(question, DC_NO_PROJECT, "the manifest cannot be read");
    }
    work->question = question;
    dc__walk walk = dc__question_walk(question, take_step, work);
    if (work->kind == DC__SYMBOL_PREFAB) {
        work->found = find_prefab(question, work->name);
    } else if (work->kind == DC__SYMBOL_COMPONENT) {
        work->found = find_component(question, work->name);
    } else if (work->kind == DC__SYMBOL_CONSTANT) {
        work->found = find_constant(question, work->name);
    } else if (work->kind == DC__SYMBOL_FIELD) {
        find_field(work, &walk);
    } else {
        find_child(work, &walk);
    }
}

dc_status dc__workspace_find(dc__workspace *workspace, dc__symbol_kind kind, const char *name,
                             dc__symbol *out) {
    finding work = {.kind = kind, .name = name};
    const dc_status status = dc__workspace_ask(workspace, find, &work);
    *out = status == DC_OK ? work.found : (dc__symbol){0};
    return status;
}
