"""The audit of DDL history, on synthetic histories: renames, windows, drainer releases and a seeded random walk."""

import random

from harness import TestCase, check, table_names
from history_builder import Cluster, tso

A, B, C = (("test", name) for name in "abc")


def missing(run):
    found = [finding for finding in run.findings("history-missing-create") if finding["certainty"] != "certain"]
    return {name for finding in found for name in table_names(finding)}


def stop_of(run):
    return next((finding["jobs"][0] for finding in run.findings("drainer-replay-fails")), None)


class Audit(TestCase):
    def audit(self, history, tables, *options):
        return check(self.write("history", history), *([self.write("tables", tables)] if tables else []), *options)

    def assert_in_every_form(self, cluster, stop, *options):
        for form, history in cluster.forms().items():
            for ids in (True, False):
                with self.subTest(form=form, ids=ids):
                    run = self.audit(history, cluster.table_list(ids), *options)
                    self.assertEqual((missing(run), stop_of(run)), (cluster.missing(), stop))
                    self.assertNotIn("history-incomplete", run.rules())


class Lineage(Audit):
    def test_a_restored_table_is_followed_through_rename_truncate_drop_and_recover(self):
        cluster = Cluster()
        cluster.batch("test", ["a", "Mixed", "x,y", "z"], "rolled back")
        cluster.batch("test", ["p", "q,r", "s"])
        cluster.rename((("test", "p"), B))
        cluster.truncate(B)
        table_id = cluster.tables[B]
        cluster.drop(B)
        cluster.recover(C, table_id)
        self.assert_in_every_form(cluster, None)

    def test_a_lost_table_stays_lost_under_a_new_name_and_id(self):
        cluster = Cluster()
        cluster.batch("test", ["ok1", "ok2"])
        cluster.batch("test", ["a", "z"], "lost")
        stop = cluster.rename((A, B))
        cluster.truncate(B)
        cluster.create(A)
        self.assertEqual(cluster.missing(), {"test.b", "test.z"})
        self.assert_in_every_form(cluster, stop)

    def test_an_earlier_table_of_the_same_name_does_not_hide_a_loss(self):
        cluster = Cluster()
        cluster.create(A)
        cluster.create(B)
        cluster.drop(A)
        cluster.rename((B, C))
        cluster.batch("test", ["a", "b", "z"], "lost")
        self.assert_in_every_form(cluster, None)

    def test_a_lost_table_is_not_taken_for_an_older_one_whose_id_rows_do_not_show(self):
        cluster = Cluster()
        cluster.batch("test", [" lead", "a", "z"])
        cluster.rename((A, B))
        cluster.batch("test", ["y", "a"], "lost")
        self.assert_in_every_form(cluster, None)

    def test_a_list_that_is_older_than_a_drop_raises_no_alarm(self):
        cluster = Cluster()
        cluster.create(A)
        cluster.create(B)
        tables = cluster.table_list(ids=False)
        cluster.drop(A)
        cluster.rename((B, C))
        self.assertEqual(self.audit(cluster.as_rows(), tables).findings(), [])

    def test_a_database_with_no_create_job_is_reported(self):
        cluster = Cluster()
        cluster.databases["ghost"] = cluster.draw()
        stop = cluster.create(("ghost", "t"))
        run = self.audit(cluster.as_json(), cluster.table_list())
        self.assertEqual(run.finding("history-missing-create")["tables"], [{"db": "ghost", "name": None, "id": 201}])
        self.assertEqual(stop_of(run), stop)
        self.assertIn("schema 201 not found", run.finding("drainer-replay-fails")["data"]["error"])

    def test_a_table_newer_than_every_job_is_only_possibly_missing(self):
        cluster = Cluster()
        history = cluster.as_json()
        cluster.create(A)
        finding = self.audit(history, cluster.table_list()).finding("history-missing-create")
        self.assertEqual((finding["severity"], finding["certainty"]), ("error", "possible"))

    def test_an_exchanged_table_is_one_that_the_drainer_does_not_know(self):
        cluster = Cluster()
        cluster.create(A)
        cluster.create(B)
        cluster.exchange(A, B)
        finding = self.audit(cluster.as_json(), cluster.table_list()).finding("history-missing-create")
        self.assertEqual((table_names(finding), finding["severity"]), ({"test.b"}, "warning"))

    def test_a_rename_of_several_tables_leaves_them_in_their_old_database(self):
        cluster = Cluster()
        cluster.create_database("old")
        for name in "ab":
            cluster.create(("old", name))
        cluster.rename((("old", "a"), A), (("old", "b"), B))
        cluster.drop_database("old")
        self.assert_in_every_form(cluster, cluster.alter(A))

    def test_a_table_is_lost_at_its_exchange_however_it_is_renamed_since(self):
        cluster = Cluster()
        for table in (A, B, C):
            cluster.create(table)
        exchange = cluster.exchange(A, B)
        stop = cluster.rename((C, ("test", "x,y")), (B, C))
        for history in (cluster.as_json(), cluster.as_rows(query=True)):
            finding = self.audit(history, None).finding("drainer-replay-fails")
            self.assertEqual(finding["jobs"], [stop])
            self.assertIn(f"at job {exchange} (exchange partition)", finding["message"])

    def test_a_job_that_a_damaged_export_has_lost_raises_no_alarm(self):
        cluster = Cluster()
        cluster.create_database("old")
        cluster.create(("old", "a"))
        rename = cluster.rename((("old", "a"), A))
        cluster.drop_database("old")
        cluster.alter(A)
        run = self.audit(cluster.as_rows().replace(f"\n{rename}\t", "\n?\t"), cluster.table_list())
        self.assertEqual((run.code, run.rules()), (3, {"history-incomplete"}))

    def test_jobs_are_applied_in_order_of_schema_version(self):
        cluster = Cluster()
        cluster.batch("test", ["a", "b"], "lost")
        cluster.alter(A)
        first = cluster.alter(B)
        cluster.jobs[-2]["version"] = cluster.version + 1
        self.assertEqual(stop_of(self.audit(cluster.as_json(), None)), first)


class Windows(Audit):
    def test_only_tables_restored_inside_the_window_are_judged(self):
        cluster = Cluster()
        cluster.create(("test", "old"))
        cluster.alter(("test", "old"))
        cluster.batch("test", ["a", "b"], "lost")
        window = cluster.jobs[-2:]
        self.assertEqual(missing(self.audit(cluster.as_rows(window), cluster.table_list())), {"test.a", "test.b"})
        self.assertEqual(missing(self.audit(cluster.as_json(window), cluster.table_list(False))), {"test.a", "test.b"})
        late = self.audit(cluster.as_rows(window[1:]), cluster.table_list())
        self.assertEqual((missing(late), late.status("history-missing-create"), late.code), (set(), "skipped", 1))

    def test_a_missing_page_is_noticed(self):
        cluster = Cluster()
        for number in range(9):
            cluster.create(("test", f"t{number}"))
        pages = [self.write(f"page-{at}", cluster.as_json(cluster.jobs[at : at + 4])) for at in (0, 4, 8)]
        tables = self.write("tables", cluster.table_list())
        self.assertEqual(check(*pages, tables).findings(), [])
        run = check(pages[0], pages[2], tables)
        self.assertEqual((run.code, run.rules()), (3, {"history-incomplete"}))


class Drainers(Audit):
    def test_each_release_passes_over_its_own_set_of_jobs(self):
        reserved = 281474976710650
        for job, stops, passes in (
            (lambda cluster: cluster.job("create resource group", "group"), "v6.6.0", "v7.0.0"),
            (lambda cluster: cluster.job("add column", "mysql", reserved, info=(reserved, "t")), "v7.1.2", "v7.5.0"),
            (lambda cluster: cluster.alter(A, query=""), "v7.1.0", "v7.1.1"),
            (lambda cluster: cluster.alter(A, query=""), "v6.5.2", "v6.5.3"),
        ):
            cluster = Cluster()
            cluster.create(A)
            stop = job(cluster)
            run = self.audit(cluster.as_json(), None, "--drainer", stops)
            self.assertEqual(stop_of(run), stop)
            self.assertIn("Upgrade the drainer to", run.finding("drainer-replay-fails")["remedy"])
            self.assertIsNone(stop_of(self.audit(cluster.as_json(), None, "--drainer", passes)))

    def test_jobs_that_no_release_can_apply(self):
        for job in (lambda c: c.job("flashback cluster"), lambda c: c.truncate(A, "alter table partition by")):
            cluster = Cluster()
            cluster.create(A)
            self.assert_in_every_form(cluster, job(cluster), "--drainer", "v8.1.2")

    def test_jobs_that_the_drainer_passes_over_may_touch_a_lost_table(self):
        cluster = Cluster()
        cluster.batch("test", ["a", "b"], "lost")
        cluster.alter(A, "lock table")
        cluster.alter(A, "update tiflash replica status", query="")
        cluster.alter(A, "add index", state="rollback done")
        self.assert_in_every_form(cluster, None)

    def test_a_schema_snapshot_covers_only_what_was_lost_before_it(self):
        cluster = Cluster()
        before = tso(cluster.now)
        cluster.batch("test", ["a", "b"], "lost")
        after = tso(cluster.now + 500)
        cluster.alter(A)
        for release, key, start, severity in (
            ("v6.5.3", "load-schema-snapshot", -1, "note"),
            ("v6.5.3", "load-schema-snapshot", after, "note"),
            ("v6.5.3", "load-schema-snapshot", before, "error"),
            ("v6.5.2", "load-schema-snapshot", -1, "error"),
            ("v7.1.1", "load-schema-snapshot", -1, "error"),
            ("v7.1.1", "load-table-infos", -1, "note"),
        ):
            with self.subTest(release=release, key=key, start=start):
                config = self.write("drainer.toml", f"initial-commit-ts = {start}\n[syncer]\n{key} = true\n")
                run = self.audit(cluster.as_json(), cluster.table_list(), config, "--drainer", release)
                self.assertEqual(run.finding("history-missing-create")["severity"], severity)
                self.assertEqual((run.code, stop_of(run) is None), (int(severity == "error"), severity == "note"))


def first_stop(jobs):
    """The drainer's needs, by ids alone."""
    homes = {}
    for job in (job for job in jobs if job["state"] == "synced"):
        kind, table_id = job["kind"], job["table_id"]
        if kind == "drop schema":
            homes = {table: home for table, home in homes.items() if home != job["schema_id"]}
        elif kind in ("create table", "create tables", "recover table"):
            homes.update({table: job["schema_id"] for table, _ in job["carried"] or [job["info"]]})
        elif kind in ("drop table", "truncate table", "rename table"):
            if homes.pop(table_id, None) is None:
                return job["id"]
            if kind != "drop table":
                homes[job["info"][0]] = job["schema_id"]
        elif kind != "create schema" and job["info"][0] not in homes:
            return job["id"]
    return None


def random_cluster(rng):
    cluster = Cluster()
    fates = rng.choice((["synced"], ["synced", "rolled back"], ["synced", "synced", "lost"]))
    for _ in range(rng.randint(3, 12)):
        if "app" not in cluster.databases:
            cluster.create_database("app")
        db = rng.choice(("test", "app"))
        free = [(db, name) for name in rng.sample("abcdefghijklmnopqrstuvwxyz", 26) if (db, name) not in cluster.tables]
        tables = [table for table in cluster.tables if table[0] != "mysql"]
        step = rng.randrange(11) if len(tables) > 1 else 0
        one, other = rng.sample(tables, 2) if step else (None, None)
        if step <= 2:
            cluster.batch(db, [name for _, name in free[:3]], rng.choice(fates))
        elif step == 3:
            cluster.create(free[0])
        elif step <= 6:
            (cluster.alter, cluster.truncate, cluster.drop)[step - 4](one)
        elif step <= 8:
            cluster.rename((one, free[0]), *([(other, one)] if step == 8 else []))
        elif step == 9:
            cluster.exchange(one, other)
        else:
            cluster.drop_database("app")
    return cluster


class RandomHistories(Audit):
    def test_each_form_is_right_or_says_that_it_cannot_tell(self):
        for seed in range(80):
            cluster = random_cluster(random.Random(seed))
            for form, history in cluster.forms().items():
                with self.subTest(seed=seed, form=form):
                    run = self.audit(history, cluster.table_list(ids=seed % 2), "--drainer", "v6.5.2")
                    if form == "admin" and "history-incomplete" in run.rules():
                        self.assertLessEqual(missing(run), cluster.missing())
                        continue
                    self.assertEqual((missing(run), stop_of(run)), (cluster.missing(), first_stop(cluster.jobs)))
                    self.assertNotIn("history-incomplete", run.rules())
