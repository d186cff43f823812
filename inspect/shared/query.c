#include "shared/query.h"

#include "diecast/schema.h"
#include "diecast/system.h"

dc_status dc__query_from_json(dc_world *world, const dc_json *json, dc_query *out,
                              const dc_json **culprit) {
    const dc_json *lists[] = {[DC_TERM_ALL] = dc_json_find(json, "all"),
                              [DC_TERM_ANY] = dc_json_find(json, "any"),
                              [DC_TERM_NONE] = dc_json_find(json, "none"),
                              [DC_TERM_DISABLED] = dc_json_find(json, "disabled")};
    size_t most = 1;
    for (dc_term_kind kind = DC_TERM_ALL; kind <= DC_TERM_DISABLED; kind++) {
        most += dc_json_count(lists[kind]);
    }
    dc_term *terms = dc_world_realloc(world, NULL, most * sizeof *terms);
    dc_status status = terms ? DC_OK : DC_OUT_OF_MEMORY;
    size_t count = 0;
    *culprit = json;
    if (terms && dc_json_string(json)) {
        terms[count].kind = DC_TERM_ALL;
        status = dc_component_find(world, dc_json_string(json), &terms[count++].component);
    }
    for (dc_term_kind kind = DC_TERM_ALL; kind <= DC_TERM_DISABLED; kind++) {
        for (size_t i = 0; status == DC_OK && i < dc_json_count(lists[kind]); i++) {
            *culprit = dc_json_item(lists[kind], i);
            terms[count].kind = kind;
            status = dc_component_find(world, dc_json_string(*culprit), &terms[count++].component);
        }
    }
    if (status == DC_OK) {
        status = dc_query_create(world, terms, count, out);
    }
    dc_world_realloc(world, terms, 0);
    return status;
}
