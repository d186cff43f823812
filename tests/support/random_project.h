/* Random projects, and random edits of them. Most are valid. One that `is_format_2` has optionals
 * and unions too, and one that `has_states` has the sets s0 and s1 here and there, with some of the
 * choices c0 to c2. */
#ifndef DIECAST_SUPPORT_RANDOM_PROJECT_H
#define DIECAST_SUPPORT_RANDOM_PROJECT_H

#include "support/project.h"

/** Writes a whole project: the schemas C0 to C2, the prefabs P0 to P4, and a scene. */
void random_project_write(test_project *project, uint64_t *state);

/** Writes constants and the schema Level. What is written after that has expressions and picks. */
void random_project_use_formulas(test_project *project, uint64_t *state);

/** Writes three mods, each with a component of its own. After that, edits also change those, and
 *  which of them the manifest lists. */
void random_project_use_mods(test_project *project, uint64_t *state);

/** Writes one of its files anew. */
void random_project_edit(test_project *project, uint64_t *state);

/** Writes one of its schemas anew. */
void random_project_edit_schema(test_project *project, uint64_t *state);

/** Writes a further prefab, which has components but no parents or children. */
void random_project_write_leaf(test_project *project, uint64_t *state, const char *path);

/** A number below `end`. */
uint32_t random_below(uint64_t *state, uint32_t end);

#endif
