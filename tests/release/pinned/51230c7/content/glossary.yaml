version: 1
terms:
  own-term: { term: Own term, definition: A term that an instructor added., lesson: every-directive }
