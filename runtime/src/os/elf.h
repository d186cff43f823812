/* What must be known of a shared library's bytes before the loader gets them. */
#ifndef DIECAST_OS_ELF_H
#define DIECAST_OS_ELF_H

#include <stdbool.h>
#include <stddef.h>

/** False if the file is cut short, or has zeros where a linker that has finished leaves none.
 *  Zeros in place of data cannot be told from data. */
bool dc__elf_is_whole(const char *bytes, size_t length);

/** Makes GCC's unique symbols weak, in a file that is whole. The loader would bind a unique one to
 *  the first library that ever defined it, and never unload that library. */
void dc__elf_weaken_unique_symbols(char *bytes);

#endif
