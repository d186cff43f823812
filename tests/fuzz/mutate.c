/* Most changes of bytes only break the syntax, so three mutations in four move whole JSON values
 * and members about. It works on the text, which may hold several documents, or broken ones. */
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);

enum {
    MOST_VALUES = 4096
};

/* A value from `start` to `end`. With its key, if it has one, it starts at `key`. */
typedef struct value {
    size_t key;
    size_t start;
    size_t end;
} value;

typedef struct input {
    char *text;
    size_t size;
    size_t room;
    unsigned seed;
    value values[MOST_VALUES];
    size_t count;
} input;

static const char *const LITERALS[] = {"null",
                                       "true",
                                       "false",
                                       "0",
                                       "1",
                                       "2",
                                       "3",
                                       "7",
                                       "-1",
                                       "0.5",
                                       "255",
                                       "1e38",
                                       "1e308",
                                       "2147483647",
                                       "4294967295",
                                       "-9223372036854775808",
                                       "18446744073709551615",
                                       "\"\"",
                                       "\"..\"",
                                       "[]",
                                       "{}",
                                       "{\"$mul\":3}",
                                       "{\"$random\":[0,9]}",
                                       "{\"$step\":[1,2]}",
                                       "{\"$pick\":[1,2]}",
                                       "{\"$expr\":\"index\"}",
                                       "{\"$expr\":\"inherited\"}",
                                       "{\"$replace\":{}}",
                                       "{\"$ref\":\"#\"}"};

static size_t pick(input *in, size_t count) {
    return (size_t)rand_r(&in->seed) % count;
}

static bool is_one_of(const input *in, size_t at, const char *letters) {
    return at < in->size && in->text[at] && strchr(letters, in->text[at]);
}

static size_t skip(const input *in, size_t at, const char *letters) {
    while (is_one_of(in, at, letters)) {
        at++;
    }
    return at;
}

static size_t skip_token(const input *in, size_t at) {
    if (in->text[at] != '"') {
        return skip(in, at + 1, is_one_of(in, at, "{}[],: \n") ? "" : "0123456789+-.Eaelrsu");
    }
    for (at++; at < in->size && !is_one_of(in, at, "\"\n"); at++) {
        at += in->text[at] == '\\';
    }
    return at < in->size ? at + 1 : in->size;
}

/* Notes the values from `at` to the bracket that closes them, and returns the place after it. */
static size_t scan(input *in, size_t at) {
    while (at < in->size && in->count < MOST_VALUES && !is_one_of(in, at, "}]")) {
        value found = {at, at, skip_token(in, at)};
        if (is_one_of(in, found.end, ":") && skip(in, found.end + 1, " ") < in->size) {
            found.start = skip(in, found.end + 1, " ");
            found.end = skip_token(in, found.start);
        }
        if (is_one_of(in, found.start, "{[\"-0123456789tfn")) {
            value *noted = &in->values[in->count++];
            found.end = is_one_of(in, found.start, "{[") ? scan(in, found.end) : found.end;
            *noted = found;
        }
        at = found.end;
    }
    return at < in->size ? at + 1 : in->size;
}

/* Replaces the text from `start` to `end`, if there is room. `text` may lie inside the input. */
static void splice(input *in, size_t start, size_t end, const char *text, size_t length) {
    char *copy = malloc(length + 1);
    if (copy && in->size - (end - start) + length <= in->room) {
        memcpy(copy, text, length);
        memmove(in->text + start + length, in->text + end, in->size - end);
        memcpy(in->text + start, copy, length);
        in->size = in->size - (end - start) + length;
    }
    free(copy);
}

/* Another value, if possible under the same key and of the same kind. */
static value pick_similar(input *in, value model) {
    value other = model;
    for (int tries = 0; tries < 200; tries++) {
        other = in->values[pick(in, in->count)];
        const size_t length = model.start - model.key;
        if (other.key != model.key && other.start - other.key == length &&
            memcmp(in->text + other.key, in->text + model.key, length) == 0 &&
            is_one_of(in, other.start, "{[\"") == is_one_of(in, model.start, "{[\"")) {
            break;
        }
    }
    return other;
}

static void move_values(input *in) {
    const value target = in->values[pick(in, in->count)];
    const value other = pick(in, 3) ? pick_similar(in, target) : in->values[pick(in, in->count)];
    const value any = in->values[pick(in, in->count)];
    const char *literal = LITERALS[pick(in, sizeof LITERALS / sizeof LITERALS[0])];
    const bool has_next = is_one_of(in, target.end, ",");
    const bool has_previous = target.key > 0 && is_one_of(in, target.key - 1, ",");
    switch (pick(in, 6)) {
    case 0:
        splice(in, target.start, target.end, literal, strlen(literal));
        break;
    case 1:
        splice(in, target.key - (has_previous && !has_next), target.end + has_next, "", 0);
        break;
    case 2: { /* a copy of an item or a member goes before the target */
        const size_t size = in->size;
        const value added = target.key == target.start ? other : any;
        splice(in, target.key, target.key, in->text + added.key, added.end - added.key);
        splice(in, target.key + in->size - size, target.key + in->size - size, ",", 1);
        break;
    }
    default:
        splice(in, target.start, target.end, in->text + other.start, other.end - other.start);
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    input in = {(char *)data, size, room, seed};
    for (size_t at = 0; at < size;) {
        at = scan(&in, at);
    }
    if (in.count == 0 || pick(&in, 4) == 0) {
        return LLVMFuzzerMutate(data, size, room);
    }
    move_values(&in);
    return in.size;
}
