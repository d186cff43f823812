#include "bench.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    LEAST_TURNS = 5
};

void require(bool condition, const char *what) {
    if (!condition) {
        (void)fprintf(stderr, "diecast_bench: failed: %s\n", what);
        exit(EXIT_FAILURE);
    }
}

void *allocate(size_t count, size_t size) {
    void *block = calloc(count ? count : 1, size);
    require(block != NULL, "allocating memory");
    return block;
}

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double status_bytes(const char *path, const char *key) {
    FILE *file = fopen(path, "r");
    require(file != NULL, "reading /proc/PID/status, which the memory rows need");
    double bytes = 0;
    char line[256];
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, key, strlen(key)) == 0) {
            bytes = strtod(line + strlen(key), NULL) * 1024;
        }
    }
    (void)fclose(file);
    return bytes;
}

double resident_bytes(void) {
    return status_bytes("/proc/self/status", "VmRSS:");
}

double peak_resident_bytes(void) {
    return status_bytes("/proc/self/status", "VmHWM:");
}

double process_peak_bytes(int process) {
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/%d/status", process);
    return status_bytes(path, "VmHWM:");
}

static double time_run(const subject *timed, void *state) {
    const double start = seconds_now();
    timed->run(state);
    const double seconds = seconds_now() - start;
    if (timed->reset) {
        timed->reset(state);
    }
    return seconds;
}

static double least(double a, double b) {
    return a < b ? a : b;
}

figures time_in_turns(const subject *ours, const subject *baseline, size_t count, double seconds) {
    void *our_state = ours->open(count);
    void *baseline_state = baseline->open(count);
    time_run(ours, our_state);
    time_run(baseline, baseline_state);
    figures best = {1e9, 1e9};
    const double end = seconds_now() + seconds;
    for (int turn = 0; turn < LEAST_TURNS || seconds_now() < end; turn++) {
        best.ours = least(best.ours, time_run(ours, our_state));
        best.baseline = least(best.baseline, time_run(baseline, baseline_state));
    }
    ours->close(our_state);
    baseline->close(baseline_state);
    return best;
}

double time_alone(const subject *timed, size_t count) {
    void *state = timed->open(count);
    double best = 1e9;
    for (int turn = 0; turn < LEAST_TURNS; turn++) {
        best = least(best, time_run(timed, state));
    }
    timed->close(state);
    return best;
}

size_t *shuffled(size_t count) {
    size_t *order = allocate(count, sizeof *order);
    uint64_t state = 1;
    for (size_t i = 0; i < count; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        const size_t other = (size_t)(state >> 33U) % (i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}
