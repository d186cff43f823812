/* The language server's rows, on the game of station.h or on somebody's project. */
#ifndef DIECAST_BENCH_EDITOR_H
#define DIECAST_BENCH_EDITOR_H

#include "bench.h"

/** From an edit of a leaf's file to its diagnostics; a component's name; and their baseline. */
extern const subject KEYSTROKE, COMPLETION, VALIDATE;

/** The least seconds of each, and the server's memory. */
typedef struct editor_figures {
    double validate;
    double keystroke;
    double completion;
    double peak_bytes;
} editor_figures;

/** The project has an edit. */
editor_figures measure_editor(const outside_project *outside);

#endif
