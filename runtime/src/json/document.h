/* A tree of JSON values that a host owns. */
#ifndef DIECAST_JSON_DOCUMENT_H
#define DIECAST_JSON_DOCUMENT_H

#include "json/cursor.h"

/** Lives in its source's region. Retain that to hand the document to a caller. */
struct dc_json_document {
    dc__cursor cursor;
    bool plain; /**< it was read without comments */
    char excerpt[DC__EXCERPT_SIZE];
};

dc_json_document *dc__document_new(const dc__source *source);

#endif
