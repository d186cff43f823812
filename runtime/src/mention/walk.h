/* What the files behind mention.h share. Every value that these take may be null. */
#ifndef DIECAST_MENTION_WALK_H
#define DIECAST_MENTION_WALK_H

#include "mention/mention.h"

/** A mention of the whole of a string, or of a member's key, that has no meaning yet. */
dc__mention dc__mention_of(const dc_json *token, bool in_key);

/** Likewise of some bytes of it. */
dc__mention dc__mention_of_part(dc__walk *walk, const dc_json *token, bool in_key, size_t offset,
                                size_t length);

/** Gives a mention its meaning, and tells of it. */
void dc__walk_tell(dc__walk *walk, dc__mention mention, dc__symbol symbol);

/** Whether to go into one item of an array or an object: it is in focus, and no comment. */
bool dc__walk_enters(const dc__walk *walk, const dc_json *container, uint32_t index);
bool dc__walk_is_in_focus(const dc__walk *walk, const dc_json *container, uint32_t index);

/** False if this pair has been met before. */
bool dc__walk_is_first(dc__walk *walk, const void *first, const void *second);

/** A name or an array of names, of prefabs or of components. */
void dc__walk_names(dc__walk *walk, const dc_json *value, dc__symbol_kind kind);

/** A string that names a prefab to spawn. */
void dc__walk_spawned(dc__walk *walk, const dc_json *value);

/** A component's name, or an object of terms. */
void dc__walk_query(dc__walk *walk, const dc_json *query);

/** The `components` of the site's entity. */
void dc__walk_components(dc__walk *walk, const dc_json *components);

/** An object that gives sets of the site's entity their choices. */
void dc__walk_choices(dc__walk *walk, const dc_json *choices);

/** An object of `states`. Each choice that is in focus goes to `each`. */
void dc__walk_states(dc__walk *walk, const dc_json *states,
                     void (*each)(dc__walk *walk, const dc_json *layer));

/** An override's key, under the first `layer_count` layers of the site's entity. */
dc__outline *dc__walk_override_path(dc__walk *walk, const dc_json *member, uint32_t layer_count);

/** A value, with its operators. Without a type, only its expressions are walked. */
void dc__walk_value(dc__walk *walk, const dc_json *value, const dc_type *type);

/** Text that a value of this type is: the name of a prefab or in an enum, or a path. */
void dc__walk_text(dc__walk *walk, dc__mention mention, const dc_type *type);

/** The text of an $expr that gives a value of this type. */
void dc__walk_expression(dc__walk *walk, const dc_json *text, const dc_type *type);

/** Tells of a field of a struct, or of any alternative of a union, and returns it; or null. */
const dc__field *dc__walk_field(dc__walk *walk, dc__mention mention, const dc_type *type);

/** The member of `properties` that stands for a field: the farthest, if several declare it. */
const dc_json *dc__field_declaration(const dc__field *field);

#endif
