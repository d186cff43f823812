/* Queries, and the chunk views that they hand out.
 *
 * Iteration calls a function for each view. Until it returns, structural changes are DC_WORLD_BUSY.
 * Iterations nest, and the workers of a system may iterate at the same time. */
#ifndef DIECAST_QUERY_H
#define DIECAST_QUERY_H

#include "diecast/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A cached query. It lasts as long as its world, across reloads and restores. Zero is null. */
typedef struct dc_query {
    uint32_t id;
} dc_query;

/** What a term asks of an entity. */
typedef enum dc_term_kind {
    DC_TERM_ALL,      /**< it has each of these, enabled */
    DC_TERM_ANY,      /**< it has at least one of these, enabled */
    DC_TERM_NONE,     /**< it has none of these, enabled or not */
    DC_TERM_DISABLED, /**< it has each of these, disabled */
    DC_TERM_OPTIONAL, /**< nothing: the column is null where it is absent */
    DC_TERM_CHANGED   /**< it has one of these, which may have been written in its chunk */
} dc_term_kind;

typedef struct dc_term {
    dc_component component;
    dc_term_kind kind;
} dc_term;

/** A run of matching entities in one chunk. Only the library makes views. A view and its columns
 *  are valid until the function that was given it returns. */
typedef struct dc_view {
    uint32_t count; /**< at least 1 */
    const dc_entity *entities;
} dc_view;

typedef void dc_view_fn(dc_view *view, void *user);

/** Finds or makes a query: the same terms in any order give the same one, and no terms match every
 *  entity. Fails with DC_UNKNOWN_COMPONENT, or DC_WORLD_BUSY for a new query during iteration. */
DC_API dc_status dc_query_create(dc_world *world, const dc_term *terms, size_t count,
                                 dc_query *out);

/** Calls `visit` for each view, in an order that is the same in every run. Every chunk counts as
 *  changed. */
DC_API dc_status dc_query_each(dc_world *world, dc_query query, dc_view_fn *visit, void *user);

/** As dc_query_each, but DC_TERM_CHANGED means "after the mark `since`". 0 is before everything. */
DC_API dc_status dc_query_each_since(dc_world *world, dc_query query, uint64_t since,
                                     dc_view_fn *visit, void *user);

/** A mark that lies before every write to come. Outside iteration it also lies after every write so
 *  far: take it after dc_query_each_since, and the next pass skips what this one wrote. */
DC_API uint64_t dc_query_mark(dc_world *world);

/** The number of entities that dc_query_each would visit. */
DC_API size_t dc_query_count(dc_world *world, dc_query query);

/** True if the view's entities have the component, enabled or not. It need not be a term. */
DC_API bool dc_view_has(const dc_view *view, dc_component component);

/** An array of `view->count` components. Null for a label, or if the entities lack it. */
DC_API const void *dc_view_read(const dc_view *view, dc_component component);

/** As dc_view_read, and marks this column of this chunk as changed. */
DC_API void *dc_view_write(dc_view *view, dc_component component);

/** True if the entities have the component, and it may have been written in this chunk after the
 *  iteration's mark. Entities that enter or leave a chunk count as a write to all its columns. */
DC_API bool dc_view_changed(const dc_view *view, dc_component component);

/** As dc_view_changed, for any of the components that the query's terms name. */
DC_API bool dc_view_terms_changed(const dc_view *view);

/** Makes this view the last of its dc_query_each. A system's own views ignore it. */
DC_API void dc_view_stop(dc_view *view);

#ifdef __cplusplus
}
#endif

#endif
