-- The word index now holds reports and the titles of groups. `work`'s `upkeep.rs` adds them.

SELECT 1;
