#include "export/identifier.h"

#include <stdlib.h>
#include <string.h>

#include "common/stream.h"

/* Each list has a space before and after every word. */
static const char KEYWORDS[] =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await"
    " co_return co_yield compl concept const const_cast consteval constexpr constinit continue"
    " contract_assert decltype default delete do double dynamic_cast else enum explicit export"
    " extern false float for friend goto if inline int long mutable namespace new noexcept not"
    " not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires"
    " restrict return short signed sizeof static static_assert static_cast struct switch template"
    " this thread_local throw true try typedef typeid typename typeof typeof_unqual union unsigned"
    " using virtual void volatile while xor xor_eq ";

/* Those that compilers define, and those of the C library's usual headers. */
static const char MACROS[] =
    " BIG_ENDIAN BUFSIZ BYTE_ORDER CHAR_BIT CLOCKS_PER_SEC EDOM EILSEQ EOF ERANGE EXIT_FAILURE"
    " EXIT_SUCCESS HUGE_VAL I INFINITY LITTLE_ENDIAN M_E M_PI NAN NDEBUG NULL SEEK_CUR SEEK_END"
    " SEEK_SET WEOF complex errno i386 imaginary linux math_errhandling mips noreturn sparc stderr"
    " stdin stdout sun unix ";

static const char *const LIMIT_PREFIXES[] = {
    "INT",   "UINT",   "SIZE",  "PTRDIFF", "WCHAR", "WINT", "SIG_ATOMIC",
    "CHAR",  "SCHAR",  "UCHAR", "SHRT",    "USHRT", "LONG", "ULONG",
    "LLONG", "ULLONG", "FLT",   "DBL",     "RAND",  "PATH", "NAME"};
static const char *const LIMIT_SUFFIXES[] = {"_MAX", "_MIN", "_WIDTH", "_C"};

/* The C library's names that a designer might give a component. A member may have them. */
static const char GLOBALS[] =
    " DIR FILE abort abs access alarm assert ceil clock close cos div exit exp floor fork free "
    "gamma"
    " index kill link log main nice offsetof open pause pipe pow printf raise rand random read"
    " remainder remove rename rewind round select signal sin sleep sqrt stat std sync system tan"
    " time tm truncate uint ulong unreachable ushort va_list wait write y0 y1 ";

bool cli_words_include(const char *words, const char *name) {
    const size_t length = strlen(name);
    for (const char *at = strstr(words, name); at; at = strstr(at + 1, name)) {
        if (at[-1] == ' ' && at[length] == ' ') {
            return true;
        }
    }
    return false;
}

static bool starts_with(const char *name, const char *prefix) {
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

static bool ends_with(const char *name, const char *suffix) {
    const size_t length = strlen(name);
    return length >= strlen(suffix) && strcmp(name + length - strlen(suffix), suffix) == 0;
}

static bool is_limit_macro(const char *name) {
    bool prefixed = false;
    bool suffixed = false;
    for (size_t i = 0; i < CLI_COUNT(LIMIT_SUFFIXES); i++) {
        suffixed = suffixed || ends_with(name, LIMIT_SUFFIXES[i]);
    }
    for (size_t i = 0; suffixed && i < CLI_COUNT(LIMIT_PREFIXES); i++) {
        prefixed = prefixed || starts_with(name, LIMIT_PREFIXES[i]);
    }
    return prefixed;
}

static bool is_reserved(const char *name, cli_role role) {
    if (cli_words_include(KEYWORDS, name) || cli_words_include(MACROS, name) ||
        is_limit_macro(name)) {
        return true;
    }
    if (starts_with(name, "dc_") || starts_with(name, "DC_") || starts_with(name, "DIECAST_")) {
        return true;
    }
    if (role == CLI_ROLE_MEMBER) {
        return ends_with(name, "_t") && (starts_with(name, "int") || starts_with(name, "uint") ||
                                         starts_with(name, "char") || starts_with(name, "wchar"));
    }
    return cli_words_include(GLOBALS, name) || ends_with(name, "_t");
}

static bool is_digit(int32_t code) {
    return code >= '0' && code <= '9';
}

static bool is_alphanumeric(int32_t code) {
    return is_digit(code) || (code >= 'a' && code <= 'z') || (code >= 'A' && code <= 'Z');
}

/* Letters and digits, with one underscore for whatever stands between them: both languages reserve
 * names that start with one or have two together. Other scripts are spelt by their code points. */
static void spell(cli_stream *out, const char *name) {
    bool gap = true;
    while (*name) {
        const cli_char letter = cli_char_read(name);
        const bool kept = is_alphanumeric(letter.code) || letter.code >= 0x80;
        cli_write_raw(out, kept && gap && out->length ? "_" : "");
        if (letter.code >= 0x80) {
            cli_write(out, "u%04x", (unsigned)letter.code);
        } else if (kept) {
            cli_write_bytes(out, name, 1);
        }
        gap = !kept;
        name += letter.length;
    }
}

/* An identifier that does not end with an underscore. The caller frees it. */
static char *make_stem(cli_role role, const char *prefix, const char *name) {
    cli_stream stem = {0};
    spell(&stem, prefix ? prefix : "");
    const size_t start = stem.length;
    spell(&stem, name);
    if (stem.length == start) {
        spell(&stem, "unnamed");
    }
    const char *text = cli_stream_text(&stem);
    const char *lead = role == CLI_ROLE_MEMBER ? "_" : "Component";
    char *result = cli_format("%s%s", is_digit(text[0]) ? lead : "", text);
    cli_stream_free(&stem);
    return result;
}

static const char *own(cli_namespace *space, const char *stem, const char *suffix) {
    return cli_strings_take(space->text, cli_format("%s%s", stem, suffix));
}

static bool try_claim(cli_namespace *space, cli_role role, const char *name) {
    if (cli_name_set_has(&space->taken, name) ||
        (space->outer && cli_name_set_has(&space->outer->hazards, name))) {
        return false;
    }
    if (role == CLI_ROLE_COMPONENT) {
        const char *macros[] = {own(space, name, CLI_LAYOUT_SUFFIX),
                                own(space, name, CLI_NAME_SUFFIX)};
        if (cli_name_set_has(&space->taken, macros[0]) ||
            cli_name_set_has(&space->taken, macros[1])) {
            return false;
        }
        for (size_t i = 0; i < CLI_COUNT(macros); i++) {
            cli_name_set_add(&space->taken, macros[i]);
            cli_name_set_add(&space->hazards, macros[i]);
        }
    } else if (role == CLI_ROLE_PART) {
        cli_name_set_add(&space->hazards, name);
    }
    return cli_name_set_add(&space->taken, name);
}

/* A reserved word gets an underscore after it, and a name that is taken gets a number. Numbers
 * start at 2 while there are few clashes, and stay quick to find when there are thousands. */
static const char *claim(cli_namespace *space, cli_role role, const char *stem) {
    const char *name = own(space, stem, is_reserved(stem, role) ? "_" : "");
    for (size_t tries = 0; !try_claim(space, role, name); tries++) {
        const size_t number = tries < 8 ? tries + 2 : 10 + space->clashes++;
        name = cli_strings_take(space->text, cli_format("%s_%zu", stem, number));
    }
    return name;
}

const char **cli_identifiers_claim(cli_namespace *space, cli_role role, const char *prefix,
                                   const char *const *names, size_t count) {
    const char **identifiers = (const char **)cli_allocate(count, sizeof *identifiers);
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < count; i++) {
            char *stem = identifiers[i] ? NULL : make_stem(role, prefix, names[i]);
            const bool exact =
                stem && (prefix ? ends_with(stem, names[i]) : !strcmp(stem, names[i]));
            if (stem && (exact || round == 1)) {
                identifiers[i] = claim(space, role, stem);
            }
            free(stem);
        }
    }
    return identifiers;
}

bool cli_identifier_is_plain(const char *name) {
    char *stem = make_stem(CLI_ROLE_COMPONENT, NULL, name);
    const bool is_plain = strcmp(stem, name) == 0 && !is_reserved(name, CLI_ROLE_COMPONENT);
    free(stem);
    return is_plain;
}

void cli_namespace_free(cli_namespace *space) {
    cli_name_set_free(&space->taken);
    cli_name_set_free(&space->hazards);
}
