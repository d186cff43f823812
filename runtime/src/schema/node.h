/* A schema as a graph: one node for each schema object, with its keywords checked and its $ref
 * followed. Types are derived from nodes, and values are checked against them. */
#ifndef DIECAST_SCHEMA_NODE_H
#define DIECAST_SCHEMA_NODE_H

#include "schema/component.h"
#include "schema/keyword.h"
#include "schema/pattern.h"

typedef struct dc__schema_node dc__schema_node;
typedef struct dc__choices dc__choices;

/** One keyword of a schema. Draft-07's tuples have become `prefixItems` and `items`. */
typedef struct dc__clause {
    dc__keyword keyword;
    uint32_t types; /**< the JSON types that it is about; for `type`, those that it allows */
    const dc_json *value;
    dc__schema_node *
        *nodes; /**< the schema that it holds or refers to, or one for each of its items */
    union {
        const dc__map *index;         /**< of long `properties` and `enum`s */
        const dc__pattern **patterns; /**< of `pattern` and `patternProperties` */
    };
    const dc__choices *choices; /**< see choices.h; or null */
} dc__clause;

struct dc__schema_node {
    const dc_json *json;
    const dc__source *source;
    dc__clause *clauses; /**< in the order of their keywords */
    uint64_t keywords;   /**< a bit for each that it has */
    uint32_t count;
    bool broken;     /**< an error left out a keyword on which its type or other keywords depend */
    bool is_lenient; /**< an error left out some keyword, so it may pass too much */
    bool is_format_2;
    bool is_nullable; /**< by OpenAPI's keyword */
};

/** The schemas that declare a type: one, unless `properties` beside a $ref repeat a field. */
struct dc__rule {
    const dc_type *type;
    const dc__schema_node *const *nodes;
    uint32_t count;
    bool broken;
    const dc__clause *choice;      /**< of a union's alternative: the clause that lists it, */
    const dc__schema_node *chosen; /**< and which it is there */
};

/** What a $ref is relative to: a file, or the nearest schema in it that has an $id. */
typedef struct dc__schema_base {
    const dc__source *source;
    const dc_json *root;
    const char *folder; /**< from the file's own, as relative $ids lead: "" or ends with "/" */
} dc__schema_base;

/** The nodes of one component, as they are made. Set those above `opened` and zero the rest. */
typedef struct dc__graph {
    dc__region *region;
    const dc__schema_input *input; /**< null if no other file may be opened */
    const dc_json *start;          /**< a schema inside the file, to build in place of its root */
    bool ignores_patterns;
    DC__LIST(const dc__source *)
    opened; /**< the other files that were reached; the region holds them */
    /* These are in the scope's `temp`, which the caller rewinds. */
    DC__LIST(dc__schema_node *) nodes;
    DC__LIST(dc__schema_base) bases; /**< one for each node */
    dc__map nodes_by_json;
    dc__map sources_by_path;
    dc__map members;
    bool broken; /**< some node is broken or lenient */
} dc__graph;

/** Whether the schemas are read as project format 2 reads them. */
static inline bool dc__graph_is_format_2(const dc__graph *graph) {
    return graph->input && graph->input->format >= 2;
}

/** Makes the nodes for a file's root and all that it reaches, and returns the root's. */
const dc__schema_node *dc__graph_build(dc__graph *graph, const dc__source *source);

/** The base inside a value that lies directly below `outer`. */
dc__schema_base dc__graph_enter(dc__graph *graph, dc__schema_base outer, const dc_json *value);

/** The value that a $ref below `*base` names, and the base inside that. Null if there is none, with
 *  an error unless the file has one of its own. */
const dc_json *dc__graph_resolve(dc__graph *graph, dc__schema_base *base, const dc_json *ref);

/** Reports each x-folder of a mod's that leads where the mod may not read. */
void dc__graph_confine_folders(const dc__graph *graph);

/** Reports and cuts each loop of schemas that apply to one and the same value. */
void dc__graph_cut_loops(dc__graph *graph);

static inline bool dc__schema_node_has(const dc__schema_node *node, dc__keyword keyword) {
    return (node->keywords >> keyword & 1U) != 0;
}

/** These three return null if the node lacks the keyword. */
const dc__clause *dc__schema_node_clause(const dc__schema_node *node, dc__keyword keyword);
const dc_json *dc__schema_node_value(const dc__schema_node *node, dc__keyword keyword);
const dc__schema_node *dc__schema_node_child(const dc__schema_node *node, dc__keyword keyword);

/** Whether it is the schema `false`. */
static inline bool dc__schema_node_refuses_all(const dc__schema_node *node) {
    return node->json->kind == DC_JSON_BOOL && !node->json->boolean;
}

/** Whether null is all that it allows. */
bool dc__schema_node_is_null(const dc__schema_node *node);

/** The one alternative of an `anyOf` or `oneOf` that is not null, or null if there are more. */
const dc__schema_node *dc__clause_sole(const dc__clause *clause);

/** The length of a clause's `nodes`, some of which may be null. */
uint32_t dc__clause_node_count(const dc__clause *clause);

/** The position of a key in `properties`, or of a string in `enum`; or DC__NONE. */
uint32_t dc__clause_find(const dc__clause *clause, const char *name);

/** The value of a keyword such as `minItems`, or UINT32_MAX if it is more. */
static inline uint32_t dc__count_value(const dc_json *count) {
    return count->is_integer && count->magnitude < UINT32_MAX ? (uint32_t)count->magnitude
                                                              : UINT32_MAX;
}

#endif
