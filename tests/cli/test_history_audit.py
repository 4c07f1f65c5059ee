"""The audit of DDL history, on every recording."""

import json

from harness import RECORDED, TestCase, brlint, check, shared_data, table_names

FORMS = ("jobs.txt", "history.json.zst")
EXPORTS = RECORDED / "exports" / "incident-v6.5.2"


def recordings(kind):
    for folder in sorted((RECORDED / kind).iterdir()):
        if (folder / "jobs.txt").exists():
            yield folder, json.loads((folder / "expected.json").read_text())


def missing(run):
    return {name for finding in run.findings("history-missing-create") for name in table_names(finding)}


def cancelled(run):
    return sorted(job for finding in run.findings("history-cancelled-create") for job in finding["jobs"])


class Restores(TestCase):
    def test_history_with_the_table_list_gives_exactly_what_was_lost(self):
        for folder, expected in recordings("restores"):
            for form in FORMS:
                for options in ((), ("--target", expected["release"])):
                    with self.subTest(folder=folder.name, form=form, options=options):
                        run = check(folder / form, folder / "tables.tsv", *options)
                        self.assertEqual(missing(run), set(expected["lost"]))
                        self.assertEqual(cancelled(run), expected["cancelled_jobs"])
                        self.assertEqual(run.code, 1 if expected["lost"] else 0)
                        severities = {finding["severity"] for finding in run.findings()}
                        self.assertLessEqual(severities, {"error"} if expected["lost"] else {"note"})
                        self.assertEqual(run.findings("drainer-replay-fails"), [])

    def test_a_history_alone_is_clean_only_where_it_shows_no_loss(self):
        for folder, expected in recordings("restores"):
            for form in FORMS:
                with self.subTest(folder=folder.name, form=form):
                    run = check(folder / form)
                    shows_loss = expected["lost"] and (form, expected["ddl_batch_size"]) != ("jobs.txt", 1)
                    self.assertEqual(run.code, 1 if shows_loss else 0)
                    self.assertLessEqual(missing(run), set(expected["lost"]))
                    if shows_loss:
                        certainty = run.finding("history-cancelled-create")["certainty"]
                        self.assertEqual(certainty, "observed" if form == "jobs.txt" else "possible")
                    else:
                        self.assertEqual(run.status("history-missing-create"), "skipped")

    def test_the_owners_release_clears_a_cancelled_job(self):
        history = RECORDED / "restores" / "incident-v6.5.2" / "history.json.zst"
        self.assertEqual(check(history, "--target", "v6.5.2").code, 1)
        self.assertEqual(check(history, "--target", "v6.5.3").finding("history-cancelled-create")["severity"], "note")

    def test_the_table_list_outranks_the_release_of_an_upgraded_cluster(self):
        folder = RECORDED / "restores" / "incident-v6.5.2"
        run = check(folder / "history.json.zst", folder / "tables.tsv", "--target", "v7.5.1")
        self.assertEqual((run.code, len(missing(run))), (1, 8))

    def test_the_last_ten_jobs_of_a_healthy_history_are_inconclusive(self):
        for folder in (folder for folder, expected in recordings("restores") if not expected["lost"]):
            with self.subTest(folder.name):
                lines = (folder / "jobs.txt").read_text().splitlines(keepends=True)
                window = self.write("window.txt", "".join(lines[:13] + lines[:1]))
                for run in (check(window), check(window, folder / "tables.tsv")):
                    self.assertEqual((run.code, run.rules("error", "warning")), (3, {"history-incomplete"}))
                    self.assertEqual(run.status("drainer-replay-fails"), "skipped")

    def test_one_page_of_a_history_is_inconclusive_and_raises_no_alarm(self):
        for page in RECORDED.glob("exports/*/ddl-history.page-2.*"):
            for tables in ([], [page.with_name("tables.tsv")], [page.with_name("show-tables.txt")]):
                run = check(page, *tables)
                self.assertEqual((run.code, run.rules()), (3, {"history-incomplete"}), (page, tables))


class Phases(TestCase):
    def test_after_a_restore_the_backup_says_which_tables_exist(self):
        for folder, expected in recordings("restores"):
            for form in FORMS if expected["restore"] == "succeeds" or expected["lost"] else ():
                with self.subTest(folder=folder.name, form=form):
                    told = ("--phase", "after") if expected["ddl_batch_size"] == 1 else ()
                    run = check(RECORDED / expected["backup"], folder / form, *told)
                    self.assertEqual(run.assumption("phase")["value"], "after")
                    self.assertEqual(missing(run), set(expected["lost"]))
                    self.assertEqual(run.code, 1 if expected["lost"] else 0)

    def test_before_a_restore_the_backups_tables_do_not_exist(self):
        backup = RECORDED / "backups" / "incident.tar.zst"
        lossy = RECORDED / "restores" / "incident-v6.5.2" / "history.json.zst"
        fresh = RECORDED / "restores" / "incident-v6.5.1" / "history.json.zst"
        for arguments in (
            (fresh,),
            (lossy, "--phase", "before"),
            (lossy, "--restore", "br restore full -s local:///b"),
        ):
            with self.subTest(arguments):
                run = check(backup, *arguments)
                self.assertEqual(run.assumption("phase")["value"], "before")
                self.assertEqual(missing(run), set())
                self.assertIn("batch-loses-history", run.rules())
        told = check(backup, fresh, "--phase", "after").finding("history-missing-create")
        self.assertEqual((len(told["tables"]), told["certainty"]), (9, "possible"))

    def test_a_table_that_a_failed_restore_rolled_back_is_not_missing(self):
        folder = RECORDED / "restores" / "one-huge-table-v8.5.3"
        for form in FORMS:
            self.assertEqual(missing(check(RECORDED / "backups" / "one-huge-table.tar.zst", folder / form)), set())

    def test_restored_tables_that_were_dropped_since_are_not_missing(self):
        for name, count in (("lost-then-drop", 13), ("lost-then-drop-database", 0)):
            for form in FORMS:
                run = check(RECORDED / "backups" / "small", RECORDED / "replay" / name / form, "--phase", "after")
                self.assertEqual(len(missing(run)), count, (name, form))


class Replay(TestCase):
    def test_the_replay_stops_where_the_drainer_did(self):
        for folder, expected in recordings("replay"):
            drainer = expected["drainer"]
            for inputs in ([folder / form, *tables] for form in FORMS for tables in ([], [folder / "tables.tsv"])):
                with self.subTest(folder=folder.name, inputs=[path.name for path in inputs]):
                    run = check(*inputs, "--drainer", "v6.5.2")
                    if drainer["verdict"] == "stops":
                        stop = run.finding("drainer-replay-fails")
                        self.assertEqual((stop["jobs"], stop["severity"]), ([drainer["job"]], "error"))
                        self.assertEqual(stop["data"]["error"].split("{...}")[1], drainer["error"].split("{...}")[1])
                        continue
                    self.assertEqual(run.status("drainer-replay-fails"), "passed")
                    self.assertEqual(run.code, 1 if drainer["unknown_tables"] else 0)
                    if len(inputs) > 1:
                        self.assertEqual(missing(run), set(drainer["unknown_tables"]))

    def test_how_sure_a_stop_is_depends_on_what_is_known_of_the_drainer(self):
        for name, options, expected in (
            ("flashback-database", (), ("warning", "possible")),
            ("flashback-database", ("--target", "v6.5.2"), ("warning", "certain")),
            ("flashback-database", ("--drainer", "v8.1.2"), ("error", "certain")),
            ("lost-then-drop", (), ("error", "certain")),
        ):
            stop = check(RECORDED / "replay" / name / "history.json.zst", *options).finding("drainer-replay-fails")
            self.assertEqual((stop["severity"], stop["certainty"]), expected, (name, options))

    def test_with_no_drainer_lost_history_is_a_warning(self):
        folder = RECORDED / "replay" / "lost-then-drop"
        run = check(folder / "jobs.txt", folder / "tables.tsv", "--drainer", "none")
        self.assertEqual((run.code, run.status("drainer-replay-fails")), (0, "skipped"))
        self.assertEqual(run.rules("warning"), {"history-missing-create", "history-cancelled-create"})

    def test_every_form_of_export_leads_from_the_stop_to_the_cancelled_job(self):
        forms = [[path] for path in EXPORTS.iterdir() if path.name.startswith(("admin-show", "ddl-", "history-"))]
        forms = [form for form in forms if "page" not in form[0].name] + [sorted(EXPORTS.glob("*page*"))]
        for form in forms:
            with self.subTest(form[0].name):
                run = check(*form, EXPORTS / "tables.tsv")
                stop = run.finding("drainer-replay-fails")
                self.assertEqual((stop["jobs"], stop["data"]["lost_by_job"]), ([149], 121))
                self.assertEqual(stop["tables"], [{"db": "test", "name": "a", "id": 80}])
                is_window = "last-10" in form[0].name
                self.assertEqual(
                    (len(missing(run)), "history-incomplete" in run.rules()), (8 * (not is_window), is_window)
                )

    def test_the_timeline_tells_the_cancelled_jobs_and_the_stop(self):
        story = brlint("timeline", EXPORTS / "ddl-history.json.zst", EXPORTS / "tables.tsv", "--format", "json").stdout
        self.assertRegex(story, r"(?s)job 121 .* is cancelled, but its tables exist.*job 149 .*a drainer stops here")


class PublicIncident(TestCase):
    def test_the_session_as_pasted(self):
        run = check(shared_data("reports/restore/01-lost-history-admin-show.txt"))
        self.assertEqual(run.code, 1)
        self.assertEqual(run.finding("history-cancelled-create")["jobs"], [115, 117, 121, 123, 133, 144])
        self.assertEqual(missing(run), {f"test.a{n}" for n in ("", 1, 2, 3, 5, 6, 7, 8)})
