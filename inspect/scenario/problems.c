/* A pass's memory, and its problems. */
#include "scenario/scenario.h"

dc__scenario dc__scenario_again(const dc__scenario *scenario, dc_world *world) {
    return (dc__scenario){.desc = scenario->desc,
                          .file = scenario->file,
                          .document = scenario->document,
                          .world = world,
                          .problems = {.pool = {world}},
                          .scratch = {world},
                          .seed = scenario->seed,
                          .tick = dc__scenario_tick};
}

dc_status dc__scenario_close(dc__scenario *scenario) {
    dc__pool_release(&scenario->problems.pool, NULL);
    dc__pool_release(&scenario->scratch, NULL);
    const bool exhausted = scenario->problems.pool.exhausted || scenario->scratch.exhausted;
    return exhausted ? DC_OUT_OF_MEMORY : DC_OK;
}

void dc__scenario_report(dc__scenario *scenario, const dc_diagnostic *diagnostic, const dc_json *at,
                         bool key) {
    dc__problems *problems = &scenario->problems;
    dc__pool *pool = &problems->pool;
    pool->exhausted |= diagnostic->code == DC_OUT_OF_MEMORY;
    if (diagnostic->code == DC_EXPECTATION_FAILED) {
        problems->unmet++;
    } else if (diagnostic->code == DC_UNKNOWN_ENTITY) {
        problems->misses++;
    } else if (diagnostic->severity == DC_SEVERITY_ERROR) {
        problems->errors++;
    }
    dc__problem *problem = scenario->probing ? NULL : dc__pool_allocate(pool, 1, sizeof *problem);
    if (!problem) {
        return;
    }
    *problem = (dc__problem){*diagnostic, at, key};
    dc_diagnostic *copy = &problem->diagnostic;
    copy->message =
        dc__pool_format(pool, "%s%s", scenario->context ? scenario->context : "", copy->message);
    copy->location.file = dc__pool_copy(pool, copy->location.file);
    copy->location.excerpt = dc__pool_copy(pool, copy->location.excerpt);
    *(problems->last ? &problems->last->next : &problems->first) = problem;
    problems->last = problem;
}

void dc__scenario_error(dc__scenario *scenario, dc_status code, const dc_json *at, bool key,
                        const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message =
        scenario->probing ? "" : dc__pool_vformat(&scenario->scratch, format, arguments);
    va_end(arguments);
    const dc_diagnostic error = {DC_SEVERITY_ERROR, code, message, {scenario->file, 1, 1}};
    dc__scenario_report(scenario, &error, at, key);
}

bool dc__scenario_succeeds(dc__scenario *scenario, dc_status status, const dc_json *at, bool key) {
    if (status != DC_OK) {
        dc__scenario_error(scenario, status, at, key, "%s", dc_world_error(scenario->world));
    }
    return status == DC_OK;
}

const char *dc__scenario_hint(dc__scenario *scenario, const char *word, const char *const *names,
                              size_t count) {
    enum {
        MOST_LISTED = 50
    };
    dc__pool *pool = &scenario->scratch;
    const char *best = dc_name_suggest(word, names, count);
    if (best) {
        return dc__pool_format(pool, "; did you mean \"%s\"?", best);
    }
    const char *hint = "";
    for (size_t i = 0; i < count && i < MOST_LISTED; i++) {
        hint = dc__pool_format(pool, i ? "%s, \"%s\"" : "%s; it takes \"%s\"", hint, names[i]);
    }
    return count > MOST_LISTED ? dc__pool_format(pool, "%s, ...", hint) : hint;
}

const char *dc__scenario_hint_field(dc__scenario *scenario, const char *word, const dc_type *type) {
    const uint32_t count = dc_type_count(type);
    const char **names = dc__pool_allocate(&scenario->scratch, count, sizeof *names);
    for (uint32_t i = 0; names && i < count; i++) {
        names[i] = dc_type_field(type, i)->name;
    }
    return names ? dc__scenario_hint(scenario, word, names, count) : "";
}
