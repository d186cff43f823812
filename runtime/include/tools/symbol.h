/* The things that a project's files name. */
#ifndef DIECAST_TOOLS_SYMBOL_H
#define DIECAST_TOOLS_SYMBOL_H

typedef enum dc__symbol_kind {
    DC__SYMBOL_NONE,
    /* These five can be renamed. */
    DC__SYMBOL_PREFAB,
    DC__SYMBOL_COMPONENT,
    DC__SYMBOL_FIELD,
    DC__SYMBOL_CHILD,
    DC__SYMBOL_CONSTANT,
    DC__SYMBOL_STATE_SET,
    DC__SYMBOL_STATE,
    /* These have no definition of their own. */
    DC__SYMBOL_ENUM_NAME,
    DC__SYMBOL_MEMBER, /**< of a constant */
    DC__SYMBOL_OPERATOR,
    DC__SYMBOL_WORD, /**< of the expression language */
    DC__SYMBOL_VALUE /**< no name, but a value of some type */
} dc__symbol_kind;

typedef struct dc__symbol {
    dc__symbol_kind kind;
    const char *name;       /**< today's; null if the text names nothing */
    const char *definition; /**< its place, which tells it from others of that name */
} dc__symbol;

#endif
