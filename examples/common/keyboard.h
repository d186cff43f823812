/* The Keyboard singleton, which the inspector keeps up to date. */
#ifndef EXAMPLES_KEYBOARD_H
#define EXAMPLES_KEYBOARD_H

#include <diecast/system.h>
#include <diecast/value.h>

#include <string.h>

/** A need. It is optional because another entity has it. */
#define READ_KEYBOARD                                                                              \
    DC_READ_FIELD("Keyboard", "down", DC_KIND_LIST), .item = DC_KIND_STRING,                       \
                                                     .term = DC_TERM_OPTIONAL

/** `need` is where READ_KEYBOARD stands among the call's needs. */
static inline bool is_down(const dc_call *call, uint32_t need, dc_string key) {
    const dc_list *down = dc_call_singleton(call, need);
    for (uint32_t i = 0; down && i < dc_list_count(*down); i++) {
        const dc_string *keys = dc_list_items(*down);
        if (strcmp(dc_string_text(keys[i]), dc_string_text(key)) == 0) {
            return true;
        }
    }
    return false;
}

/** 1, -1, or 0 when both keys are down or neither is. */
static inline float key_axis(const dc_call *call, uint32_t need, dc_string more, dc_string less) {
    return (float)(is_down(call, need, more) - is_down(call, need, less));
}

#endif
