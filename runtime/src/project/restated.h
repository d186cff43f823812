/* The constants that a host restates, as NAME=VALUE. */
#ifndef DIECAST_PROJECT_RESTATED_H
#define DIECAST_PROJECT_RESTATED_H

#include "os/file_system.h"
#include "json/report.h"

/** A source for each, in the region, so that its value has a place like any other. Its root is an
 *  object with that one member, or null after an error. */
dc__source_list dc__restated_read(dc__region *region, const dc__file_system *system);

#endif
