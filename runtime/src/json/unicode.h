/* UTF-8 and UTF-16. */
#ifndef DIECAST_JSON_UNICODE_H
#define DIECAST_JSON_UNICODE_H

#include "diecast/base.h"

/** U+FFFD, which stands for what cannot be shown. */
#define DC__REPLACEMENT_CHARACTER "\xef\xbf\xbd"

static inline bool dc__utf8_is_continuation(char byte) {
    return ((unsigned char)byte & 0xc0U) == 0x80;
}

static inline bool dc__is_control(uint32_t code_point) {
    return code_point < 0x20 || (code_point >= 0x7f && code_point < 0xa0);
}

static inline bool dc__is_high_surrogate(uint32_t region) {
    return region >= 0xd800 && region < 0xdc00;
}

static inline bool dc__is_low_surrogate(uint32_t region) {
    return region >= 0xdc00 && region < 0xe000;
}

/** Reads one code point of text that ends with a zero byte. Returns its length in bytes, or 0 if
 *  the bytes are not UTF-8. */
size_t dc__utf8_decode(const char *at, uint32_t *code_point);

/** The first byte that is not UTF-8, or null. A zero byte must follow the text. */
const char *dc__utf8_find_invalid(const char *text, size_t length);

/** Converts UTF-16 into `out`, which has room for 3 bytes for every 2, and a zero. Returns false if
 *  it stopped at a lone surrogate or a last odd byte. */
bool dc__utf16_convert(const char *bytes, size_t length, bool big_endian, char *out,
                       size_t *out_length);

#endif
