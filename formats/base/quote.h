/* Keeps text from an input as text in each language that brlint writes. */
#pragma once

#include "formats/base/buf.h"

/* Control characters, direction overrides and bad UTF-8 become \n, \x1b, \u202e and so on. */
void quote_put_terminal(buf *out, slice text);

/* For HTML and XML, content or attribute. What XML cannot hold is spelt as for the terminal. */
void quote_put_markup(buf *out, slice text);

/* With the quotes. Bad UTF-8 becomes U+FFFD. */
void quote_put_json(buf *out, slice text);

/* One shell word, quoted only if it needs to be. */
const char *quote_shell(arena *a, const char *text);

/* `name`, `db`.`name` and 'text' for TiDB. */
const char *quote_sql_name(arena *a, const char *name);
const char *quote_sql_table(arena *a, const char *db, const char *name);
const char *quote_sql_string(arena *a, const char *text);
