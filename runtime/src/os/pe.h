/* What must be known of a Windows DLL's bytes before the loader gets them. */
#ifndef DIECAST_OS_PE_H
#define DIECAST_OS_PE_H

#include <stdbool.h>
#include <stddef.h>

/** False if the file is cut short, or has zeros where a linker that has finished leaves none.
 *  Zeros in place of data cannot be told from data. Only on Windows. */
bool dc__pe_is_whole(const char *bytes, size_t length);

#endif
