-- The rules that make a report's keys have changed. `db/schema.rs` derives them again.

DELETE FROM triage_keys;
