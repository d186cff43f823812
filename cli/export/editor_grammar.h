/* The part of the editor schema that is the same for every project. In its text, ' stands for ". */
#ifndef CLI_EXPORT_EDITOR_GRAMMAR_H
#define CLI_EXPORT_EDITOR_GRAMMAR_H

/* Ends an object's schema, after its `properties`: comments are the only other keys. */
#define CLI_ONLY_COMMENTS                                                                          \
    "'patternProperties': {'^(//|[$]comment$|[$]schema$)': {}}, 'additionalProperties': false"

/* The start of the document, up to a comma among its `definitions`, in pieces that end with null.
 * It refers to "components", "prefab-name" and "concrete-prefab-name". */
extern const char *const CLI_EDITOR_GRAMMAR[];

#endif
