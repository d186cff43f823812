#include "common/memory.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn void out_of_memory(void) {
    (void)fputs("diecast: error: out of memory\n", stderr);
    _Exit(1);
}

void cli_require(dc_status status) {
    if (status == DC_OUT_OF_MEMORY) {
        out_of_memory();
    }
    if (status != DC_OK) {
        (void)fprintf(stderr, "diecast: error: cannot go on [%s]\n", dc_status_name(status));
        _Exit(1);
    }
}

void *cli_allocate(size_t count, size_t size) {
    void *block = calloc(count ? count : 1, size);
    if (!block) {
        out_of_memory();
    }
    return block;
}

void *cli_reserve(void *items, size_t *capacity, size_t wanted, size_t size) {
    if (items && wanted <= *capacity) {
        return items;
    }
    if (wanted > SIZE_MAX / 4 / size) {
        out_of_memory();
    }
    *capacity = wanted + wanted / 2 + 16;
    void *moved = realloc(items, *capacity * size);
    if (!moved) {
        out_of_memory();
    }
    return moved;
}

char *cli_copy(const char *text) {
    if (!text) {
        return NULL;
    }
    const size_t size = strlen(text) + 1;
    return memcpy(cli_allocate(size, 1), text, size);
}

char *cli_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0) {
        out_of_memory();
    }
    char *text = cli_allocate((size_t)length + 1, 1);
    va_start(arguments, format);
    (void)vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
}

void cli_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    if (count > 1) {
        qsort(items, count, size, compare);
    }
}

int cli_compare_text(const char *a, const char *b) {
    return a == b ? 0 : strcmp(a ? a : "", b ? b : "");
}

const char *cli_strings_take(cli_strings *strings, char *text) {
    strings->items =
        cli_reserve(strings->items, &strings->capacity, strings->count + 1, sizeof(char *));
    strings->items[strings->count++] = text;
    return text;
}

void cli_strings_free(cli_strings *strings) {
    for (size_t i = 0; i < strings->count; i++) {
        free(strings->items[i]);
    }
    free(strings->items);
    *strings = (cli_strings){0};
}
