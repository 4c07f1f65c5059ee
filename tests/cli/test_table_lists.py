"""Lists of tables and databases, and what each is taken to cover."""

import json

from export_forms import batch, box
from harness import check, read_bytes
from history_case import EXPORTS, JOB_COLUMNS, JOB_ROWS, TABLE_COLUMNS, TABLE_ROWS, HistoryTest

USER_TABLES = [tuple(row) for row in TABLE_ROWS if row[0] == "test"]
COVERAGE = "SELECT db_name, spans_all, is_filtered FROM table_listings"


class TableLists(HistoryTest):
    def test_information_schema_with_any_columns(self):
        for name in ("tables.tsv", "tables.all-columns.txt"):
            reading = self.read(EXPORTS / name)
            self.assertEqual([table for table in reading.tables if table[0] == "test"], USER_TABLES)
            self.assertEqual(reading.rows(COVERAGE), [(None, 1, 0)])

    def test_show_tables_has_no_ids(self):
        self.assertEqual(self.read(EXPORTS / "show-tables.txt").tables, [(db, name, 0) for db, name, _ in USER_TABLES])

    def test_the_api_learns_its_database_from_history_or_from_the_command(self):
        tables = read_bytes(EXPORTS / "schema-test.json.zst").decode()
        self.assertEqual(self.read(tables, EXPORTS / "admin-show.tsv").tables, USER_TABLES)
        self.assertEqual(self.read(f"$ curl http://127.0.0.1:10080/schema/test\n{tables}").tables, USER_TABLES)
        brief = [{"id": table["id"], "name": table["name"]} for table in json.loads(tables)]
        self.assertEqual(self.read(json.dumps(brief)).tables, [(None, *table[1:]) for table in USER_TABLES])

    def test_a_table_that_moved_in_does_not_name_the_database(self):
        rest = JOB_ROWS[-1][8:]
        created = [[201, "new", "a", "create table", "public", 190, 200, 0, *rest]]
        created += [
            [id + 1, "old", name, "create table", "public", 192, id, 0, *rest] for id, name in ((202, "b"), (204, "c"))
        ]
        moved = [206, "new", "b,c", "rename tables", "public", 190, 204, 0, *rest]
        tables = [{"id": id, "name": {"O": name, "L": name}} for id, name in ((200, "a"), (202, "b"), (204, "c"))]
        reading = self.read(batch(JOB_COLUMNS, [*created, moved]), json.dumps(tables))
        self.assertEqual({db for db, _, _ in reading.tables}, {"new"})

    def test_databases_leave_out_those_in_memory(self):
        show = batch(["Database"], [["INFORMATION_SCHEMA"], ["mysql"], ["test"]])
        for source in (EXPORTS / "schemata.txt", EXPORTS / "schema.json", show):
            self.assertEqual(
                self.read(source).column("SELECT name FROM listed_databases ORDER BY 1"), ["mysql", "test"]
            )

    def test_a_statement_tells_what_a_list_covers(self):
        select, rows = "select * from information_schema.tables", box(TABLE_COLUMNS, USER_TABLES)
        for session, expected in (
            (rows, (None, 0, 0)),
            (f"mysql> {select} where table_schema = 'test';\n{rows}", ("test", 0, 0)),
            (f"mysql> {select} where table_schema not in ('mysql', 'sys');\n{rows}", (None, 1, 0)),
            (f"mysql> {select} where table_name like 'a%';\n{rows}", (None, 0, 1)),
            (f"mysql> {select} limit 9;\n{rows}", (None, 0, 1)),
            (box(["Tables_in_test (a%)"], [["a"]]), ("test", 0, 1)),
            ("mysql> use `app`;\nDatabase changed\nmysql> show tables;\nEmpty set (0.00 sec)\n", ("app", 0, 0)),
            ("MySQL [app]> show tables from shop;\nEmpty set (0.00 sec)\n", ("shop", 0, 0)),
        ):
            with self.subTest(session[:100]):
                self.assertEqual(self.read(session).rows(COVERAGE), [expected])

    def test_batch_output_of_several_queries_has_no_marks_between_them(self):
        results = [
            batch(["Tables_in_shop"], [["database"], ["orders"]]),
            batch(JOB_COLUMNS, JOB_ROWS),
            batch(["Database"], [["shop"]]),
            batch(["Tables_in_app", "Table_type"], [["v", "VIEW"]]),
        ]
        reading = self.read("".join(results))
        self.assertEqual(reading.tables, [("app", "v", 0), ("shop", "database", 0), ("shop", "orders", 0)])
        self.assertEqual((len(reading.jobs), reading.problems), (len(JOB_ROWS), []))
        self.assertEqual([item["kind"] for item in reading.run.json["inputs"]], ["table-list", "ddl-history"])

    def test_a_list_of_columns_is_no_list_of_tables(self):
        self.assertEqual(self.read(EXPORTS / "system-columns.tsv", EXPORTS / "admin-show.tsv").tables, [])

    def test_a_comma_in_a_name_is_told_from_those_between_names(self):
        healthy = [row for row in JOB_ROWS if row[0] < 100]
        created = [200, "test", "a,b,c,d", "create tables", "public", 2, 104, 0, *healthy[0][8:]]
        tables = batch(["Tables_in_test"], [["a"], ["B,c"], ["d"]])
        run = self.read(batch(JOB_COLUMNS, [created, *healthy]), tables).run
        self.assertEqual((run.code, run.status("history-missing-create")), (0, "passed"))

    def test_quotes_are_part_of_a_name_unless_a_tool_would_have_added_them(self):
        for row, name in (('d\t"t"', '"t"'), ('"d"\t"t"', "t"), ('d\t"a,b"', "a,b"), ('d\t"a""b"', 'a"b')):
            self.assertEqual(self.read(f"TABLE_SCHEMA\tTABLE_NAME\n{row}\n").tables, [("d", name, 0)])

    def test_history_tells_the_first_unused_id(self):
        backup = EXPORTS.parents[1] / "backups" / "small"
        run = check(backup, EXPORTS / "admin-show.last-10.txt", "--phase", "before")
        self.assertEqual(run.assumption("target-first-id")["value"], 150)
