/* A field's value as people type it: JSON, or bare text where the field holds text. */
#ifndef CLI_VALUES_H
#define CLI_VALUES_H

#include "tools/statements.h"

/* The kind of a field, or of its value if it is optional. */
dc_kind cli_field_kind(const dc__edit_field *field);

bool cli_field_holds_text(const dc__edit_field *field);

/* Whether it opens as an operator does, and so is JSON even where text would do. */
bool cli_looks_like_operator(const char *typed);

/* Text as a JSON string, which the caller frees. */
char *cli_quote(const char *text);

/* Null if it is not JSON. Then `*problem`, unless that is null, is a message to free. */
dc_json_document *cli_value_parse(const char *json, char **problem);

#endif
