/* Stands in for libFuzzer in other builds: runs a target once on each file that is named. */
#include "fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    static uint8_t bytes[1 << 20];
    for (int i = 1; i < argc; i++) {
        FILE *file = fopen(argv[i], "rb");
        if (!file) {
            perror(argv[i]);
            return EXIT_FAILURE;
        }
        const size_t size = fread(bytes, 1, sizeof bytes, file);
        (void)fclose(file);
        LLVMFuzzerTestOneInput(bytes, size);
    }
    return argc > 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
