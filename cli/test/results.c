#include "test/results.h"

#include <math.h>

#include "common/memory.h"
#include "shared/reports.h"

enum {
    BINS = 16
};

/* Whole numbers that lie close together get a bar each. */
static size_t count_bins(const dc_measure *measure, double range) {
    for (size_t i = 0; i < measure->count; i++) {
        if (measure->values[i] != floor(measure->values[i])) {
            return BINS;
        }
    }
    return range < BINS ? (size_t)range + 1 : BINS;
}

static void write_histogram(cli_stream *out, const dc_measure *measure, double range) {
    static const char *const BARS[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const size_t bins = count_bins(measure, range);
    size_t counts[BINS] = {0};
    size_t most = 1;
    for (size_t i = 0; i < measure->count; i++) {
        const size_t bin =
            (size_t)((measure->values[i] - measure->values[0]) / range * (double)bins);
        size_t *count = &counts[bin < bins ? bin : bins - 1];
        ++*count;
        most = *count > most ? *count : most;
    }
    cli_write(out, "  ");
    for (size_t i = 0; i < bins; i++) {
        const size_t height = (counts[i] * (CLI_COUNT(BARS) - 1) + most - 1) / most;
        cli_write_styled(out, CLI_CYAN, "%s", BARS[height]);
    }
}

static void write_measure(cli_stream *out, const dc_measure *measure, uint64_t runs) {
    cli_write(out, "     %s: ", measure->name);
    if (measure->count == 0) {
        cli_write(out, "never measured\n");
        return;
    }
    const double least = measure->values[0];
    const double greatest = measure->values[measure->count - 1];
    if (runs == 1) {
        cli_write(out, "%.7g", least);
    } else {
        cli_write(out, "min %.7g, median %.7g, max %.7g", least, measure->median, greatest);
    }
    if (greatest > least && isfinite(greatest - least)) {
        write_histogram(out, measure, greatest - least);
    }
    if (measure->count < runs) {
        cli_write_styled(out, CLI_DIM, "  in %zu of the runs", measure->count);
    }
    cli_write(out, "\n");
}

void cli_result_write(cli_stream *out, const dc_scenario_result *result) {
    cli_write_styled(out, result->ok ? CLI_GREEN : CLI_RED, result->ok ? "pass" : "FAIL");
    cli_write(out, " %s", result->file);
    if (result->description) {
        cli_write_styled(out, CLI_DIM, "  %s", result->description);
    }
    cli_write(out, "\n");
    if (result->runs > 1) {
        cli_write(out, "     %zu of %zu runs passed\n", (size_t)result->passed,
                  (size_t)result->runs);
    }
    for (const dc_measure *const *each = result->measures; *each; each++) {
        write_measure(out, *each, result->runs);
    }
}

static void put_figure(cJSON *object, const char *key, const double *figure) {
    if (!figure) {
        dc__put(object, key, cJSON_CreateNull());
    } else {
        dc__put_number(object, key, *figure == floor(*figure) ? "%.17g" : "%.15g", *figure);
    }
}

void cli_result_put(cJSON *list, const dc_scenario_result *result) {
    cJSON *item = dc__put_object(list, NULL);
    dc__put_text(item, "file", result->file);
    dc__put_bool(item, "ok", result->ok);
    dc__put_count(item, "runs", result->runs);
    dc__put_count(item, "passed", result->passed);
    cJSON *measures = dc__put_object(item, "measures");
    for (const dc_measure *const *each = result->measures; *each; each++) {
        const dc_measure *measure = *each;
        cJSON *figures = dc__put_object(measures, measure->name);
        put_figure(figures, "min", measure->count ? &measure->values[0] : NULL);
        put_figure(figures, "median", measure->count ? &measure->median : NULL);
        put_figure(figures, "max", measure->count ? &measure->values[measure->count - 1] : NULL);
    }
    cJSON *diagnostics = dc__put_array(item, "diagnostics");
    for (const dc_diagnostic *const *each = result->diagnostics; *each; each++) {
        dc__put_diagnostic(diagnostics, *each);
    }
}
