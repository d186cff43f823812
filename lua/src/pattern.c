/* Lua's patterns. Its own matcher cannot be interrupted, takes years over some short patterns, and
 * asks the host's locale what a letter is. strings.lua builds the four library functions on this.
 */
#include "machine.h"

#include <string.h>

enum {
    MOST_CAPTURES = 32,
    DEEPEST = 200,
    STEPS_BETWEEN_CHECKS = 1 << 16,
    OPEN = -1,    /* as a capture's length */
    POSITION = -2 /* likewise */
};

typedef struct capture {
    const char *start;
    ptrdiff_t length;
} capture;

typedef struct matcher {
    lua_State *state;
    const char *text;
    const char *text_end;
    const char *pattern_end;
    size_t steps;
    int depth;
    int capture_count;
    capture captures[MOST_CAPTURES];
} matcher;

static void spend(matcher *self, size_t steps) {
    self->steps += steps;
    if (self->steps > STEPS_BETWEEN_CHECKS) {
        self->steps = 0;
        dc__lua_check_in(self->state);
    }
}

/* Single characters */

static bool is_between(char c, char low, char high) {
    return (unsigned char)c >= (unsigned char)low && (unsigned char)c <= (unsigned char)high;
}

/* What follows a "%": a class, its complement in capitals, or a character that stands for itself.
 */
static bool is_in_class(char c, char name) {
    static const char *const RANGES['z' + 1] = {['a'] = "azAZ",   ['c'] = "\001\037\177\177",
                                                ['d'] = "09",     ['g'] = "!~",
                                                ['l'] = "az",     ['p'] = "!/:@[`{~",
                                                ['s'] = "\t\r  ", ['u'] = "AZ",
                                                ['w'] = "azAZ09", ['x'] = "afAF09"};
    const bool is_capital = is_between(name, 'A', 'Z');
    const unsigned letter = (unsigned char)name + (is_capital ? (unsigned)('a' - 'A') : 0U);
    const char *range = letter <= 'z' ? RANGES[letter] : NULL;
    if (!range) {
        return c == name;
    }
    bool found = letter == 'c' && c == '\0';
    for (; *range && !found; range += 2) {
        found = is_between(c, range[0], range[1]);
    }
    return found != is_capital;
}

/* `set` is at the "[", and `close` at the "]". */
static bool is_in_set(char c, const char *set, const char *close) {
    const bool is_negated = set[1] == '^';
    bool found = false;
    for (const char *at = set + 1 + is_negated; at < close && !found;) {
        if (at[0] == '%') {
            found = is_in_class(c, at[1]);
            at += 2;
        } else if (at[1] == '-' && at + 2 < close) {
            found = is_between(c, at[0], at[2]);
            at += 3;
        } else {
            found = c == *at++;
        }
    }
    return found != is_negated;
}

/* Where the character, class or set at `item` ends. */
static const char *item_end(const matcher *self, const char *item) {
    if (*item == '%' && item + 1 == self->pattern_end) {
        luaL_error(self->state, "malformed pattern (ends with '%%')");
    }
    if (*item != '[') {
        return item + (*item == '%' ? 2 : 1);
    }
    const char *first = item + 1 + (item[1] == '^');
    for (const char *at = first; at < self->pattern_end; at += *at == '%' ? 2 : 1) {
        if (*at == ']' && at > first) {
            return at + 1;
        }
    }
    luaL_error(self->state, "malformed pattern (missing ']')");
    return item;
}

static bool fits(matcher *self, const char *at, const char *item, const char *end) {
    spend(self, (size_t)(end - item));
    if (at >= self->text_end) {
        return false;
    }
    switch (*item) {
    case '.':
        return true;
    case '%':
        return is_in_class(*at, item[1]);
    case '[':
        return is_in_set(*at, item, end - 1);
    default:
        return *item == *at;
    }
}

/* Matching. Each function gives the end of the match, or null. */

static const char *match(matcher *self, const char *at, const char *pattern);

static const char *match_repeats(matcher *self, const char *at, const char *item, const char *end) {
    const char *found = NULL;
    if (*end == '-') {
        while (!(found = match(self, at, end + 1)) && fits(self, at, item, end)) {
            at++;
        }
        return found;
    }
    ptrdiff_t count = 0;
    while (fits(self, at + count, item, end)) {
        count++;
    }
    for (; !found && count >= (*end == '+'); count--) {
        found = match(self, at + count, end + 1);
    }
    return found;
}

static const char *open_capture(matcher *self, const char *at, const char *pattern) {
    if (self->capture_count == MOST_CAPTURES) {
        luaL_error(self->state, "too many captures");
        return NULL;
    }
    const bool is_position = pattern[1] == ')';
    self->captures[self->capture_count++] = (capture){at, is_position ? POSITION : OPEN};
    const char *found = match(self, at, pattern + 1 + is_position);
    self->capture_count -= !found;
    return found;
}

static const char *close_capture(matcher *self, const char *at, const char *pattern) {
    for (int i = self->capture_count; i-- > 0;) {
        capture *open = &self->captures[i];
        if (open->length == OPEN) {
            open->length = at - open->start;
            const char *found = match(self, at, pattern + 1);
            open->length = found ? open->length : OPEN;
            return found;
        }
    }
    luaL_error(self->state, "invalid pattern capture");
    return NULL;
}

static const char *match_balanced(matcher *self, const char *at, const char *pair) {
    if (pair + 2 > self->pattern_end) {
        luaL_error(self->state, "malformed pattern (missing arguments to '%%b')");
    }
    size_t depth = at < self->text_end && *at == pair[0];
    while (depth > 0 && ++at < self->text_end) {
        spend(self, 1);
        depth = *at == pair[1] ? depth - 1 : depth + (*at == pair[0]);
        if (depth == 0) {
            return at + 1;
        }
    }
    return NULL;
}

static const char *match_again(matcher *self, const char *at, int index) {
    if (index < 0 || index >= self->capture_count || self->captures[index].length == OPEN) {
        luaL_error(self->state, "invalid capture index %%%d in pattern", index + 1);
        return NULL;
    }
    const capture earlier = self->captures[index];
    if (earlier.length == POSITION || earlier.length > self->text_end - at) {
        return NULL;
    }
    spend(self, (size_t)earlier.length);
    return memcmp(at, earlier.start, (size_t)earlier.length) == 0 ? at + earlier.length : NULL;
}

/* "%b", "%f" or "%1" at `*pattern`, which it moves past. */
static const char *match_escape(matcher *self, const char *at, const char **pattern) {
    const char name = (*pattern)[1];
    const char *rest = *pattern + 2;
    if (name == 'b') {
        at = match_balanced(self, at, rest);
        *pattern = rest + 2;
        return at;
    }
    if (name != 'f') {
        *pattern = rest;
        return match_again(self, at, name - '1');
    }
    if (*rest != '[') {
        luaL_error(self->state, "missing '[' after '%%f' in pattern");
    }
    *pattern = item_end(self, rest);
    spend(self, (size_t)(*pattern - rest));
    const char *before = at == self->text ? "" : at - 1;
    return !is_in_set(*before, rest, *pattern - 1) && is_in_set(*at, rest, *pattern - 1) ? at
                                                                                         : NULL;
}

/* Goes past an item that must be there once, or that is absent and may be. */
static const char *pass_item(const char *at, bool does_fit, const char *end, const char **pattern) {
    const bool may_be_absent = *end == '?' || *end == '*' || *end == '-';
    *pattern = end + may_be_absent;
    if (may_be_absent) {
        return at;
    }
    return does_fit ? at + 1 : NULL;
}

/* Lua's strings end with a zero byte, so looking one past the pattern or the text is safe. */
static const char *match_items(matcher *self, const char *at, const char *pattern) {
    while (at && pattern < self->pattern_end) {
        if (*pattern == '(') {
            return open_capture(self, at, pattern);
        }
        if (*pattern == ')') {
            return close_capture(self, at, pattern);
        }
        if (*pattern == '$' && pattern + 1 == self->pattern_end) {
            return at == self->text_end ? at : NULL;
        }
        if (*pattern == '%' && pattern[1] && strchr("bf0123456789", pattern[1])) {
            at = match_escape(self, at, &pattern);
            continue;
        }
        const char *end = item_end(self, pattern);
        const bool does_fit = fits(self, at, pattern, end);
        if (*end == '+' || (does_fit && (*end == '*' || *end == '-'))) {
            return match_repeats(self, at, pattern, end);
        }
        const char *found = does_fit && *end == '?' ? match(self, at + 1, end + 1) : NULL;
        if (found) {
            return found;
        }
        at = pass_item(at, does_fit, end, &pattern);
    }
    return at;
}

static const char *match(matcher *self, const char *at, const char *pattern) {
    spend(self, 1);
    if (++self->depth > DEEPEST) {
        luaL_error(self->state, "pattern too complex");
    }
    at = match_items(self, at, pattern);
    self->depth--;
    return at;
}

static const char *match_plain(matcher *self, const char *at, const char *pattern) {
    const size_t length = (size_t)(self->pattern_end - pattern);
    if (length > (size_t)(self->text_end - at) || (length > 0 && *at != *pattern)) {
        return NULL;
    }
    spend(self, length);
    return memcmp(at, pattern, length) == 0 ? at + length : NULL;
}

static int push_match(const matcher *self, const char *start, const char *end) {
    lua_State *state = self->state;
    luaL_checkstack(state, self->capture_count + 2, "too many captures");
    lua_pushinteger(state, start - self->text + 1);
    lua_pushinteger(state, end - self->text);
    for (int i = 0; i < self->capture_count; i++) {
        const capture found = self->captures[i];
        if (found.length == OPEN) {
            luaL_error(state, "unfinished capture");
        } else if (found.length == POSITION) {
            lua_pushinteger(state, found.start - self->text + 1);
        } else {
            lua_pushlstring(state, found.start, (size_t)found.length);
        }
    }
    return self->capture_count + 2;
}

/* string.find. */
static int find(lua_State *state) {
    size_t length = 0;
    size_t pattern_length = 0;
    const char *text = luaL_checklstring(state, 1, &length);
    const char *pattern = luaL_checklstring(state, 2, &pattern_length);
    const lua_Integer given = luaL_optinteger(state, 3, 1);
    const lua_Integer start = given < 0 ? given + (lua_Integer)length + 1 : given;
    const bool is_plain =
        lua_toboolean(state, 4) || strcspn(pattern, "^$*+?.([%-") == pattern_length;
    const bool is_anchored = !is_plain && *pattern == '^';
    matcher self = {state, text, text + length, pattern + pattern_length};
    for (size_t at = start > 0 ? (size_t)start - 1 : 0; at <= length; at++) {
        const char *end = is_plain ? match_plain(&self, text + at, pattern)
                                   : match(&self, text + at, pattern + is_anchored);
        if (end) {
            return push_match(&self, text + at, end);
        }
        if (is_anchored) {
            break;
        }
    }
    lua_pushnil(state);
    return 1;
}

void dc__lua_open_patterns(lua_State *state) {
    lua_pushcfunction(state, find);
    lua_setfield(state, -2, "find");
}
