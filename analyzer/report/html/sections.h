/* The drawn parts of the HTML report. Each writes nothing if the case has nothing for it. */
#pragma once

#include "analyzer/model/case.h"

#include <stdio.h>

void html_timeline(const case_model *c, FILE *file);
void html_split_trees(const case_model *c, FILE *file);
