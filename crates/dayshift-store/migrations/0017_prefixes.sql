-- A search for a word's first letters now reads only as many matches as it needs.

{prefixes};
