/* What a `patch_all` asks of an entity, as it is written. */
#ifndef DIECAST_LAYER_SELECTOR_H
#define DIECAST_LAYER_SELECTOR_H

#include "json/json.h"

typedef enum dc__criterion {
    DC__HAS_ALL,
    DC__HAS_ANY,
    DC__HAS_NONE,
    DC__EXTENDS_ANY,
    DC__CRITERION_COUNT
} dc__criterion;

typedef struct dc__stated_selector {
    const char *at;
    dc__name_list names[DC__CRITERION_COUNT]; /**< an empty list asks nothing */
    bool is_faulty;
} dc__stated_selector;

const dc__stated_selector *dc__selector_read(dc__arena *arena, const dc_json *json);

#endif
