/* The values that an expression works with, and what its operators and functions do to them. */
#ifndef DIECAST_EXPRESSION_OPERAND_H
#define DIECAST_EXPRESSION_OPERAND_H

#include "base/scope.h"
#include "json/json.h"

enum {
    DC__LARGEST_RESULT = 1 << 20 /**< bytes */
};

typedef enum dc__operand_state {
    DC__KNOWN,
    DC__UNKNOWN, /**< it differs from instance to instance, or is not needed */
    DC__FAILED_OPERAND
} dc__operand_state;

typedef struct dc__operand {
    dc__operand_state state;
    dc_json json;
    uint32_t room; /**< spare bytes after a joined string, which nothing else has seen yet */
    /* Of a failure. One without a message has been reported already. */
    dc_status code;
    const char *message;
    size_t offset; /**< in the expression's text */
} dc__operand;

static inline dc__operand dc__operand_of(dc_json json) {
    return (dc__operand){DC__KNOWN, json};
}

static inline dc__operand dc__operand_number(double number) {
    return dc__operand_of(dc__json_from_double(number));
}

static inline dc__operand dc__operand_bool(bool value) {
    return dc__operand_of((dc_json){.boolean = value, .kind = DC_JSON_BOOL});
}

/** The message goes in the scope's temporary arena. */
dc__operand dc__operand_failure(dc__scope *scope, dc_status code, size_t offset, const char *format,
                                ...) DC__PRINTF(4, 5);

/** A step into a value: `.name` or `[key]`. */
typedef struct dc__selector {
    dc__operand key;
    size_t offset;
} dc__selector;

/** A member of a known object, or an item of a known array. */
dc__operand dc__operand_select(dc__scope *scope, const dc_json *value,
                               const dc__selector *selector);

/** The index that a known key stands for among `count` items, as a number. */
dc__operand dc__selector_index(dc__scope *scope, const dc__selector *selector, uint32_t count);

/** What `len` gives. */
dc__operand dc__operand_length(dc__scope *scope, const dc_json *value, size_t offset);

/** Any binary operator but && and ||, on known values. */
dc__operand dc__operand_combine(dc__scope *scope, const char *symbol, size_t offset,
                                const dc__operand *first, const dc_json *right);

typedef struct dc__function {
    const char *name;
    uint32_t least; /**< arguments */
    uint32_t most;
    double (*of_one)(double);
    double (*of_two)(double, double); /**< folded over all of them */
} dc__function;

/** A function of numbers, or null. */
const dc__function *dc__function_named(const char *name);

/** The function, `has` and `len` included, that a name may be a misspelling of; or null. */
const char *dc__function_suggest(const char *name);

/** The arguments are known, and as many as it takes. */
dc__operand dc__function_call(dc__scope *scope, const dc__function *function, size_t offset,
                              const dc__operand *arguments, uint32_t count);

/** False if a value is larger than DC__LARGEST_RESULT or nested deeper than a file may be. It looks
 *  at no more than that. */
bool dc__result_fits(const dc_json *value);

/** A deep copy, as a result that stands at `at`. */
dc_json dc__result_copy(dc__arena *arena, const dc_json *value, const char *at);

/** Equal for values that are written alike. */
uint64_t dc__json_hash(uint64_t hash, const dc_json *value);

#endif
