"""`simulate` against what real TiDB and BR did, and its own input and output."""

import json

from harness import RECORDED, TestCase, brlint

ERP = RECORDED / "backups" / "erp.tar.zst"
INCIDENT = RECORDED / "backups" / "incident.tar.zst"
INCIDENT_ORDER = RECORDED / "restores" / "incident-v6.5.2" / "order.txt"


def recorded_restores():
    """Each recording's folder, what was observed, and the arguments that describe the restore."""
    for folder in sorted((RECORDED / "restores").iterdir()):
        expected = json.loads((folder / "expected.json").read_text())
        arguments = [RECORDED / expected["backup"], "--target", expected["release"]]
        arguments += ["--ddl-batch-size", expected["ddl_batch_size"]]
        if "txn_entry_size_limit" in expected:
            arguments += ["--txn-entry-size-limit", expected["txn_entry_size_limit"]]
        yield folder, expected, arguments


def simulate(*arguments, **options):
    run = brlint("simulate", *arguments, "--format", "json", **options)
    assert run.code == 0, run.stderr
    return run.json


def by_tables(batches):
    return {(batch["db"], *batch["tables"]): batch for batch in batches}


def outcomes(simulation):
    return [(batch["depth"], batch["outcome"]) for batch in simulation["batches"]]


class RecordedRestores(TestCase):
    def assert_same_batch(self, batch, recorded):
        self.assertEqual((batch["depth"], batch["outcome"]), (recorded["depth"], recorded["outcome"]))
        for size in ("submit_bytes", "update_bytes"):
            if recorded[size] is None:
                self.assertIsNone(batch[size])
            else:
                self.assertAlmostEqual(batch[size], recorded[size], delta=128 + 4 * len(recorded["tables"]))

    def test_each_order_gives_the_recorded_restore(self):
        restores = list(recorded_restores())
        self.assertGreaterEqual(len(restores), 22)
        for folder, expected, arguments in restores:
            with self.subTest(folder.name):
                got = simulate(*arguments, "--order", folder / "order.txt")
                self.assertEqual(got["restore"], expected["restore"])
                self.assertCountEqual([f"{table['db']}.{table['name']}" for table in got["lost"]], expected["lost"])
                self.assertEqual(len(got["batches"]), len(expected["batches"]))
                batches = by_tables(got["batches"])
                for tables, recorded in by_tables(expected["batches"]).items():
                    self.assert_same_batch(batches[tables], recorded)


class Releases(TestCase):
    def incident(self, *arguments):
        return simulate(INCIDENT, "--order", INCIDENT_ORDER, *arguments)

    def test_the_end_of_the_incident_by_release(self):
        ends = {
            ("succeeds", 0): "v5.4.3 v6.5.3 v6.5.6 v6.5.9 v7.1.0 v7.1.5 v7.5.0 v7.5.2 v8.1.2 v8.5.3 master",
            ("succeeds", 8): "v6.5.2 v6.6.0 v7.0.0",
            ("fails", 0): "v6.0.0 v6.1.7 v6.4.0 v6.5.1",
            ("hangs", 0): "v6.5.7 v6.5.8 v7.1.4 v7.5.1 v7.6.0",
        }
        for end, releases in ends.items():
            for release in releases.split():
                with self.subTest(release):
                    got = self.incident("--target", release)
                    self.assertEqual((got["restore"], len(got["lost"])), end)

    def test_br_splits_and_the_owner_commits(self):
        self.assertEqual(len(self.incident("--br", "v6.5.3", "--target", "v6.5.1")["lost"]), 8)
        self.assertEqual(self.incident("--br", "v6.5.1", "--target", "v6.5.3")["restore"], "fails")

    def test_old_releases_send_a_job_for_each_table(self):
        got = self.incident("--target", "v5.4.3")
        self.assertEqual(outcomes(got), [(0, "synced")] * 9)
        self.assertIsNone(got["safe_batch_size"])

    def test_batch_size_0_is_the_default(self):
        self.assertEqual(self.incident("--ddl-batch-size", 0), self.incident())

    def test_master_sorts_by_id_and_rebuilds_the_query(self):
        got = simulate(INCIDENT, "--target", "master")
        self.assertEqual(got["batches"][0]["tables"], ["a", *(f"a{n}" for n in range(1, 9))])
        pair = next(batch for batch in got["batches"] if len(batch["tables"]) == 2)
        self.assertLess(pair["submit_bytes"], got["batches"][0]["submit_bytes"] / 4)

    def test_a_higher_limit_helps_the_update_only(self):
        got = self.incident("--txn-entry-size-limit", "12MiB")
        self.assertEqual({outcome for _, outcome in outcomes(got)}, {"rejected", "synced"})

    def test_v8_5_divides_a_slice_by_kept_ids(self):
        got = self.incident("--target", "v8.5.3", "--target-first-id", 90)
        roots = [batch["tables"] for batch in got["batches"] if batch["depth"] == 0]
        self.assertEqual(roots, [["a7", "a6", "a8", "a5"], ["a1", "a2", "a", "a3", "a4"]])

    def test_new_ids_change_the_size_by_their_digits(self):
        kept, drawn = (self.incident("--target-first-id", first)["batches"][0] for first in (10, 10**9))
        self.assertAlmostEqual(drawn["submit_bytes"] - kept["submit_bytes"], 9 * 8 + 3 * 8, delta=2)

    def test_an_incremental_restore_finds_its_tables(self):
        self.assertEqual(set(outcomes(simulate(RECORDED / "backups" / "chain-v8.5.3-1"))), {(0, "skipped")})

    def test_the_filter_narrows_the_batches(self):
        self.assertEqual([batch["db"] for batch in simulate(ERP, "--db", "hr")["batches"]], ["hr"])
        self.assertEqual(simulate(ERP, "-f", "nothing.*")["batches"], [])


class OrderFile(TestCase):
    def test_line_ends_and_blank_lines_do_not_matter(self):
        text = "\ufeff" + INCIDENT_ORDER.read_text().replace("\n", " \r\n\r\n")
        self.assertEqual(simulate(INCIDENT, "--order", "-", stdin=text), simulate(INCIDENT, "--order", INCIDENT_ORDER))

    def test_a_slice_makes_one_batch_for_each_database(self):
        names = (RECORDED / "restores" / "features-v6.5.2" / "order.txt").read_text().splitlines()
        names.sort(key=lambda name: name.split(".", 1)[1].lower())
        got = simulate(RECORDED / "backups" / "features-v6.5.2", "--order", self.write("order", "\n".join(names)))
        self.assertCountEqual([len(batch["tables"]) for batch in got["batches"]], [39, 1, 1])

    def test_a_wrong_order_is_refused(self):
        whole = INCIDENT_ORDER.read_text()
        for text, options, cause in [
            (whole + "test.b\n", [], "line 10: 'test.b' is not a db.table of the backup"),
            (whole + "test.a\n", [], "line 10: 'test.a' is listed twice"),
            (whole.replace("test.a5\n", ""), [], "test.a5 is missing"),
            (whole, ["-f", "test.a?"], "line 3: 'test.a' is not among the tables"),
        ]:
            with self.subTest(cause):
                run = brlint("simulate", INCIDENT, "--order", self.write("order", text), *options)
                self.assertEqual((run.code, run.stdout), (2, ""))
                self.assertIn(cause, run.stderr)


class Text(TestCase):
    def test_the_tree_shows_sizes_against_the_limit(self):
        lines = brlint("simulate", INCIDENT, "--order", INCIDENT_ORDER).stdout.splitlines()
        self.assertEqual(lines[0], "The restore succeeds, but DDL history loses 8 tables in the order given.")
        self.assertRegex("\n".join(lines), r"6,252,1\d\d +7,391,2\d\d  #{10}\|## +cancelled  \|  \|- a1, a2\n")
        self.assertEqual(lines[-1], "Safe in every order: --ddl-batch-size 3 or less.")

    def test_a_long_list_is_cut_unless_verbose(self):
        for options, rows in [([], 1), (["--verbose"], 300)]:
            self.assertEqual(brlint("simulate", ERP, "--ddl-batch-size", 1, *options).stdout.count(" synced "), rows)

    def test_a_damaged_backup_is_not_simulated(self):
        cut = self.write("backupmeta", (RECORDED / "backups" / "small" / "backupmeta").read_bytes()[:100_000])
        run = brlint("simulate", cut)
        self.assertEqual((run.code, run.stdout), (2, ""))
        self.assertIn("needs a backup whose metadata is whole", run.stderr)
