/* Schema files in memory, compiled without a world. In JSON given here, ' stands for ". */
#ifndef DIECAST_TESTS_SCHEMA_FIXTURE_H
#define DIECAST_TESTS_SCHEMA_FIXTURE_H

#include "base/scope.h"
#include "schema/compile.h"
#include "schema/schema.h"
#include "support/allocator.h"
#include "support/suite.h"

typedef struct fixture {
    counting_allocator memory;
    dc_allocator allocator;
    dc__scope scope;
    DC__LIST(const dc__source *) files; /**< those under schemas/ are written in sorted order */
    DC__LIST(dc__name) labels;
    uint32_t component_bytes;
    uint32_t findings_seen;
    const dc__schemas *schemas;
} fixture;

fixture *fixture_new(void);

/** Also checks that nothing leaked. */
void fixture_free(fixture *test);

/** `format` is as for printf. */
void fixture_write(fixture *test, const char *path, const char *format, ...) DC__PRINTF(3, 4);

const dc_json *fixture_json(fixture *test, const char *json);

/** What dc__schemas_compile needs, with the list of files in the fixture's arena. */
dc__schema_input fixture_input(fixture *test);

/** Compiles over the last result, and returns fixture_findings. */
const char *fixture_compile(fixture *test);

/** The diagnostics since the last call, with spaces between. Each is its code, an @, and the
 * string, number, word or bracket that it points at: "invalid-value@7 missing-field@{". */
const char *fixture_findings(fixture *test);

/** The message of the latest diagnostic. */
const char *fixture_message(const fixture *test);

const dc__component *fixture_component(const fixture *test, const char *name);

/** Compiles the component A, whose one field `v` has this schema, and returns the field's type. */
const dc_type *fixture_field(fixture *test, const char *schema);

#endif
