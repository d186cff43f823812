/* The input is a file. Whatever the reader accepts must print as JSON that reads back equal. */
#include "fuzz/fuzz.h"

static void locate_all(dc_json_document *document, const dc_json *value) {
    const dc_location place = dc_json_locate(document, value, dc_json_key(value) != NULL);
    fuzz_assert(place.line > 0 && place.column > 0);
    for (size_t i = 0; i < dc_json_count(value); i++) {
        locate_all(document, dc_json_item(value, i));
    }
}

static void check_printing(const dc_json *value) {
    dc_text text = {0};
    fuzz_assert(dc_json_print(value, &text) == DC_OK);
    dc_json_document *again = fuzz_parse(text.data, text.length);
    fuzz_assert(dc_json_equal(value, dc_json_root(again)));
    dc_json_free(again);
    dc_text_free(&text);
}

static bool read_as(const uint8_t *data, size_t size, bool plain) {
    const dc_json_desc desc = {sizeof desc, (const char *)data, size, "input.json", plain};
    dc_json_document *document = NULL;
    dc_report *report = NULL;
    const dc_status status = dc_json_parse(&desc, &document, &report);
    fuzz_check_report(status, report);
    fuzz_assert((document != NULL) == (status == DC_OK));
    if (document) {
        locate_all(document, dc_json_root(document));
        check_printing(dc_json_root(document));
    }
    dc_json_free(document);
    return status == DC_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_assert(read_as(data, size, false) || !read_as(data, size, true));
    return 0;
}
