/* A generated game with the proportions of Space Station 14: 10,560 prefabs, four deep and of about
 * 24 components each, out of 1,500 components. More than half extend the prefab Base0. */
#ifndef DIECAST_BENCH_STATION_H
#define DIECAST_BENCH_STATION_H

#include "project.h"

#define STATION_BASE_FILE "prefabs/Base0.json"

/** Its scene has about `count` entities, as many of each concrete prefab. Returns how many of them
 *  extend Base0. */
size_t station_create(project *made, size_t count);

/** Writes the text of STATION_BASE_FILE, with this number in one field. */
void station_write_base(FILE *file, int value);

/** Writes its manifest. The mod has a `patch_all` of that field, for all that extends Base0. */
void station_write_manifest(FILE *file, bool with_mod);

#endif
