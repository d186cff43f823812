/* Parsing through the public API, for the suites of this folder. */
#ifndef DIECAST_TESTS_JSON_PARSE_H
#define DIECAST_TESTS_JSON_PARSE_H

#include "diecast/json.h"
#include "support/suite.h"

#include <string.h>

static inline dc_json_desc desc_of(const char *bytes, size_t length) {
    return (dc_json_desc){
        .size = sizeof(dc_json_desc), .bytes = bytes, .length = length, .file = "a.json"};
}

static inline dc_json_document *parse_bytes(const char *bytes, size_t length) {
    const dc_json_desc desc = desc_of(bytes, length);
    dc_json_document *document = NULL;
    assert_ok(dc_json_parse(&desc, &document, NULL));
    return document;
}

static inline dc_json_document *parse(const char *text) {
    return parse_bytes(text, strlen(text));
}

/** The report of bytes that must be refused. */
static inline dc_report *refuse(const char *bytes, size_t length, dc_status code) {
    const dc_json_desc desc = desc_of(bytes, length);
    dc_json_document *document = NULL;
    dc_report *report = NULL;
    assert_status(dc_json_parse(&desc, &document, &report), code);
    ck_assert_ptr_null(document);
    ck_assert(!dc_report_summary(report)->ok);
    return report;
}

/** Frees the document. */
static inline void assert_prints(dc_json_document *document, const char *expected) {
    dc_text text;
    assert_ok(dc_json_print(dc_json_root(document), &text));
    ck_assert_str_eq(text.data, expected);
    dc_text_free(&text);
    dc_json_free(document);
}

#endif
