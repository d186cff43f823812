#include "json/writer.h"

#include "base/digits.h"
#include "diecast/entity.h"

#include "base/scope.h"
#include "json/decimal.h"
#include "json/unicode.h"

#include <math.h>

enum {
    FIRST_CAPACITY = 256,
    INTEGER_DIGITS = 20,
    REAL_CHARACTERS = 32,
    MOST_WHOLE_DIGITS = 16, /* a real with more before its point is written with an exponent */
    MOST_LEADING_ZEROS = 5  /* and so is one with more zeros after its point */
};

static void free_deferred(const dc_allocator *allocator, void *writer) {
    dc__free(allocator, ((dc__writer *)writer)->data);
}

dc__writer *dc__writer_new(dc__arena *arena) {
    dc__writer *writer = DC__NEW(arena, dc__writer);
    writer->allocator = arena->scope->allocator;
    dc__arena_defer(arena, free_deferred, writer);
    return writer;
}

const char *dc__writer_take(dc__writer *writer, dc__arena *arena) {
    if (writer->failed) {
        dc__scope_abandon(arena->scope, DC_OUT_OF_MEMORY);
    }
    const char *text = dc__arena_strndup(arena, writer->data ? writer->data : "", writer->length);
    writer->length = 0;
    writer->needs_comma = false;
    return text;
}

dc_status dc__writer_finish(dc__writer *writer, dc_text *out) {
    dc__write_bytes(writer, "", 1);
    const dc__writer finished = *writer;
    *writer = (dc__writer){.allocator = finished.allocator};
    if (finished.failed) {
        dc__free(finished.allocator, finished.data);
        *out = (dc_text){0};
        return DC_OUT_OF_MEMORY;
    }
    *out = (dc_text){finished.data, finished.length - 1, *finished.allocator};
    return DC_OK;
}

dc_status dc__writer_finish_after(dc_status status, dc__writer *writer, dc_text *out) {
    const dc_status finished = dc__writer_finish(writer, out);
    if (status != DC_OK) {
        dc_text_free(out);
    }
    return status != DC_OK ? status : finished;
}

static bool grow(dc__writer *writer, size_t more) {
    if (writer->failed || !writer->allocator) {
        return false;
    }
    const size_t doubled = writer->capacity ? writer->capacity * 2 : FIRST_CAPACITY;
    const size_t needed = writer->length + more;
    const size_t capacity = doubled > needed ? doubled : needed;
    char *data = dc__resize(writer->allocator, writer->data, capacity);
    if (!data) {
        return false;
    }
    writer->data = data;
    writer->capacity = capacity;
    return true;
}

void dc__write_bytes(dc__writer *writer, const char *bytes, size_t length) {
    const size_t room = writer->capacity - writer->length;
    if (length > room && !grow(writer, length)) {
        writer->failed = true;
        length = room;
    }
    if (length > 0) {
        memcpy(writer->data + writer->length, bytes, length);
        writer->length += length;
    }
}

static void put(dc__writer *writer, char byte) {
    if (writer->length < writer->capacity) {
        writer->data[writer->length++] = byte;
    } else {
        dc__write_bytes(writer, &byte, 1);
    }
}

static void begin_value(dc__writer *writer) {
    if (writer->needs_comma) {
        put(writer, ',');
    }
    writer->needs_comma = true;
}

void dc__write_raw(dc__writer *writer, const char *json, size_t length) {
    if (writer->builder) {
        dc__build_from_text(writer->builder, json, length);
        return;
    }
    begin_value(writer);
    dc__write_bytes(writer, json, length);
}

static void write_word(dc__writer *writer, const char *word) {
    dc__write_raw(writer, word, strlen(word));
}

void dc__write_open(dc__writer *writer, char bracket) {
    if (writer->builder) {
        dc__build_open(writer->builder, bracket == '{' ? DC_JSON_OBJECT : DC_JSON_ARRAY);
        return;
    }
    begin_value(writer);
    put(writer, bracket);
    writer->needs_comma = false;
}

void dc__write_close(dc__writer *writer, char bracket) {
    if (writer->builder) {
        dc__build_close(writer->builder);
        return;
    }
    put(writer, bracket);
    writer->needs_comma = true;
}

void dc__write_key(dc__writer *writer, const char *key) {
    if (writer->builder) {
        dc__build_key(writer->builder, key);
        return;
    }
    dc__write_string(writer, key);
    put(writer, ':');
    writer->needs_comma = false;
}

void dc__write_null(dc__writer *writer) {
    if (writer->builder) {
        dc__build_value(writer->builder, (dc_json){.kind = DC_JSON_NULL});
        return;
    }
    write_word(writer, "null");
}

void dc__write_bool(dc__writer *writer, bool value) {
    if (writer->builder) {
        dc__build_value(writer->builder, (dc_json){.kind = DC_JSON_BOOL, .boolean = value});
        return;
    }
    write_word(writer, value ? "true" : "false");
}

static void put_integer(dc__writer *writer, bool negative, uint64_t magnitude) {
    char buffer[INTEGER_DIGITS];
    const char *first = dc__digits_before(magnitude, buffer + sizeof buffer);
    if (negative) {
        put(writer, '-');
    }
    dc__write_bytes(writer, first, (size_t)(buffer + sizeof buffer - first));
}

void dc__write_uint(dc__writer *writer, uint64_t value) {
    if (writer->builder) {
        dc__build_value(writer->builder, dc__json_from_uint64(value));
        return;
    }
    begin_value(writer);
    put_integer(writer, false, value);
}

/* Puts a point after the first `whole` digits, unless that is all of them. */
static void put_with_point(dc__writer *writer, const char *digits, int32_t count, int32_t whole) {
    dc__write_bytes(writer, digits, (size_t)whole);
    if (whole < count) {
        put(writer, '.');
        dc__write_bytes(writer, digits + whole, (size_t)(count - whole));
    }
}

static void put_decimal(dc__writer *writer, dc__decimal decimal) {
    static const char zeros[] = "0000000000000000";
    char buffer[INTEGER_DIGITS];
    const char *digits = dc__digits_before(decimal.digits, buffer + sizeof buffer);
    const int32_t count = (int32_t)(buffer + sizeof buffer - digits);
    const int32_t whole = count + decimal.exponent;
    if (whole > MOST_WHOLE_DIGITS || whole < -MOST_LEADING_ZEROS) {
        put_with_point(writer, digits, count, 1);
        put(writer, 'e');
        put_integer(writer, whole < 1, (uint64_t)(whole < 1 ? 1 - whole : whole - 1));
    } else if (whole <= 0) {
        dc__write_bytes(writer, "0.", 2);
        dc__write_bytes(writer, zeros, (size_t)-whole);
        dc__write_bytes(writer, digits, (size_t)count);
    } else if (decimal.exponent > 0) {
        dc__write_bytes(writer, digits, (size_t)count);
        dc__write_bytes(writer, zeros, (size_t)decimal.exponent);
    } else {
        put_with_point(writer, digits, count, whole);
    }
}

static void write_real(dc__writer *writer, double value, bool single) {
    if (writer->builder && isfinite(value)) {
        /* The number that its digits stand for: a float's 0.1 is the double 0.1. */
        char digits[REAL_CHARACTERS];
        dc__writer text = {.data = digits, .capacity = sizeof digits};
        write_real(&text, value, single);
        dc__build_from_text(writer->builder, digits, text.length);
    } else if (isnan(value)) {
        dc__write_string(writer, "NaN");
    } else if (isinf(value)) {
        dc__write_string(writer, value < 0 ? "-Infinity" : "Infinity");
    } else if (value == 0) {
        /* With a point, since some readers take -0 for an integer and drop its sign. */
        write_word(writer, signbit(value) ? "-0.0" : "0");
    } else {
        write_word(writer, value < 0 ? "-" : "");
        put_decimal(writer, dc__decimal_shortest(fabs(value), single));
    }
}

void dc__write_float(dc__writer *writer, float value) {
    write_real(writer, value, true);
}

void dc__write_double(dc__writer *writer, double value) {
    write_real(writer, value, false);
}

static bool is_plain_ascii(char byte) {
    return (unsigned char)byte >= ' ' && (unsigned char)byte < 0x7f && byte != '"' && byte != '\\';
}

/* Writes a character that is not plain ASCII, and returns how many bytes it had. Every control
 * character is escaped, so that the output is safe to show on a terminal. */
static size_t put_special(dc__writer *writer, const char *at) {
    static const char escaped[] = "\"\\\b\f\n\r\t";
    static const char letters[] = "\"\\bfnrt";
    static const char hex[] = "0123456789abcdef";
    uint32_t point = 0;
    const size_t length = dc__utf8_decode(at, &point);
    const char *shorthand = strchr(escaped, *at);
    if (length == 0) {
        dc__write_bytes(writer, DC__REPLACEMENT_CHARACTER, strlen(DC__REPLACEMENT_CHARACTER));
        return 1;
    }
    if (shorthand) {
        put(writer, '\\');
        put(writer, letters[shorthand - escaped]);
    } else if (dc__is_control(point)) {
        const char escape[] = {'\\', 'u', '0', '0', hex[point / 16], hex[point % 16]};
        dc__write_bytes(writer, escape, sizeof escape);
    } else {
        dc__write_bytes(writer, at, length);
    }
    return length;
}

void dc__write_string(dc__writer *writer, const char *text) {
    if (!text) {
        dc__write_null(writer);
        return;
    }
    if (writer->builder) {
        dc__build_string(writer->builder, text);
        return;
    }
    begin_value(writer);
    put(writer, '"');
    while (*text && !writer->failed) {
        size_t run = 0;
        while (is_plain_ascii(text[run])) {
            run++;
        }
        dc__write_bytes(writer, text, run);
        text += run > 0 ? run : put_special(writer, text);
    }
    put(writer, '"');
}

static void write_number(dc__writer *writer, const dc_json *number, bool canonical) {
    if (writer->builder) {
        dc__build_value(writer->builder, *number);
    } else if (number->is_integer && number->magnitude == 0) {
        dc__write_double(writer, canonical ? 0 : dc_json_number(number));
    } else if (number->is_integer) {
        begin_value(writer);
        put_integer(writer, number->is_negative, number->magnitude);
    } else if (isinf(number->real)) {
        write_word(writer, number->real < 0 ? "-1e999" : "1e999");
    } else {
        dc__write_double(writer, number->real);
    }
}

static void write_value(dc__writer *writer, const dc_json *value, bool canonical);

static void write_object(dc__writer *writer, const dc_json *object, bool canonical) {
    const dc_json **sorted = NULL;
    if (canonical && object->count > 1) {
        sorted = (const dc_json **)dc__alloc(writer->allocator, object->count * sizeof *sorted);
        if (!sorted) {
            writer->failed = true;
            return;
        }
        dc__json_sort_members(object, sorted);
    }
    dc__write_open(writer, '{');
    for (uint32_t i = 0; i < object->count && !writer->failed; i++) {
        const dc_json *member = sorted ? sorted[i] : &object->items[i];
        dc__write_key(writer, member->key);
        write_value(writer, member, canonical);
    }
    dc__write_close(writer, '}');
    if (sorted) {
        dc__free(writer->allocator, (void *)sorted);
    }
}

static void write_value(dc__writer *writer, const dc_json *value, bool canonical) {
    switch (dc_json_kind_of(value)) {
    case DC_JSON_BOOL:
        dc__write_bool(writer, value->boolean);
        break;
    case DC_JSON_NUMBER:
        write_number(writer, value, canonical);
        break;
    case DC_JSON_STRING:
        dc__write_string(writer, value->string);
        break;
    case DC_JSON_ARRAY:
        dc__write_open(writer, '[');
        for (uint32_t i = 0; i < value->count && !writer->failed; i++) {
            write_value(writer, &value->items[i], canonical);
        }
        dc__write_close(writer, ']');
        break;
    case DC_JSON_OBJECT:
        write_object(writer, value, canonical);
        break;
    default:
        dc__write_null(writer);
        break;
    }
}

void dc__write_json(dc__writer *writer, const dc_json *value) {
    write_value(writer, value, false);
}

void dc__write_canonical(dc__writer *writer, const dc_json *value) {
    write_value(writer, value, true);
}

void dc__write_entity(dc__writer *writer, dc_entity entity) {
    char id[DC_ENTITY_ID_SIZE];
    dc__write_string(writer, entity.bits ? dc_entity_id(entity, id) : NULL);
}
