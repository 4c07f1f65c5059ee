#include "analyzer/rules/citation.h"

void cite_job(const case_model *c, finding *f, const job_row *job)
{
    if (job && f->evidence.count < MOST_EVIDENCE)
        finding_evidence(f, job->at, "%s", job_evidence_text(c, job, f->memory));
}

void cite_record(finding *f, const log_record_row *record)
{
    if (record)
        finding_evidence(f, record->at, "%s", record->text);
}
