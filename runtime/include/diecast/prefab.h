/* Prefabs, as the latest successful reload resolved them. Names are valid until the next. */
#ifndef DIECAST_PREFAB_H
#define DIECAST_PREFAB_H

#include "diecast/base.h"
#include "diecast/json.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Finds a prefab by its name or an earlier one. Fails with DC_UNKNOWN_PREFAB. */
DC_API dc_status dc_prefab_find(dc_world *world, const char *name, dc_prefab *out);

/** Walks the project's prefabs: pass a null handle first, and stop at a null result. */
DC_API dc_prefab dc_prefab_next(const dc_world *world, dc_prefab previous);

/** A deleted prefab keeps its last name. */
DC_API const char *dc_prefab_name(const dc_world *world, dc_prefab prefab);

/** Null if it has none. */
DC_API const char *dc_prefab_description(const dc_world *world, dc_prefab prefab);

DC_API bool dc_prefab_is_abstract(const dc_world *world, dc_prefab prefab);

/** True if the prefab's own entity has the component. A system's workers may call it. */
DC_API bool dc_prefab_has(const dc_world *world, dc_prefab prefab, dc_component component);

/** The prefabs that it extends, in order. Null past the last. */
DC_API dc_prefab dc_prefab_parent(const dc_world *world, dc_prefab prefab, size_t index);

/** The key that the descendant at a path of keys has now; the path may use earlier ones. Null if it
 *  leads nowhere. */
DC_API const char *dc_prefab_child_key(const dc_world *world, dc_prefab prefab, const char *path);

/** The resolved prefab as JSON: {"name", "components", "disabled", "children"}. */
DC_API dc_status dc_prefab_describe(dc_world *world, dc_prefab prefab, dc_text *out);

/** Where each value comes from, as a JSON array with one item for each value:
 *
 *      {"entity": "Turret/Barrel", "component": "Gun", "field": "damage", "value": 80,
 *       "layers": [{"layer": "Tank", "file": "Tank.json", "line": 7, "stated": {"$mul": 2}}]}
 *
 *  `entity` is "." for the prefab itself. `field` is dotted, "" for a label, or "$enabled" if that
 *  is stated. A child's count has a null `component` and the field "count". Layers come earliest
 *  first; the `layer` of a schema's default is null. "follows" names the sibling that a field
 *  defaults from, and "required_by" the component whose x-requires alone brings this one. "reads"
 *  lists what its expressions read, as {"name", "file", "line", "value"}; a value that differs by
 *  instance is left out. A layer or a reading whose file is a mod's has its name as "mod". */
DC_API dc_status dc_prefab_explain(dc_world *world, dc_prefab prefab, dc_text *out);

/* Constants. A system's workers may call these. */

/** The project's and its mods', in the order of their definition. Null past the last. */
DC_API const char *dc_constant_name(const dc_world *world, size_t index);

/** Its value, worked out, until the next reload. Null if there is no such constant. */
DC_API const dc_json *dc_constant_value(const dc_world *world, const char *name);

#ifdef __cplusplus
}
#endif

#endif
