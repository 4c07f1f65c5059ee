#include "tests/support/schema_support.h"

static arena memory;

/* The details of one kind, as "text.name:number ...". */
static const char *details_of(const table_digest *table, table_detail_kind kind)
{
    buf text = {0};
    FOR_EACH(detail, table->details)
        if (detail->kind == kind)
            buf_printf(&text, "%s%.*s.%.*s:%llu", text.len ? " " : "", SLICE_ARG(detail->text), SLICE_ARG(detail->name),
                       (unsigned long long)detail->number);
    return buf_finish(&text, &memory);
}

TEST(each_trait_comes_from_its_key_alone)
{
    static const struct {
        const char *keys;
        uint32_t flags;
    } cases[] = {
        {"'auto_id_cache':2,'auto_random_range_bits':54,'collate':'utf8mb4_general_ci'", 0},
        {"'pk_is_handle':true", TRAIT_PK_IS_HANDLE},
        {"'is_common_handle':true", TRAIT_COMMON_HANDLE},
        {"'auto_id_cache':1,'auto_inc_id_extra':9", TRAIT_AUTO_ID_CACHE_1 | TRAIT_AUTO_INC_ID_EXTRA},
        {"'auto_random_bits':5,'auto_random_range_bits':64", 0},
        {"'auto_random_bits':5,'auto_random_range_bits':54", TRAIT_AUTO_RANDOM_RANGE},
        {"'partition':{'type':4},'index_info':[{'is_global':true}]", TRAIT_KEY_PARTITION | TRAIT_GLOBAL_INDEX},
        {"'ttl_info':{}", TRAIT_TTL},
        {"'ttl_info':{'enable':true}", TRAIT_TTL | TRAIT_TTL_ENABLED},
        {"'fk_info':[{}]", TRAIT_FOREIGN_KEY},
        {"'constraint_info':[{}],'affinity':{}", TRAIT_CHECK_CONSTRAINT | TRAIT_AFFINITY},
        {"'index_info':[{'mv_index':true}]", TRAIT_MULTI_VALUED_INDEX},
        {"'index_info':[{'vector_index':{}},{'inverted_index':{}}]", TRAIT_VECTOR_INDEX | TRAIT_INVERTED_INDEX},
        {"'index_info':[{'full_text_index':{},'condition_expr_string':'1'}]",
         TRAIT_FULL_TEXT_INDEX | TRAIT_PARTIAL_INDEX},
        {"'cols':[{'type':{'Tp':225}},{'type':{'Tp':3,'Flag':512}}]", TRAIT_VECTOR_COLUMN | TRAIT_AUTO_INCREMENT},
        {"'charset':'GBK','cols':[{'type':{'Charset':'gb18030'}}]", TRAIT_TABLE_GBK | TRAIT_COLUMN_GB18030},
        {"'charset':'gb18030','cols':[{'type':{'Charset':'gbk'}}]", TRAIT_TABLE_GB18030 | TRAIT_COLUMN_GBK},
        {"'collate':'utf8mb4_0900_bin'", TRAIT_TABLE_0900_COLLATION},
        {"'cols':[{'type':{'Collate':'utf8mb4_0900_ai_ci'}}]", TRAIT_COLUMN_0900_COLLATION},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(digest_of(arena_printf(&memory, "{%s}", cases[i].keys))->traits.flags, cases[i].flags);
}

TEST(partitions_give_their_ids_and_each_policy_once)
{
    const table_digest *table =
        digest_of("{'id':100,'policy_ref_info':{'name':'a'},'tiflash_replica':{'Count':2,'LocationLabels':['zone']},"
                  "'fk_info':[{'ref_schema':'D','ref_table':'P'},{'ref_table':'q'}],'partition':{'definitions':"
                  "[{'id':1001,'policy_ref_info':{'name':'b'}},{'id':99,'policy_ref_info':{'name':'a'}}]}}");
    assert_int_equal(table->partition_ids.count, 2);
    assert_int_equal(table->partition_ids.items[0], 1001);
    assert_int_equal(table->measure.lowest_id, 99);
    assert_int_equal(table->measure.highest_id, 1001);
    assert_int_equal(table->measure.id_count, 3);
    assert_int_equal(table->measure.id_digits, 9);
    assert_int_equal(table->traits.tiflash_replicas, 2);
    assert_string_equal(details_of(table, DETAIL_POLICY), ".a:0 .b:0");
    assert_string_equal(details_of(table, DETAIL_TIFLASH_LABEL), ".zone:0");
    assert_string_equal(details_of(table, DETAIL_FOREIGN_KEY_PARENT), "D.P:0 .q:0");
}

TEST(the_longest_index_is_counted_in_bytes)
{
    const table_digest *table = digest_of(
        "{'cols':[{'type':{'Tp':15,'Flen':1000,'Charset':'utf8mb4'}},{'type':{'Tp':252,'Charset':'gbk'}},"
        "{'type':{'Tp':8,'Flen':20}},{'type':{'Tp':246,'Flen':12}},{'type':{'Tp':16,'Flen':9}}],'index_info':["
        "{'state':5,'idx_cols':[{'length':-1},{'offset':1,'length':10},{'offset':2,'length':-1},"
        "{'offset':3,'length':-1},{'offset':4,'length':-1}]},{'state':5,'idx_cols':[{'length':5}]}]}");
    assert_int_equal(table->traits.longest_index_bytes, 4000 + 20 + 8 + 6 + 2);
    assert_int_equal(table->traits.column_count, 5);
    assert_int_equal(table->traits.index_count, 2);
}

static const char *auto_id_detail(const char *next_id, int type, int flags)
{
    const char *json = arena_printf(&memory, "{'auto_inc_id':%s,'cols':[{'name':'id','type':{'Tp':%d,'Flag':%d}}]}",
                                    next_id, type, flags | FLAG_AUTO_INCREMENT);
    return details_of(digest_of(json), DETAIL_AUTO_ID_HALF_USED);
}

TEST(an_auto_id_is_noted_past_half_of_its_type)
{
    assert_string_equal(auto_id_detail("63", TYPE_TINYINT, 0), "");
    assert_string_equal(auto_id_detail("64", TYPE_TINYINT, 0), ".id:127");
    assert_string_equal(auto_id_detail("2000000000", TYPE_INT, FLAG_UNSIGNED), "");
    assert_string_equal(auto_id_detail("-5", TYPE_BIGINT, 0), "");
    assert_string_equal(auto_id_detail("-5", TYPE_BIGINT, FLAG_UNSIGNED), ".id:18446744073709551615");
}

TEST(a_view_names_its_sources_and_nothing_else)
{
    static const char *const cases[][2] = {
        {"SELECT `o`.`a`,`c`.`b` FROM `d`.`t` AS `o` LEFT JOIN `e`.`u``x` AS `c` ON `c`.`a`=`o`.`a`", "d.t:0 e.u`x:0"},
        {"SELECT 1 FROM ((`d`.`a`) JOIN `d`.`b`), `d`.`c` ORDER BY `a`.`x`,`b`.`y`", "d.a:0 d.b:0 d.c:0"},
        {"SELECT 1 FROM (SELECT `t`.`a`,`t`.`b` FROM `d`.`t`) AS `s` STRAIGHT_JOIN `d`.`t`", "d.t:0"},
        {"SELECT STRAIGHT_JOIN `t`.`a`,EXTRACT(DAY FROM `t`.`b`) FROM `d`.`t` WHERE `a` IN (1,`t`.`b`)", "d.t:0"},
        {"WITH `w` AS (SELECT 1 FROM `d`.`t`) SELECT 1 FROM `w` UNION SELECT `u`.`a`,`u`.`b` FROM `d`.`u`",
         "d.t:0 d.u:0"},
        {"SELECT _UTF8MB4\\u0027 FROM `x`.`y` \\u0027\\u0027\\u0027 FROM `d`.`t`", "d.t:0"},
        {"SELECT \\u0027a\\\\\\\\\\u0027 FROM `d`.`t`", "d.t:0"},
        {"SELECT 1 FROM `d`.`t` USE INDEX FOR ORDER BY (`i`) JOIN `d`.`u`", "d.t:0 d.u:0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const table_digest *view = digest_of(arena_printf(&memory, "{'view':{'view_select':'%s'}}", cases[i][0]));
        assert_int_equal(view->traits.kind, TABLE_KIND_VIEW);
        assert_string_equal(details_of(view, DETAIL_VIEW_SOURCE), cases[i][1]);
    }
}

RUN_TESTS(cmocka_unit_test(each_trait_comes_from_its_key_alone),
          cmocka_unit_test(partitions_give_their_ids_and_each_policy_once),
          cmocka_unit_test(the_longest_index_is_counted_in_bytes),
          cmocka_unit_test(an_auto_id_is_noted_past_half_of_its_type),
          cmocka_unit_test(a_view_names_its_sources_and_nothing_else))
