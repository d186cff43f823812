/* A draft is a value part-way from JSON to bytes: all its layers merged, with the place of each
 * piece. Drafts live in the scope's temporary arena. */
#ifndef DIECAST_MERGE_DRAFT_H
#define DIECAST_MERGE_DRAFT_H

#include "merge/context.h"
#include "merge/formula.h"
#include "merge/operator.h"
#include "schema/variant.h"

/** What one layer says of one value. */
typedef struct dc__statement {
    const dc_json *json;
    const char *layer; /**< the name of the prefab that says it; null for a schema's default */
} dc__statement;

/** Earliest first. */
typedef struct dc__statements {
    const dc__statement *items;
    uint32_t count;
} dc__statements;

typedef enum dc__draft_form {
    DC__DRAFT_ZERO,    /**< nothing is said of it, and it has no default */
    DC__DRAFT_STORED,  /**< bytes of its type */
    DC__DRAFT_LITERAL, /**< `source`, which suits its type */
    DC__DRAFT_FORMULA,
    DC__DRAFT_MEMBERS, /**< a struct's fields, an array's or list's items, or a map's sorted entries
                        */
    DC__DRAFT_PICK,    /**< one of its members, which each instance draws */
    DC__DRAFT_COMPUTED, /**< it waits for an expression to be worked out */
    DC__DRAFT_POISONED  /**< what was said is wrong, and reported */
} dc__draft_form;

typedef struct dc__draft {
    const dc_type *type;
    dc__name key;           /**< of a map's entry, or a row with an x-key */
    const dc_json *source;  /**< the last JSON that gave it; null if none did */
    dc__statements history; /**< the statements that count */
    union {
        const void *stored;
        const dc__formula *formula;
        const struct dc__draft *members;
        struct dc__computed *computed;
        uint32_t prefab; /**< of a literal prefab name */
    };
    union {
        dc__odds *odds;                     /**< of a pick, shared with those that follow it */
        const struct dc__reading *readings; /**< of any other, if it is to be explained */
    };
    /** Of a variant: null, or a merge that has faults unless other layers come below it. */
    const struct dc__merge *unfit;
    uint32_t held;  /**< of a variant: the field that its one member is; 0 if it has none */
    uint32_t count; /**< of members */
    dc__draft_form form;
    bool stated;        /**< by an author, and not only by a default */
    bool replaced;      /**< by $replace */
    bool follows;       /**< it owes its value to the sibling that it defaults from */
    bool hides_formula; /**< it is stored, and an operator gave one of its numbers */
    bool is_switched;   /**< a variant that the last statement made hold another field */
    bool is_computed;   /**< an expression gave it */
} dc__draft;

/** What a draft is wanted for. Any but the first allows the short cuts of large.h. */
typedef enum dc__purpose {
    DC__FOR_ANYTHING,
    DC__FOR_IMAGE,
    DC__FOR_CHECK
} dc__purpose;

/** A value to be merged, and where it stands. */
typedef struct dc__merge {
    dc__context *context;
    const dc_type *type;
    const dc__draft
        *base; /**< a live value or a followed sibling, in place of the default; or null */
    dc__statements statements;
    dc__position position;
    uint64_t salt;
    dc__field_path field_path;
    dc__purpose purpose;
    /** If set, a list's items are worked out in it before $remove compares them. */
    struct dc__environment *environment;
    bool is_final; /**< no other layers can come below, so a variant reports all its faults */
} dc__merge;

/** A merge that waits for an expression. */
typedef struct dc__computed {
    dc__merge merge;
    uint64_t choice;     /**< the context's */
    uint32_t index;      /**< of the statement that awaits results; DC__NONE if none does itself */
    const dc_json *json; /**< its operator, within any $replace */
    bool varies;         /**< it has turned out to differ by instance */
    uint64_t signature;  /**< then, of all that decides it */
} dc__computed;

/** Merges statements over the type's defaults, and reports wrong names, types and operators in
 *  those that count. */
dc__draft dc__draft_merge(dc__merge merge);

/** The merge of a whole component. */
dc__merge dc__merge_of_component(dc__context *context, const dc__component *component,
                                 dc__statements statements);

/** As dc__draft_merge for a whole component, over `live` bytes if they are given. */
dc__draft dc__draft_component(dc__context *context, const dc__component *component,
                              dc__statements statements, const void *live);

/** Whether the component is enabled after these statements, if it was `enabled` before them. */
bool dc__statements_enable(dc__scope *scope, dc__statements statements, bool enabled);

/** The members of a struct, list or map, also of one that is stored. */
dc__draft dc__draft_expand(dc__scope *scope, const dc__draft *draft);

/** Reports that a value is not what the merge's type takes. */
void dc__merge_mismatch(const dc__merge *merge, const dc_json *value, const char *expected);

/** A bool, number, enum, string, reference or `json` value from plain JSON. */
dc__draft dc__draft_literal(const dc__merge *merge, const dc__statement *statement);

/** A pick, or a computed value. False if it is neither. */
bool dc__draft_open_ended(const dc__merge *merge, dc__draft *out);

/** A draft that is merged again once there is an `environment`. */
dc__draft dc__draft_await(const dc__merge *merge, const dc_json *source);

/** Each of these takes statements from which $replace has been removed. */
dc__draft dc__draft_struct(const dc__merge *merge);
dc__draft dc__draft_map(const dc__merge *merge);
dc__draft dc__draft_array(const dc__merge *merge);
dc__draft dc__draft_list(const dc__merge *merge);
dc__draft dc__draft_rows(const dc__merge *merge);
dc__draft dc__draft_optional(const dc__merge *merge);
dc__draft dc__draft_union(const dc__merge *merge);

/** What a union's statement amounts to if its tag is an $expr, or a $pick, whose choices are then
 *  the statement with each tag. Otherwise no operator. */
dc__operator dc__union_tag_operator(const dc__merge *merge, const dc__statement *statement);

/** What a variant holds, also one that is stored; or null. */
dc__draft *dc__draft_held(dc__scope *scope, const dc__draft *variant);

/** Reports the faults of a draft's variants that merging has left for concrete prefabs. */
void dc__draft_report_unfit(const dc__draft *draft);

/** The operator that a statement is. A default is never one. */
dc__operator dc__merge_operator(const dc__merge *merge, const dc__statement *statement);

/** Whether an operator gives any of the draft's numbers. */
bool dc__draft_has_formula(const dc__draft *draft);

/** Whether it has members, or choices. */
static inline bool dc__draft_has_members(const dc__draft *draft) {
    return draft->form == DC__DRAFT_MEMBERS || draft->form == DC__DRAFT_PICK;
}

/** Whether an expression gives any of it. */
bool dc__draft_has_expression(const dc__draft *draft);

/** Equal for drafts that give each instance equal values. */
uint64_t dc__draft_hash(uint64_t hash, const dc__draft *draft);

#endif
