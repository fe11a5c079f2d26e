/** Each entry takes the schema one version on. Released entries are never edited. `action` holds a step's id. */
export const MIGRATIONS = [
  `CREATE TABLE learners (id TEXT PRIMARY KEY, machine TEXT) STRICT;
   CREATE TABLE guesses (
     learner TEXT NOT NULL, lesson TEXT NOT NULL, action TEXT NOT NULL, value REAL NOT NULL,
     at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP, PRIMARY KEY (learner, lesson, action)) STRICT;
   CREATE TABLE attempts (
     learner TEXT NOT NULL, lesson TEXT NOT NULL, action TEXT NOT NULL, attempt TEXT NOT NULL,
     at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP) STRICT;
   CREATE INDEX attempts_by_lesson ON attempts (learner, lesson);
   CREATE TABLE hints (
     learner TEXT NOT NULL, lesson TEXT NOT NULL, action TEXT NOT NULL, taken INTEGER NOT NULL,
     PRIMARY KEY (learner, lesson, action)) STRICT;
   CREATE TABLE runs (
     id TEXT PRIMARY KEY, learner TEXT NOT NULL, lesson TEXT, action TEXT, status TEXT NOT NULL,
     at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP, result TEXT NOT NULL) STRICT;
   CREATE INDEX runs_by_lesson ON runs (learner, lesson, action, status);
   CREATE TABLE machines (learner TEXT NOT NULL, id TEXT NOT NULL, text TEXT NOT NULL, PRIMARY KEY (learner, id)) STRICT;`,
  `CREATE TABLE drafts (
     learner TEXT NOT NULL, lesson TEXT NOT NULL, action TEXT NOT NULL, text TEXT NOT NULL,
     PRIMARY KEY (learner, lesson, action)) STRICT;
   CREATE TABLE students (
     id TEXT PRIMARY KEY, nickname TEXT NOT NULL, code TEXT NOT NULL UNIQUE, lesson TEXT, removed INTEGER NOT NULL DEFAULT 0) STRICT;
   CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
   CREATE INDEX attempts_of_class ON attempts (lesson);`,
  // `asked` is left null here, since filling it in takes the lessons: see learning/recover-work.ts.
  `ALTER TABLE guesses ADD COLUMN asked TEXT;
   ALTER TABLE attempts ADD COLUMN asked TEXT;
   ALTER TABLE runs ADD COLUMN for_class INTEGER NOT NULL DEFAULT 0;
   ALTER TABLE runs ADD COLUMN digest TEXT;
   UPDATE runs SET digest = json_remove(
     result, '$.measurements', '$.findings', '$.steps', '$.skipped', '$.timelines', '$.pages', '$.sensors', '$.tables',
     '$.curve', '$.routes', '$.charted', '$.featured', '$.ranOn.machine')
   WHERE lesson IS NOT NULL;`,
  // A roster's columns, and assignments. A student's `number` picks their variants, and never changes.
  `ALTER TABLE students ADD COLUMN student_id TEXT;
   ALTER TABLE students ADD COLUMN email TEXT;
   ALTER TABLE students ADD COLUMN number INTEGER NOT NULL DEFAULT 0;
   UPDATE students SET number = rowid;
   CREATE TABLE assignments (id TEXT PRIMARY KEY, assignment TEXT NOT NULL, removed INTEGER NOT NULL DEFAULT 0) STRICT;
   CREATE TABLE lesson_copies (
     assignment TEXT NOT NULL, lesson TEXT NOT NULL, copy TEXT NOT NULL, PRIMARY KEY (assignment, lesson)) STRICT;
   CREATE TABLE extensions (
     assignment TEXT NOT NULL, learner TEXT NOT NULL, due TEXT NOT NULL, PRIMARY KEY (assignment, learner)) STRICT;
   CREATE TABLE hand_ins (
     learner TEXT NOT NULL, lesson TEXT NOT NULL, action TEXT NOT NULL, PRIMARY KEY (learner, lesson, action)) STRICT;
   CREATE TABLE changed_marks (
     learner TEXT NOT NULL, lesson TEXT NOT NULL, action TEXT NOT NULL, points REAL NOT NULL, comment TEXT NOT NULL,
     PRIMARY KEY (learner, lesson, action)) STRICT;
   CREATE TABLE unmarked_answers (id TEXT PRIMARY KEY, answer TEXT NOT NULL) STRICT;`,
];
