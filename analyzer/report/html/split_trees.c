#include "analyzer/report/html/sections.h"

void html_split_trees(const case_model *c, FILE *file)
{
    (void)c, (void)file;
}
