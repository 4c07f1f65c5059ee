#include "analyzer/sim/batch/job_size.h"

#define LENGTH(literal) (sizeof(literal) - 1)

enum {
    TSO_DIGITS = 18,
    ROW_KEY_BYTES = 19,   /* t, table id, _r, job id */
    QUEUE_KEY_BYTES = 35, /* m, "DDLJobList" in two padded groups, a type, an index */
    /* Each column begins with a flag and its id, and its value with a flag. */
    NUMBER_COLUMN_BYTES = 2 + 1 + 1,
    ID_COLUMN_BYTES = 2 + 1 + 1,   /* and the digits */
    META_COLUMN_BYTES = 2 + 1 + 4, /* and the JSON; the varint of its length is shorter below 1 MiB */
};

/* Every release's job, without the values that vary. */
static const char common_job[] =
    "{'id':,'type':,'schema_id':,'table_id':,'schema_name':'','state':0,'err':null,'err_count':0,'row_count':0,"
    "'raw_args':,'schema_state':0,'snapshot_ver':0,'real_start_ts':,'start_ts':,'dependency_id':0,'query':'',"
    "'binlog':{'SchemaVersion':,'DBInfo':null,'TableInfo':null,'FinishedTS':0,'MultipleTableInfos':null},"
    "'version':1,'reorg_meta':null,'multi_schema_info':null,'priority':0}";

static const struct {
    behaviour needs;
    bool omitted_if_empty; /* so the owner writes it only if BR did */
    const char *text;
} later_keys[] = {
    {JOB_HAS_SEQ_NUM, false, ",'seq_num':0"},
    {JOB_HAS_TABLE_NAME, false, ",'table_name':''"},
    {JOB_HAS_WARNING, false, ",'warning':null"},
    {JOB_HAS_CHARSET, false, ",'charset':'','collate':''"},
    {JOB_HAS_ADMIN_OPERATOR, false, ",'admin_operator':0"},
    {JOB_HAS_TRACE_INFO, false, ",'trace_info':{'connection_id':0,'session_alias':''}"},
    {JOB_HAS_BDR_ROLE, false, ",'bdr_role':'','cdc_write_source':0,'local_mode':false"},
    {JOB_HAS_SQL_MODE, false, ",'sql_mode':0"},
    {JOB_HAS_SESSION_VARS, true, ",'session_vars':{'tidb_scatter_region':''}"},
    {JOB_HAS_LAST_SCHEMA_VERSION, false, ",'last_schema_version':0,'trace_id':null"},
};

static const char involving_list[] = ",'involving_schema_info':[]";
static const char involving_item[] = "{'database':'','table':''},";

int64_t digits_of_run(int64_t first, int64_t count)
{
    int64_t digits = count;
    for (int64_t power = 1; power <= (first + count - 1) / 10;) {
        power *= 10;
        digits += first + count - MAX_OF(first, power);
    }
    return digits;
}

static release writer_of(job_format format, job_write write)
{
    return write == WRITE_SUBMIT ? format.br : format.owner;
}

/* For what BR puts in the job, and the owner keeps if it knows of it. */
static bool carries(job_format format, job_write write, behaviour what)
{
    return release_has(format.br, what) && release_has(writer_of(format, write), what);
}

/* A list has one comma fewer than items, and each item counts one: hence the - 1 in these two. */
static uint64_t args_bytes(job_format format, job_write write)
{
    if (release_has(format.br, JOB_ARGS_ARE_OBJECT))
        return format.single ? LENGTH("{'table_info':}") : LENGTH("{'tables':[]}") - 1;

    /* While it runs a batch, the owner cuts its arguments down to the first. */
    bool has_fk_check =
        release_has(writer_of(format, write), JOB_ARGS_HAVE_FK_CHECK) && (format.single || write == WRITE_SUBMIT);
    return (format.single ? LENGTH("[]") : LENGTH("[[]]") - 1) + (has_fk_check ? LENGTH(",false") : 0);
}

static uint64_t json_bytes(job_format format, job_write write, const job_header *header, uint64_t table_id_digits)
{
    uint64_t bytes = strlen(common_job) + args_bytes(format, write) + header->db_name_bytes + TSO_DIGITS +
                     table_id_digits + (format.single ? LENGTH("3") : LENGTH("60")) +
                     (uint64_t)(digits_of(header->job_id) + digits_of(header->schema_id));

    for (size_t i = 0; i < COUNT_OF(later_keys); i++)
        if (later_keys[i].omitted_if_empty ? carries(format, write, later_keys[i].needs)
                                           : release_has(writer_of(format, write), later_keys[i].needs))
            bytes += strlen(later_keys[i].text);
    if (!format.single && carries(format, write, JOB_LISTS_TABLES))
        bytes += strlen(involving_list) - 1;
    if (write == WRITE_SUBMIT)
        return bytes + 2 * LENGTH("0");

    /* The owner fills in real_start_ts, the schema version, and the binlog's copy of the tables. */
    return bytes + TSO_DIGITS + (uint64_t)digits_of(header->schema_version) - LENGTH("null") +
           (format.single ? 0 : LENGTH("[]") - 1);
}

uint64_t job_envelope_bytes(job_format format, job_write write, const job_header *header)
{
    uint64_t submitted_id_digits = (uint64_t)digits_of(format.single ? header->table_id : 0);
    bool owner_sets_id = write == WRITE_UPDATE && release_has(format.owner, OWNER_SETS_LAST_TABLE_ID);
    uint64_t json =
        json_bytes(format, write, header, owner_sets_id ? (uint64_t)digits_of(header->table_id) : submitted_id_digits);

    if (!release_has(format.owner, JOB_QUEUE_IS_TABLE))
        return QUEUE_KEY_BYTES + json;
    return ROW_KEY_BYTES + 3 * NUMBER_COLUMN_BYTES + 2 * ID_COLUMN_BYTES + META_COLUMN_BYTES + json +
           (uint64_t)digits_of(header->schema_id) + submitted_id_digits;
}

uint64_t job_query_bytes(job_format format, const table_sizes *sizes)
{
    return LENGTH("/*from(br)*/") + sizes->query + (format.single ? 0 : LENGTH(";"));
}

job_table_cost job_table_cost_of(job_format format, job_write write)
{
    uint64_t commas = write == WRITE_SUBMIT ? 1 : 2;
    uint64_t wrapper = release_has(format.br, JOB_ARGS_ARE_OBJECT) ? LENGTH("{'table_info':}") : 0;

    return (job_table_cost){
        .write = write,
        .single = format.single,
        .lists_table = carries(format, write, JOB_LISTS_TABLES),
        .lists_shared = carries(format, write, JOB_LISTS_SHARED_OBJECTS),
        .names_table = format.single && carries(format, write, JOB_HAS_TABLE_NAME),
        .punctuation = format.single ? 0 : commas + wrapper,
    };
}

static uint64_t involving_bytes(const job_table_cost *cost, uint64_t name_bytes, const table_sizes *sizes)
{
    uint64_t shared = cost->lists_shared ? sizes->shared : 0;
    uint64_t items = strlen(involving_item) + name_bytes + shared;

    /* A job for one table has the list only if there is more to put in it. */
    if (cost->single)
        return shared ? strlen(involving_list) - 1 + items : 0;
    return cost->lists_table ? items : 0;
}

uint64_t job_table_bytes(const job_table_cost *cost, const job_header *header, const table_sizes *sizes,
                         uint64_t name_bytes)
{
    return (cost->write == WRITE_SUBMIT ? sizes->submit_json : 2 * sizes->update_json) + cost->punctuation +
           (cost->names_table ? name_bytes : 0) + involving_bytes(cost, header->db_name_bytes + name_bytes, sizes);
}
