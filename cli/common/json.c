#include "common/json.h"

#include <stdlib.h>
#include <string.h>

#include "common/memory.h"

char *cli_json_take(cJSON *root, bool indented) {
    dc_text text = {0};
    cli_require(dc__message_print(root, indented, &text));
    char *copy = cli_copy(text.data);
    dc_text_free(&text);
    return copy;
}

void cli_json_send(cli_stream *out, cJSON *root) {
    char *text = cli_json_take(root, false);
    cli_write_raw(out, text);
    cli_write_raw(out, "\n");
    free(text);
}

char *cli_json_print(const dc_json *value) {
    return value ? cli_json_take(dc__raw_value(value), false) : NULL;
}

void cli_json_show(cli_stream *out, const dc_json *value) {
    const dc_json_kind kind = dc_json_kind_of(value);
    if (kind != DC_JSON_ARRAY && kind != DC_JSON_OBJECT) {
        char *text = cli_json_print(value);
        cli_write(out, "%s", text ? text : "nothing");
        free(text);
        return;
    }
    cli_write(out, kind == DC_JSON_ARRAY ? "[" : "{");
    for (size_t i = 0; i < dc_json_count(value); i++) {
        const dc_json *item = dc_json_item(value, i);
        cli_write(out, i ? ", " : "");
        if (kind == DC_JSON_OBJECT) {
            cli_write(out, "\"%s\": ", dc_json_key(item));
        }
        cli_json_show(out, item);
    }
    cli_write(out, kind == DC_JSON_ARRAY ? "]" : "}");
}

bool cli_json_lists(const dc_json *array, const char *text) {
    for (size_t i = 0; i < dc_json_count(array); i++) {
        const char *item = dc_json_string(dc_json_item(array, i));
        if (item && strcmp(item, text) == 0) {
            return true;
        }
    }
    return false;
}
