/* A schema that reaches itself without stepping into an item or a member would be applied for ever.
 * This is a depth-first search along the keywords that stay on one value. */
#include "base/scope.h"
#include "schema/node.h"

typedef struct frame {
    dc__schema_node *node;
    uint32_t clause;
    uint32_t child; /**< the next of that clause's nodes */
} frame;

typedef struct search {
    dc__graph *graph;
    dc__scope *scope;
    DC__LIST(frame) path;
    dc__map marks; /**< by node: its position on the path plus one, or DC__NONE once it is done */
} search;

static bool stays_on_value(dc__keyword keyword) {
    return keyword == DC__KEY_REF ||
           (keyword >= DC__KEY_DEPENDENT_SCHEMAS && keyword <= DC__KEY_ELSE);
}

static dc__schema_node *next_child(frame *top) {
    while (top->clause < top->node->count) {
        const dc__clause *clause = &top->node->clauses[top->clause];
        if (!stays_on_value(clause->keyword) || top->child >= dc__clause_node_count(clause)) {
            top->clause++;
            top->child = 0;
        } else if (clause->nodes[top->child++]) {
            return clause->nodes[top->child - 1];
        }
    }
    return NULL;
}

static uint64_t *mark_of(search *work, const dc__schema_node *node) {
    const uintptr_t key = (uintptr_t)node;
    return &dc__map_put_copy(&work->scope->temp, &work->marks, &key, sizeof key)->number;
}

static bool comes_before(const dc__schema_node *a, const dc__schema_node *b) {
    const int order = strcmp(a->source->path, b->source->path);
    return order ? order < 0 : a->json->at < b->json->at;
}

/* The loop is reported at its first $ref, wherever the search came into it. Its schemas are
 * emptied, so that none of them is in a second loop. */
static void cut_loop(search *work, uint32_t start) {
    const dc__schema_node *first = NULL;
    for (uint32_t i = start; i < work->path.count; i++) {
        const frame *step = &work->path.items[i];
        if (step->node->clauses[step->clause].keyword == DC__KEY_REF &&
            (!first || comes_before(step->node, first))) {
            first = step->node;
        }
    }
    const dc_json *ref = first ? dc__schema_node_value(first, DC__KEY_REF) : NULL;
    if (ref) {
        dc__error(work->scope, DC_INVALID_SCHEMA, ref->at,
                  "the $ref \"%s\" leads back to itself without describing any part of the value",
                  ref->string);
    }
    while (work->path.count > start) {
        dc__schema_node *node = work->path.items[--work->path.count].node;
        *node = (dc__schema_node){node->json, node->source, .broken = true};
        *mark_of(work, node) = DC__NONE;
    }
    work->graph->broken = true;
}

static void enter(search *work, dc__schema_node *node) {
    uint64_t *mark = mark_of(work, node);
    if (*mark == 0) {
        *mark = work->path.count + 1;
        DC__PUSH(&work->scope->temp, &work->path, (frame){.node = node});
    } else if (*mark != DC__NONE) {
        cut_loop(work, (uint32_t)*mark - 1);
    }
}

void dc__graph_cut_loops(dc__graph *graph) {
    search work = {graph, graph->region->arena.scope};
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        enter(&work, graph->nodes.items[i]);
        while (work.path.count) {
            frame *top = &work.path.items[work.path.count - 1];
            dc__schema_node *child = next_child(top);
            if (child) {
                enter(&work, child);
            } else {
                *mark_of(&work, top->node) = DC__NONE;
                work.path.count--;
            }
        }
    }
}
