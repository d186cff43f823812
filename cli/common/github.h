/* Diagnostics in the two forms that GitHub reads. Files are named from the repository's root. */
#ifndef CLI_GITHUB_H
#define CLI_GITHUB_H

#include "common/call.h"
#include "common/diagnostics.h"
#include "common/repository.h"

void cli_github_write_annotation(cli_stream *out, const dc_diagnostic *diagnostic,
                                 cli_repository *repository);

/* `folder` is the project's. */
void cli_github_write_annotations(cli_stream *out, const cli_findings *findings,
                                  const char *folder);

/* To standard output. If it must leave results out, it says so on standard error. */
void cli_github_write_sarif(cli_call *call, const cli_findings *findings, const char *folder);

#endif
