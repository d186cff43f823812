/* What the commands that ask about a project's names share. */
#ifndef CLI_WORKSPACE_H
#define CLI_WORKSPACE_H

#include "common/call.h"
#include "tools/workspace.h"

/* Says why a question failed, and returns CLI_PROBLEM. */
static inline int cli_workspace_fail(cli_call *call, const dc__workspace *workspace,
                                     dc_status status) {
    return cli_call_fail(call, "%s [%s]", dc__workspace_error(workspace), dc_status_name(status));
}

#endif
