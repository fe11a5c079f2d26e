import type { RootContent } from 'mdast';
import type { ContainerDirective } from 'mdast-util-directive';
import type { Form } from '../../labs/lesson/forms';
import { prose } from '../markdown/prose';
import { problem, type LessonSource } from '../markdown/source';
import type { Key } from './keys';

/** A question's children, from which each kind takes its own parts. What is left is the prompt. */
export class Body {
  readonly rest: RootContent[];

  constructor(
    readonly node: ContainerDirective,
    readonly source: LessonSource,
  ) {
    this.rest = [...node.children];
  }

  take<T extends RootContent>(wanted: (node: RootContent) => node is T): T[] {
    const taken = this.rest.filter(wanted);
    for (const node of taken) this.rest.splice(this.rest.indexOf(node), 1);
    return taken;
  }

  parts(name: string): ContainerDirective[] {
    return this.take(
      (node): node is ContainerDirective => node.type === 'containerDirective' && node.name === name,
    );
  }

  explanation() {
    const [explanation] = this.parts('explain');
    if (!explanation) throw problem('the question needs an :::explain part, shown once it is answered');
    return prose(explanation.children, this.source);
  }
}

type DistributiveOmit<T, K extends PropertyKey> = T extends unknown ? Omit<T, K> : never;
export type QuestionKind = (body: Body) => { form: Form; key: DistributiveOmit<Key, 'hints'> };
