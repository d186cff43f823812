/* Numbers as spreadsheets write them, in any country. */
#ifndef CLI_TABLE_NUMERAL_H
#define CLI_TABLE_NUMERAL_H

#include <stdbool.h>

typedef struct cli_numeral {
    char *json;        /* for the caller to free; null if it is no number, or is ambiguous */
    char decimal_mark; /* that it has beyond doubt; or 0 */
    bool is_ambiguous; /* as "1,234" is */
} cli_numeral;

/* `decimal_mark` is the sheet's, and `is_whole` says that an integer is wanted. They decide only
 * what would be ambiguous. */
cli_numeral cli_numeral_read(const char *text, char decimal_mark, bool is_whole);

/* Whether a spreadsheet with a decimal comma would open this JSON number as thousands: "1.125". */
bool cli_numeral_looks_grouped(const char *json);

/* Whether a cell that reads as `shown` is `exact` with no more digits than a spreadsheet keeps. */
bool cli_numeral_is_rounded(const char *cell, double shown, double exact);

#endif
