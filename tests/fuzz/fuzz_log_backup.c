#include "analyzer/load/backup/reread.h"
#include "tests/fuzz/backup_files.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const paths[] = {"b/backupmeta",
                                        "b/v1/global_checkpoint/1.ts",
                                        "b/v1/backupmeta/1.meta",
                                        "b/v1/20240101/00/1/schema-meta/1-a.log",
                                        "b/v1/20240101/00/1/1-b.log",
                                        "b/v1/migrations/BASE",
                                        "b/v1/compactions/c/metas/1.cmeta",
                                        "b/v1_stream_trancate_safepoint.txt",
                                        NULL};
    case_model *c = case_new();
    backups_expect_data_reads(c);
    check_backup_files(c, (slice){(const char *)data, size}, paths);
    return 0;
}
