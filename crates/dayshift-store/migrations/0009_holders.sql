-- An address or a login can pass to someone else, so the first person to use a member's row keeps
-- it. This is their id, or null while nobody has.
ALTER TABLE members ADD COLUMN holder TEXT;
CREATE INDEX members_by_holder ON members (holder);
CREATE INDEX api_tokens_by_maker ON api_tokens (maker_id);

-- Someone who was seen with an address after it was invited has used it already.
UPDATE members SET holder = (
    SELECT id FROM people
    WHERE issued >= members.changed_at
      AND REPLACE(person, '"email":"' || members.member || '"', '') <> person
    ORDER BY issued LIMIT 1
);
