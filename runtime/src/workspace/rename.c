/* Renaming, and putting today's names in place of earlier ones. Both rewrite a place only if all
 * that it means agrees on the new text. */
#include "workspace/workspace.h"

#include "edit/edit.h"
#include "schema/variant.h"
#include "workspace/definition.h"
#include "workspace/family.h"
#include "workspace/spell.h"
#include "json/unicode.h"

#include <stdlib.h>

typedef struct renaming {
    dc__edit *edit;
    dc__symbol symbol; /* zero when all earlier names are to be fixed */
    const char *name;
    dc__question *question;
    dc__family family;
    DC__LIST(dc__mention) mentions;
    bool keeps_file; /* though the file gave the name */
} renaming;

/* What may be rewritten, and whatever else the same text may mean. */
static bool matters(const renaming *work, const dc__walk *walk, const dc__mention *mention) {
    const dc__symbol symbol = mention->symbol;
    if (symbol.kind == DC__SYMBOL_VALUE) {
        return walk->site.is_shared && !mention->in_key && mention->written && mention->type &&
               dc__type_unless_null(mention->type)->kind == DC_KIND_STRING;
    }
    if (!symbol.name) {
        return false;
    }
    if (!work->name) {
        return walk->site.is_shared || symbol.kind == DC__SYMBOL_CHILD ||
               symbol.kind == DC__SYMBOL_MEMBER || dc__mention_is_earlier(mention);
    }
    if (symbol.kind == DC__SYMBOL_MEMBER && strcmp(symbol.name, work->symbol.name) == 0) {
        return true;
    }
    const bool is_alike = symbol.kind == work->symbol.kind &&
                          (strcmp(symbol.name, work->symbol.name) == 0 ||
                           (symbol.kind == DC__SYMBOL_CHILD && mention->role == DC__USES));
    return walk->site.is_shared || is_alike;
}

static void note_mention(dc__walk *walk, const dc__mention *mention) {
    renaming *work = walk->user;
    if (mention->role == DC__JOINS) {
        dc__family_join(&work->family, mention);
    } else if (matters(work, walk, mention)) {
        DC__PUSH(&walk->scope->arena, &work->mentions, *mention);
    }
}

static int compare_places(const dc__mention *a, const dc__mention *b) {
    const uintptr_t left[] = {(uintptr_t)a->token->at, !a->in_key, a->offset};
    const uintptr_t right[] = {(uintptr_t)b->token->at, !b->in_key, b->offset};
    size_t i = 0;
    while (i + 1 < DC__COUNT_OF(left) && left[i] == right[i]) {
        i++;
    }
    return (left[i] > right[i]) - (left[i] < right[i]);
}

/* At one place, a definition comes first. */
static int by_place(const void *left, const void *right) {
    const dc__mention *a = left;
    const dc__mention *b = right;
    const int order = compare_places(a, b);
    return order ? order : (int)b->role - (int)a->role;
}

static bool is_renamed(const renaming *work, const dc__mention *mention) {
    const dc__symbol_kind kind = mention->symbol.kind;
    return (kind == work->symbol.kind || kind == DC__SYMBOL_MEMBER) &&
           dc__family_has(&work->family, mention->symbol.definition);
}

/* The name that one meaning of a place wants there. */
static const char *wanted_name(const renaming *work, const dc__mention *mention) {
    if (work->name) {
        return is_renamed(work, mention) ? work->name : mention->written;
    }
    if (mention->symbol.kind == DC__SYMBOL_MEMBER && is_renamed(work, mention)) {
        return dc__prefab_symbol(work->question->project, mention->written).name;
    }
    return mention->symbol.name ? mention->symbol.name : mention->written;
}

static void rewrite(const renaming *work, const dc__mention *mention, const char *name) {
    const bool is_label = mention->role == DC__DEFINES && dc__defines_label(mention);
    if (is_label || mention->spelling == DC__SPELT_BY_FILE ||
        (mention->spelling == DC__SPELT_IN_ADDRESS && work->keeps_file)) {
        return;
    }
    dc__edit_replace_part(work->edit, mention->token, mention->in_key, mention->offset,
                          mention->length,
                          dc__spell(&work->question->scope->arena, mention->spelling, name));
}

static void rewrite_all(renaming *work) {
    const dc__mention *all = work->mentions.items;
    for (uint32_t first = 0, end = 0; first < work->mentions.count; first = end) {
        const char *name = wanted_name(work, &all[first]);
        bool agree = true;
        for (; end < work->mentions.count && compare_places(&all[first], &all[end]) == 0; end++) {
            agree &= strcmp(name, wanted_name(work, &all[end])) == 0;
        }
        if (agree && strcmp(name, all[first].written) != 0) {
            rewrite(work, &all[first], name);
        }
    }
}

/* Returns the files that are not JSON. */
static dc__source_list gather(renaming *work, dc__question *question, dc__walk *walk) {
    /* The edit's values are those of the files as they are, and not as they last parsed. */
    question->project = work->edit->project;
    if (!question->project) {
        dc__question_fail(question, DC_NO_PROJECT, "the manifest cannot be read");
    }
    work->edit->renames = true;
    work->question = question;
    work->family.arena = &question->scope->arena;
    *walk = dc__question_walk(question, note_mention, work);
    const bool children = !work->name || work->symbol.kind == DC__SYMBOL_CHILD;
    const dc__source_list unread = dc__walk_project(question, walk, children, work->edit);
    if (work->mentions.count > 0) {
        qsort(work->mentions.items, work->mentions.count, sizeof(dc__mention), by_place);
    }
    return unread;
}

/* Refusals */

static const char *noun_of(dc__symbol_kind kind) {
    static const char *const NOUNS[] = {[DC__SYMBOL_PREFAB] = "prefab",
                                        [DC__SYMBOL_COMPONENT] = "component",
                                        [DC__SYMBOL_FIELD] = "field",
                                        [DC__SYMBOL_CHILD] = "child",
                                        [DC__SYMBOL_CONSTANT] = "constant"};
    return kind < DC__COUNT_OF(NOUNS) ? NOUNS[kind] : NULL;
}

static void check_name(dc__question *question, dc__symbol_kind kind, const char *name) {
    const char *rule = "a name is not empty, \".\" or \"..\", does not start with $ or #, and "
                       "holds no /, [, ] or control character";
    bool is_valid = dc__name_is_valid(name);
    if (kind == DC__SYMBOL_CONSTANT) {
        rule = "its name is letters, digits and _, starts with no digit, and is no word of the "
               "expression language";
        is_valid = dc__is_identifier(name) && !dc__is_reserved(name);
    } else if (kind == DC__SYMBOL_FIELD) {
        rule = "its name is not empty, and does not start with $ or //";
        is_valid = *name && *name != '$' && !dc__json_is_comment(name);
    }
    if (!is_valid || dc__utf8_find_invalid(name, strlen(name))) {
        dc__question_fail(question, DC_INVALID_VALUE, "a %s cannot be called \"%s\": %s",
                          noun_of(kind), name, rule);
    }
}

/* What the new name means already, beside one definition of the symbol. */
static dc__symbol find_rival(const renaming *work, dc__walk *walk, const dc__mention *definition) {
    const dc__symbol_kind kind = work->symbol.kind;
    if (kind == DC__SYMBOL_PREFAB) {
        return dc__prefab_symbol(walk->project, work->name);
    }
    if (kind == DC__SYMBOL_FIELD) {
        const dc__field *field = dc__type_field_named(definition->type, work->name);
        return (dc__symbol){kind, field && field != definition->field ? field->base.name : NULL};
    }
    if (kind == DC__SYMBOL_CHILD) {
        const dc__outline *child =
            definition->parent
                ? dc__outline_child(&walk->outlines, definition->parent, work->name, DC__NONE)
                : NULL;
        return child ? (dc__symbol){kind, child->name, dc__json_key_at(child->definition)}
                     : (dc__symbol){kind};
    }
    const dc__symbol constant = dc__constant_symbol(walk->project, work->name);
    return constant.name ? constant : dc__component_symbol(walk->project, work->name);
}

static void check_free(const renaming *work, dc__walk *walk, const dc__mention *definition) {
    const dc__symbol rival = find_rival(work, walk, definition);
    if (!rival.name || dc__family_has(&work->family, rival.definition)) {
        return;
    }
    if (strcmp(rival.name, work->name) == 0) {
        dc__question_fail(work->question, DC_DUPLICATE_NAME, "there is already a %s \"%s\"",
                          noun_of(rival.kind), rival.name);
    }
    dc__question_fail(
        work->question, DC_DUPLICATE_NAME,
        "\"%s\" is an earlier name of the %s \"%s\", which saves may still know it by", work->name,
        noun_of(rival.kind), rival.name);
}

/* A union's tag is the one field that has no bytes in its struct. */
static void check_not_tag(const renaming *work, const dc__mention *definition) {
    const dc_type *type = definition->field ? definition->field->base.type : NULL;
    if (type && type->kind == DC_KIND_ENUM && type->size == 0) {
        dc__question_fail(work->question, DC_INVALID_ARGUMENT,
                          "\"%s\" is the tag of a union, whose \"x-was\" is for its values; saves "
                          "could not follow a new name",
                          work->symbol.name);
    }
}

static void check_unread(const renaming *work, dc__source_list unread) {
    for (uint32_t i = 0; i < unread.count; i++) {
        if (strstr(unread.items[i]->text, work->symbol.name)) {
            dc__question_fail(work->question, DC_INVALID_JSON,
                              "\"%s\" may name \"%s\" too, but is not JSON; correct it first",
                              unread.items[i]->path, work->symbol.name);
        }
    }
}

/* The calls */

static void rename_definitions(renaming *work, dc__walk *walk) {
    const dc__mention *last = NULL;
    dc__redefinition change = {work->question, work->edit, work->symbol.name, work->name};
    for (uint32_t i = 0; i < work->mentions.count; i++) {
        const dc__mention *each = &work->mentions.items[i];
        if (each->role != DC__DEFINES || !is_renamed(work, each)) {
            continue;
        }
        check_not_tag(work, each);
        check_free(work, walk, each);
        if (!last || compare_places(last, each) != 0) {
            dc__redefine(&change, each);
        }
        last = each;
    }
    if (!last) {
        dc__question_fail(work->question, DC_INVALID_ARGUMENT,
                          "\"%s\" cannot be renamed while the file that defines it has an error",
                          work->symbol.name);
    }
    work->keeps_file = !change.has_moved_file;
}

/* A constant's key that is a prefab's name takes along the expressions that spell it out. */
static void adopt_keys(renaming *work) {
    for (uint32_t i = 0; i < work->mentions.count; i++) {
        const dc__mention *each = &work->mentions.items[i];
        if (each->in_key && each->symbol.kind == DC__SYMBOL_PREFAB &&
            (work->name ? is_renamed(work, each) : dc__mention_is_earlier(each))) {
            dc__family_add(&work->family, dc__json_key_at(each->token));
        }
    }
}

static void require_recorded(const renaming *work) {
    if (work->edit->failure != DC_OK) {
        dc__question_fail(work->question, work->edit->failure, "%s", dc__edit_error(work->edit));
    }
}

static void rename_symbol(dc__question *question, void *context) {
    renaming *work = context;
    if (!noun_of(work->symbol.kind) || !work->symbol.name) {
        dc__question_fail(question, DC_INVALID_ARGUMENT,
                          "only a prefab, a component, a field, a child or a constant is renamed");
    }
    check_name(question, work->symbol.kind, work->name);
    if (strcmp(work->symbol.name, work->name) == 0) {
        return;
    }
    dc__walk walk;
    check_unread(work, gather(work, question, &walk));
    dc__family_add(&work->family, work->symbol.definition);
    rename_definitions(work, &walk);
    adopt_keys(work);
    rewrite_all(work);
    require_recorded(work);
}

dc_status dc__workspace_rename(dc__workspace *workspace, dc__edit *edit, dc__symbol symbol,
                               const char *name) {
    return dc__workspace_ask(workspace, rename_symbol, &(renaming){edit, symbol, name});
}

static void fix_names(dc__question *question, void *context) {
    renaming *work = context;
    const dc__project *project = work->edit->project;
    if (project && !dc__manifest_allows(project->manifest, DC_RENAMED)) {
        dc__walk walk;
        gather(work, question, &walk);
        adopt_keys(work);
        rewrite_all(work);
        require_recorded(work);
    }
}

dc_status dc__workspace_fix(dc__workspace *workspace, dc__edit *edit) {
    return dc__workspace_ask(workspace, fix_names, &(renaming){edit});
}
