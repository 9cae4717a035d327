-- Thin views over the Parquet files, whose paths arrive as variables.
CREATE MACRO stored(name) AS TABLE FROM read_parquet(getvariable(name), hive_partitioning = false);

CREATE VIEW all_repos AS FROM stored('all_repos');
CREATE VIEW all_folders AS FROM stored('all_folders');
CREATE VIEW crawl_repos AS FROM stored('crawl_repos');
CREATE VIEW crawl_folders AS FROM stored('crawl_folders');
CREATE VIEW filesets AS FROM stored('filesets');
CREATE VIEW token_sets AS FROM stored('tokens');
CREATE TABLE facts AS FROM stored('facts');

CREATE VIEW current_snapshot AS FROM snapshots WHERE snapshot_id = getvariable('snapshot_id');
