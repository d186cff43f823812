/* The check value that ends a save. */
#ifndef DIECAST_SAVE_CHECK_H
#define DIECAST_SAVE_CHECK_H

#include <stddef.h>

enum {
    DC__SAVE_CHECK_DIGITS = 16
};

typedef struct dc__save_check {
    char text[DC__SAVE_CHECK_DIGITS + 1];
} dc__save_check;

/** The 64-bit FNV-1a hash of JSON text, less the white space outside its strings, in hexadecimal.
 *  Each step can be undone, so a change of any one byte always shows. */
dc__save_check dc__save_check_of(const char *text, size_t length);

#endif
