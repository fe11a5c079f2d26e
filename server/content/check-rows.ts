// Whether every row of a question's :::variants part compiles, and has an answer of its own.
import type { Nodes } from 'mdast';
import { at } from '../../labs/basics/lists';
import { LessonSource } from '../markdown/source';
import type { Question } from '../questions/question';
import type { Row } from '../questions/variants-table';

/** Compiles a row without making its HTML. The first row was sound, so any problem is placed at this one. */
class RowSource extends LessonSource {
  constructor(
    private readonly lesson: LessonSource,
    private readonly row: Row,
  ) {
    super(lesson.file, lesson.text, { ...lesson.context, render: () => '' });
    for (const [id, run] of lesson.runs) this.runs.set(id, run);
  }

  override complain(_node: Nodes, message: string): void {
    this.lesson.complain(this.row.node, `with this row, ${message}`);
  }
}

/** `asWritten` is the question with its first row. */
export function checkRows(
  rows: Row[],
  asWritten: Question,
  source: LessonSource,
  compile: (row: Row, source: LessonSource) => Question,
): void {
  const others = rows.slice(1).flatMap((row) => {
    const rowSource = new RowSource(source, row);
    return rowSource.catchProblem(row.node, () => ({ row, question: compile(row, rowSource) })) ?? [];
  });
  const compiled = [{ row: at(rows, 0), question: asWritten }, ...others];

  for (const [index, { row, question }] of compiled.entries()) {
    if (question.hasRightMistake)
      source.warn(row.node, 'with this row, a :::mistake would be marked right. Change the row’s figures');
    const twin = compiled.slice(0, index).find((earlier) => earlier.question.sharesAnswerWith(question));
    if (!twin) continue;
    source.warn(
      row.node,
      `the answer to this row would pass for that of the row on line ${twin.row.node.position?.start.line}. Change the figures of one`,
    );
  }
}
