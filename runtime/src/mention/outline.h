/* An entity as its layers are written: which objects apply to it, and what its children are called.
 * A shape will not do for naming, since it has forgotten the children that a layer removed, and has
 * those of one choice only. */
#ifndef DIECAST_MENTION_OUTLINE_H
#define DIECAST_MENTION_OUTLINE_H

#include "resolve/resolver.h"

typedef struct dc__written_layer {
    const dc_json *json; /**< a prefab, a patch, a child, an override or a choice */
    const char *rest;    /**< of an override that only passes by: its path from here; else null */
} dc__written_layer;

typedef struct dc__outline {
    struct dc__outline *parent;
    const char *name;          /**< its key, or at the root its prefab's name; may be null */
    const dc_json *definition; /**< its member of `children`, or null */
    DC__LIST(dc__written_layer)
    layers; /**< earliest first, then each `patch_all`, then every choice */
    const dc__shape
        *shape; /**< what a `patch_all` matches; null if there is none, or it is not known */
    bool is_removed;
    dc__map children; /**< those that have been asked for, by key */
} dc__outline;

/** What outlines share. Set the first two, and zero the rest. */
typedef struct dc__outlines {
    dc__arena *arena;
    const dc__catalog *catalog;
    dc__map entries;            /**< their JSON, by place */
    dc__map indices;            /**< by `children` or `overrides` object */
    const dc_json **patch_alls; /**< the JSON of the catalog's, once it is needed */
    dc__resolver *resolver;     /**< which matches them */
    uint32_t *visits;
    uint32_t visit;
} dc__outlines;

/** Null if there is no such prefab. */
dc__outline *dc__outline_of_prefab(dc__outlines *outlines, const char *name);

/** Of a prefab or a patch, whose text may be newer than the catalog's. `name` may be null. For a
 *  `patch_all` it is that of the first prefab that it matches, if there is one. */
dc__outline *dc__outline_of_entry(dc__outlines *outlines, const dc_json *entry, const char *name);

/** The child with this key or earlier key, as the first `layer_count` layers leave it; or null.
 *  DC__NONE stands for them all. */
dc__outline *dc__outline_child(dc__outlines *outlines, dc__outline *parent, const char *key,
                               uint32_t layer_count);

/** How many layers there are up to and with this one; DC__NONE if it is not among them. */
uint32_t dc__outline_height(const dc__outline *outline, const dc_json *layer);

/** A member of a layer that is an object, or else null. */
const dc_json *dc__layer_part(dc__written_layer layer, const char *key);

/** Looks through {"$replace": child}. */
const dc_json *dc__child_layer(const dc_json *member);

/** Whether an object's `was` has this name. */
bool dc__was_called(const dc_json *object, const char *name);

/** A string, or an array of them, as a run of values. */
const dc_json *dc__json_one_or_many(const dc_json *value, uint32_t *count);

#endif
