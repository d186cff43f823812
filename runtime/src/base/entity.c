#include "base/entity.h"

#include "base/digits.h"

#include <string.h>

const char *dc_entity_id(dc_entity entity, char buffer[DC_ENTITY_ID_SIZE]) {
    char text[DC_ENTITY_ID_SIZE] = "";
    char *start = dc__digits_before(dc__entity_generation(entity), &text[sizeof text - 1]);
    *--start = 'v';
    start = dc__digits_before(dc__entity_index(entity), start);
    *--start = '#';
    return memcpy(buffer, start, (size_t)(text + sizeof text - start));
}

/* Reads `prefix` and a number. Returns the rest of the text, or null. */
static const char *read_half(const char *text, char prefix, uint32_t *out) {
    if (!text || text[0] != prefix || text[1] < '0' || text[1] > '9') {
        return NULL;
    }
    uint64_t number = 0;
    for (text++; *text >= '0' && *text <= '9' && number <= UINT32_MAX; text++) {
        number = number * 10 + (uint64_t)(*text - '0');
    }
    *out = (uint32_t)number;
    return number <= UINT32_MAX ? text : NULL;
}

dc_entity dc__entity_parse(const char *text) {
    uint32_t index = 0;
    uint32_t generation = 0;
    const char *rest = read_half(read_half(text, '#', &index), 'v', &generation);
    return rest && *rest == '\0' ? dc__entity_make(index, generation) : (dc_entity){0};
}
