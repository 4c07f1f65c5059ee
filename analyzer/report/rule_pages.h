/* The pages of docs/rules/, built into the program. */
#pragma once

#include "analyzer/report/page.h"
#include "formats/base/buf.h"

/* Markdown; empty if the rule has no page. */
slice rule_page(const char *rule_id);

/* The page's first paragraph on one line, written over `scratch`. */
const char *rule_summary(buf *scratch, const char *rule_id);

void rule_page_print(const char *rule_id, page *p);
