#include "shape/path.h"

#include <string.h>

/* "[12]" with nothing after it and no leading zero; otherwise DC__NONE. */
static uint32_t read_copy(const char *text, size_t length) {
    if (length < 3 || text[length - 1] != ']' || (text[1] == '0' && length > 3)) {
        return DC__NONE;
    }
    uint64_t copy = 0;
    for (size_t i = 1; i + 1 < length; i++) {
        copy = copy * 10 + (uint64_t)(text[i] - '0');
        if (text[i] < '0' || text[i] > '9' || copy >= DC__NONE) {
            return DC__NONE;
        }
    }
    return (uint32_t)copy;
}

dc__step dc__path_next(const char **rest) {
    const char *text = *rest;
    const size_t length = strcspn(text, "/");
    dc__step step = {DC__STEP_DOWN, text, strcspn(text, "/["), DC__NONE};
    *rest = text + length + (text[length] == '/');
    if (length == 0) {
        step.form = *text ? DC__STEP_INVALID : DC__STEP_END;
    } else if (length <= 2 && strspn(text, ".") == length) {
        step.form = length == 1 ? DC__STEP_STAY : DC__STEP_UP;
    } else if (step.length < length) {
        step.copy = read_copy(text + step.length, length - step.length);
        step.form = step.copy == DC__NONE ? DC__STEP_INVALID : DC__STEP_DOWN;
    }
    return step;
}

uint32_t dc__path_reach(const char *path) {
    if (path[0] == '/' || path[0] == '#') {
        return DC__NONE;
    }
    int64_t height = 0;
    int64_t highest = 0;
    for (dc__step step = dc__path_next(&path); step.form != DC__STEP_END;
         step = dc__path_next(&path)) {
        height += (step.form == DC__STEP_UP) - (step.form == DC__STEP_DOWN);
        highest = height > highest ? height : highest;
    }
    return (uint32_t)highest;
}
