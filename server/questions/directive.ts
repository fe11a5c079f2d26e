import type { RootContent } from 'mdast';
import type { ContainerDirective } from 'mdast-util-directive';
import { z } from 'zod';
import type { Html } from '../../labs/lesson/lesson';
import { attributes, stepId } from '../markdown/attributes';
import { isContainer } from '../markdown/parse';
import { prose } from '../markdown/prose';
import { problem, type LessonSource } from '../markdown/source';

/** A question as its author wrote it. Its kind takes out the children that it needs, and the rest are the prompt. */
export class QuestionDirective {
  private untaken: RootContent[];

  constructor(
    readonly node: ContainerDirective,
    readonly source: LessonSource,
  ) {
    this.untaken = node.children;
  }

  /** Reads these attributes, and refuses any other but "id" and "assumes", which every kind has. */
  attributes<Shape extends z.ZodRawShape>(shape: Shape) {
    return attributes(
      z.strictObject({ id: stepId, assumes: z.string().optional() }).extend(shape),
      this.node,
    );
  }

  take<Child extends RootContent>(isWanted: (child: RootContent) => child is Child): Child[] {
    const taken = this.untaken.filter(isWanted);
    this.untaken = this.untaken.filter((child) => !isWanted(child));
    return taken;
  }

  /** Takes the directives of this name, such as every :::mistake. */
  takeDirectives(name: string): ContainerDirective[] {
    return this.take((child) => isContainer(child, name));
  }

  /** Takes the directives of this name and compiles each, so that a problem is reported at the part's own line. */
  compileEach<Part>(name: string, compile: (node: ContainerDirective) => Part): Part[] {
    return this.takeDirectives(name).flatMap(
      (node) => this.source.catchProblem(node, () => [compile(node)]) ?? [],
    );
  }

  takeExplanation(): Html {
    const [explanation, second] = this.takeDirectives('explain');
    if (!explanation) throw problem('the question needs an :::explain part, shown once it is answered');
    if (second) this.source.warn(second, 'a question shows only its first :::explain part. Join the two');
    return this.html(explanation.children);
  }

  prompt(): Html {
    return this.html(this.untaken);
  }

  html(nodes: RootContent[]): Html {
    return prose(nodes, this.source);
  }
}
