#include "analyzer/sim/rebuild/split_fit.h"
#include "formats/base/random.h"
#include "tests/support/support.h"

enum { MOST_TABLES = 40 };

/* A batch played through at random, with what each job truly held. */
typedef struct {
    random_source random;
    bool owner_commits, shows_last_table;
    fit_job jobs[2 * MOST_TABLES];
    table_span truth[2 * MOST_TABLES];
    uint32_t job_count;
} played_batch;

static void add_job(played_batch *b, table_span node, fit_outcome outcome)
{
    bool has_last = b->shows_last_table && outcome != FIT_EXISTS;
    b->truth[b->job_count] = node;
    b->jobs[b->job_count++] = (fit_job){outcome, outcome == FIT_TOO_LARGE ? node.count : 0, NO_ROW,
                                        has_last ? node.start + node.count - 1 : NO_ROW};
}

static void play(played_batch *b, table_span node)
{
    enum { SYNCS, IS_CANCELLED, IS_REFUSED };
    uint32_t fate = node.count == 1 ? SYNCS : random_below(&b->random, 3);
    if (fate != IS_REFUSED)
        add_job(b, node, fate == SYNCS ? FIT_SYNCED : FIT_TOO_LARGE);
    if (fate == IS_CANCELLED && b->owner_commits) {
        if (random_below(&b->random, 2))
            add_job(b, span_left(node), FIT_EXISTS);
    } else if (fate != SYNCS) {
        play(b, span_left(node));
        play(b, span_right(node));
    }
}

static bool allows_all(const void *context, uint32_t job, table_span node, bool is_refused)
{
    (void)context;
    (void)job;
    (void)node;
    (void)is_refused;
    return true;
}

static split_fit fit_of(fit_job *jobs, uint32_t job_count, uint32_t table_count, bool owner_commits)
{
    return (split_fit){table_count, jobs, job_count, owner_commits, .is_whole = true, .allows = allows_all};
}

TEST(a_job_is_never_given_a_table_that_it_did_not_hold)
{
    for (uint64_t seed = 0; seed < 2000; seed++) {
        played_batch b = {{seed}, .owner_commits = seed & 1, .shows_last_table = seed & 2};
        uint32_t table_count = 1 + random_below(&b.random, MOST_TABLES);
        play(&b, (table_span){0, table_count});
        split_fit fit = fit_of(b.jobs, b.job_count, table_count, b.owner_commits);
        assert_true(split_fit_solve(&fit));
        for (uint32_t i = 0; i < b.job_count; i++) {
            table_span always = b.jobs[i].always;
            if (b.shows_last_table)
                assert_memory_equal(&always, &b.truth[i], sizeof always);
            if (always.count)
                assert_true(always.start >= b.truth[i].start &&
                            always.start + always.count <= b.truth[i].start + b.truth[i].count);
        }
    }
}

TEST(a_job_that_fits_two_nodes_is_given_no_table)
{
    fit_job jobs[] = {
        {FIT_SYNCED, 0, NO_ROW, NO_ROW}, {FIT_TOO_LARGE, 2, NO_ROW, NO_ROW}, {FIT_SYNCED, 0, NO_ROW, NO_ROW}};
    split_fit fit = fit_of(jobs, 3, 8, true);
    assert_true(split_fit_solve(&fit));
    assert_int_equal(jobs[1].always.count, 0);
}

TEST(halves_that_succeed_rule_out_an_owner_that_commits)
{
    fit_job jobs[] = {
        {FIT_TOO_LARGE, 4, NO_ROW, NO_ROW}, {FIT_SYNCED, 0, NO_ROW, NO_ROW}, {FIT_SYNCED, 0, NO_ROW, NO_ROW}};
    split_fit fit = fit_of(jobs, 3, 4, true);
    assert_false(split_fit_solve(&fit));
    fit.owner_commits = false;
    assert_true(split_fit_solve(&fit));
}

RUN_TESTS(cmocka_unit_test(a_job_is_never_given_a_table_that_it_did_not_hold),
          cmocka_unit_test(a_job_that_fits_two_nodes_is_given_no_table),
          cmocka_unit_test(halves_that_succeed_rule_out_an_owner_that_commits))
