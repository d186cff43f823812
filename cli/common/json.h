/* JSON in the command's output. shared/message.h builds it, with cJSON. */
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include "common/stream.h"
#include "shared/message.h"

/* Writes a tree on a line of its own, and deletes it. */
void cli_json_send(cli_stream *out, cJSON *root);

/* A tree's text, which the caller frees. The tree is deleted. */
char *cli_json_take(cJSON *root, bool indented);

/* A value's text, which the caller frees. Null gives null. */
char *cli_json_print(const dc_json *value);

/* A value for people to read: spaced, and escaped for the stream. */
void cli_json_show(cli_stream *out, const dc_json *value);

/* True if the array holds the string. */
bool cli_json_lists(const dc_json *array, const char *text);

#endif
