/* Reading back the JSON that the library writes. */
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include "common/writer.h"
#include "diecast/json.h"

/* The document keeps no hold on the text. */
dc_json_document *cli_json_read(const dc_text *text);

/* The value as JSON on one line, which the caller frees. Null gives null. */
char *cli_json_print(const dc_json *value);

/* The value as JSON for people: spaced, and escaped for the writer. */
void cli_json_write(cli_writer *out, const dc_json *value);

/* An object's member as a string, or null. */
const char *cli_json_text(const dc_json *object, const char *key);

/* True if the array holds the string. */
bool cli_json_lists(const dc_json *array, const char *text);

#endif
