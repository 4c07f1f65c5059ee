#include "tests/fuzz/backup_files.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const paths[] = {"b/backupmeta",
                                        "b/backupmeta.schema.000000001",
                                        "b/backupmeta.datafile.000000002",
                                        "b/backupmeta.ddl.000000003",
                                        "b/1_2_write.sst",
                                        NULL};
    check_backup_files(case_new(), (slice){(const char *)data, size}, paths);
    return 0;
}
