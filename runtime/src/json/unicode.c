#include "json/unicode.h"

#include <string.h>

size_t dc__utf8_decode(const char *at, uint32_t *code_point) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint32_t lead = (unsigned char)at[0];
    *code_point = lead;
    if (lead < 0x80) {
        return 1;
    }
    if (lead < 0xc0 || lead >= 0xf8) {
        return 0;
    }
    const size_t length = 2U + (lead >= 0xe0) + (lead >= 0xf0);
    uint32_t point = lead & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if (!dc__utf8_is_continuation(at[i])) {
            return 0;
        }
        point = point << 6U | ((unsigned char)at[i] & 0x3fU);
    }
    if (point < smallest[length] || point > 0x10ffff || dc__is_high_surrogate(point) ||
        dc__is_low_surrogate(point)) {
        return 0;
    }
    *code_point = point;
    return length;
}

static const char *skip_ascii_blocks(const char *at, const char *end) {
    uint64_t words[2];
    for (; (size_t)(end - at) >= sizeof words; at += sizeof words) {
        memcpy(words, at, sizeof words);
        if ((words[0] | words[1]) & 0x8080808080808080U) {
            break;
        }
    }
    return at;
}

const char *dc__utf8_find_invalid(const char *text, size_t length) {
    const char *const end = text + length;
    const char *at = skip_ascii_blocks(text, end);
    while (at < end) {
        uint32_t point = 0;
        const size_t size = dc__utf8_decode(at, &point);
        if (size == 0) {
            return at;
        }
        at = size == 1 ? at + 1 : skip_ascii_blocks(at + size, end);
    }
    return NULL;
}

static size_t encode_utf8(uint32_t point, char *out) {
    static const uint32_t leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    const size_t length = 1U + (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    for (size_t i = length - 1; i > 0; i--) {
        out[i] = (char)(0x80U | (point & 0x3fU));
        point >>= 6U;
    }
    out[0] = (char)(leads[length] | point);
    return length;
}

static uint32_t read_region(const char *at, bool big_endian) {
    const uint32_t first = (unsigned char)at[0];
    const uint32_t second = (unsigned char)at[1];
    return big_endian ? first << 8U | second : second << 8U | first;
}

bool dc__utf16_convert(const char *bytes, size_t length, bool big_endian, char *out,
                       size_t *out_length) {
    size_t read = 0;
    size_t written = 0;
    while (length - read >= 2) {
        uint32_t point = read_region(bytes + read, big_endian);
        const uint32_t next = length - read >= 4 ? read_region(bytes + read + 2, big_endian) : 0;
        if (dc__is_high_surrogate(point) && dc__is_low_surrogate(next)) {
            point = 0x10000 + ((point - 0xd800) << 10U) + (next - 0xdc00);
            read += 2;
        } else if (dc__is_high_surrogate(point) || dc__is_low_surrogate(point)) {
            break;
        }
        read += 2;
        written += encode_utf8(point, out + written);
    }
    out[written] = '\0';
    *out_length = written;
    return read == length;
}
