#include "common/values.h"

#include <string.h>

#include "common/json.h"
#include "common/memory.h"
#include "shared/reports.h"

dc_kind cli_field_kind(const dc__edit_field *field) {
    const dc_kind kind = dc_type_kind(field->type);
    return kind == DC_KIND_OPTIONAL ? dc_type_kind(dc_type_field(field->type, 1)->type) : kind;
}

bool cli_field_holds_text(const dc__edit_field *field) {
    const dc_kind kind = cli_field_kind(field);
    return kind == DC_KIND_STRING || kind == DC_KIND_ENUM || kind == DC_KIND_PREFAB ||
           kind == DC_KIND_ENTITY;
}

bool cli_looks_like_operator(const char *typed) {
    typed += strspn(typed, " ");
    return *typed == '{' && typed[1 + strspn(typed + 1, " \t\r\n\"'")] == '$';
}

/* Bytes that are not UTF-8 stay, for the reader to refuse. */
char *cli_quote(const char *text) {
    cJSON *string = cJSON_CreateString(text);
    char *printed = cJSON_PrintUnformatted(string);
    cli_require(printed ? DC_OK : DC_OUT_OF_MEMORY);
    char *quoted = cli_copy(printed);
    cJSON_free(printed);
    cJSON_Delete(string);
    return quoted;
}

dc_json_document *cli_value_parse(const char *json, char **problem) {
    dc_json_document *document = NULL;
    dc_report *report = NULL;
    dc_json_parse(&(dc_json_desc){sizeof(dc_json_desc), json, strlen(json)}, &document, &report);
    cli_require(report ? DC_OK : DC_OUT_OF_MEMORY);
    if (problem) {
        *problem = cli_copy(dc__report_first_error(report));
    }
    dc_report_free(report);
    return document;
}
