/* The output of facts-sql. Its loader notes what is missing as a problem of the input. */
#include "analyzer/model/relations/cluster_facts.h"
#include "analyzer/rules/family.h"

static void check_facts(const case_model *c, result *out)
{
    if (fact_query_rows(c).count)
        check_ran(out, "facts-incomplete");
}

const rule_family facts_family = {
    .rules = (const rule[]){{"facts-incomplete", "input", COST_ADVICE, NEEDS_FACTS}, {0}},
    .check = check_facts,
};
