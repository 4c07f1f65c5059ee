-- The tables of a case file that hold the result, and its views. The other tables come from the relations.

CREATE TABLE summary ( -- One row
  format_version INTEGER, brlint_version TEXT, verdict TEXT
);
CREATE TABLE relations ( -- The tables that are read back, how many of their rows came from inputs, and a digest of those
  name TEXT, loaded_rows INTEGER, digest INTEGER
);
CREATE TABLE findings ( -- A finding, in the report's order
  row INTEGER PRIMARY KEY, rule TEXT, severity TEXT, certainty TEXT, message TEXT, remedy TEXT, data TEXT, waived_by TEXT
);
CREATE TABLE finding_tables ( -- A table that a finding names
  finding INTEGER REFERENCES findings, db TEXT, name TEXT, table_id INTEGER
);
CREATE TABLE finding_jobs ( -- A DDL job that a finding names
  finding INTEGER REFERENCES findings, job_id INTEGER
);
CREATE TABLE evidence ( -- A line of an input that a finding rests on
  finding INTEGER REFERENCES findings, path TEXT, line INTEGER, text TEXT
);
CREATE TABLE checks ( -- A rule, and whether it passed, failed or was skipped
  rule TEXT, status TEXT, reason TEXT
);
CREATE TABLE assumptions ( -- A setting that the verdict rests on
  name TEXT, value TEXT, source TEXT
);

CREATE VIEW affected_tables AS
  SELECT t.db, t.name, t.table_id, f.rule, f.severity, f.certainty
  FROM finding_tables t JOIN findings f ON f.row = t.finding;

CREATE VIEW finding_evidence AS
  SELECT f.rule, f.severity, e.path, e.line, e.text
  FROM evidence e JOIN findings f ON f.row = e.finding;

CREATE VIEW timeline AS
  SELECT strftime('%Y-%m-%d %H:%M:%f', nullif(e.time, 0) / 1e6, 'unixepoch') AS utc, e.component, e.level, e.kind, e.text,
         nullif(e.job_id, 0) AS job_id, i.path, nullif(e.line, 0) AS line
  FROM events e LEFT JOIN inputs i ON i.row = e.input
  ORDER BY e.time = 0, e.time, e.row;

CREATE VIEW cancelled_jobs AS
  SELECT j.id AS job_id, j.type, max(j.db_name) AS db, max(j.table_name) AS name, max(j.table_id) AS table_id, max(d.error) AS error
  FROM jobs j JOIN inputs i ON i.row = j.input LEFT JOIN job_details d ON d.row = j.detail
  WHERE j.state = 'cancelled' AND NOT i.is_downstream
  GROUP BY j.id ORDER BY j.id;

CREATE VIEW table_sizes AS
  SELECT i.path AS backup, d.name AS db, t.name, t.id AS table_id, t.base_json_bytes AS definition_bytes, t.file_count, t.size AS data_bytes
  FROM backup_tables t JOIN backup_databases d ON d.row = t."database" JOIN backups b ON b.row = d.backup JOIN inputs i ON i.row = b.input;
