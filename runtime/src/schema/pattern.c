#include "schema/pattern.h"

#include "base/scope.h"
#include "schema/dialect.h"

#ifdef DIECAST_WITH_PCRE2

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum {
    HEAP_LIMIT_KIB = 64 * 1024,
    BYTES_A_STEP = 16
};

/* PCRE2's own match limit starts again at each position in the text. The automatic callouts count
 * the whole search. */
static const uint32_t OPTIONS = PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_ALT_BSUX |
                                PCRE2_DOLLAR_ENDONLY | PCRE2_ALLOW_EMPTY_CLASS |
                                PCRE2_MATCH_UNSET_BACKREF | PCRE2_NEVER_BACKSLASH_C |
                                PCRE2_AUTO_CALLOUT;

static void *take_memory(size_t size, void *allocator) {
    return dc__alloc(allocator, size);
}

static void free_memory(void *block, void *allocator) {
    dc__free(allocator, block);
}

static void free_code(const dc_allocator *allocator, void *code) {
    (void)allocator;
    pcre2_code_free(code);
}

const dc__pattern *dc__pattern_compile(dc__region *region, dc__name text) {
    dc__scope *scope = region->arena.scope;
    const char *translated = dc__pattern_translate(&scope->temp, text.text);
    pcre2_general_context *memory =
        pcre2_general_context_create(take_memory, free_memory, &region->allocator);
    pcre2_compile_context *context = memory ? pcre2_compile_context_create(memory) : NULL;
    pcre2_code *code = NULL;
    int error = PCRE2_ERROR_HEAP_FAILED;
    if (context) {
        size_t offset = 0;
        pcre2_set_compile_extra_options(context, PCRE2_EXTRA_ALT_BSUX);
        pcre2_set_newline(context, PCRE2_NEWLINE_ANYCRLF);
        code = pcre2_compile((PCRE2_SPTR)translated, PCRE2_ZERO_TERMINATED, OPTIONS, &error,
                             &offset, context);
    }
    pcre2_compile_context_free(context);
    pcre2_general_context_free(memory);
    if (code) {
        dc__arena_defer(&region->arena, free_code, code);
        return (const dc__pattern *)code;
    }
    if (error == PCRE2_ERROR_HEAP_FAILED) {
        dc__scope_abandon(scope, DC_OUT_OF_MEMORY);
    }
    PCRE2_UCHAR reason[160] = {0};
    pcre2_get_error_message(error, reason, sizeof reason);
    dc__error(scope, DC_INVALID_SCHEMA, text.at, "\"%s\" is not a regular expression: %s",
              text.text, (const char *)reason);
    return NULL;
}

typedef struct search {
    int64_t steps;
    size_t position;
} search;

static int count_step(pcre2_callout_block *block, void *context) {
    search *work = context;
    const size_t now = block->current_position;
    work->steps -= 1 + (now > work->position ? (int64_t)(now - work->position) / BYTES_A_STEP : 0);
    work->position = now;
    return work->steps < 0 ? PCRE2_ERROR_CALLOUT : 0;
}

dc__match dc__pattern_search(dc__scope *scope, const dc__pattern *pattern, const char *text,
                             int64_t *steps) {
    pcre2_general_context *memory =
        pcre2_general_context_create(take_memory, free_memory, (void *)scope->allocator);
    pcre2_match_context *context = memory ? pcre2_match_context_create(memory) : NULL;
    pcre2_match_data *data = context ? pcre2_match_data_create(1, memory) : NULL;
    search work = {*steps, 0};
    int result = PCRE2_ERROR_NOMEMORY;
    if (data) {
        pcre2_set_callout(context, count_step, &work);
        pcre2_set_heap_limit(context, HEAP_LIMIT_KIB);
        result = pcre2_match((const pcre2_code *)pattern, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED,
                             0, 0, data, context);
    }
    pcre2_match_data_free(data);
    pcre2_match_context_free(context);
    pcre2_general_context_free(memory);
    if (result == PCRE2_ERROR_NOMEMORY) {
        dc__scope_abandon(scope, DC_OUT_OF_MEMORY);
    }
    *steps = work.steps;
    if (result >= 0) {
        return DC__MATCH_YES;
    }
    return result == PCRE2_ERROR_NOMATCH ? DC__MATCH_NO : DC__MATCH_TOO_HARD;
}

#else

const dc__pattern *dc__pattern_compile(dc__region *region, dc__name text) {
    dc__error(region->arena.scope, DC_UNSUPPORTED_KEYWORD, text.at,
              "the pattern \"%s\" cannot be checked, since this build of Diecast has no PCRE2",
              text.text);
    return NULL;
}

/* No pattern can exist to be searched with. */
dc__match dc__pattern_search(dc__scope *scope, const dc__pattern *pattern, const char *text,
                             int64_t *steps) {
    (void)scope;
    (void)pattern;
    (void)text;
    *steps = -1;
    return DC__MATCH_TOO_HARD;
}

#endif
