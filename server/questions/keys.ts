// What the server keeps of a question, and the page never sees.
import type { Quantity } from '../../labs/basics/units';
import type { Form } from '../../labs/lesson/forms';
import type { FactRef, Html } from '../../labs/lesson/lesson';

/** A product of facts and fixed quantities, each to the power 1 or -1. */
export type Formula = { term: FactRef | Quantity; power: 1 | -1 }[];

export interface ChoiceKey {
  type: 'choice';
  right: number;
  /** The choices as plain text. */
  labels: string[];
  replies: Html[];
}

export interface NumberKey {
  type: 'number';
  unit: string;
  formula: Formula;
  tolerance: number;
  mistakes: { formula: Formula; reply: Html }[];
  explanation: Html;
}

export interface MatrixKey {
  type: 'matrix';
  cells: { answer: string; clue: string }[];
  explanation: Html;
}

export interface LinkKey {
  type: 'link';
  links: string[];
  right: string[];
  mistakes: { links: string[]; reply: Html }[];
  explanation: Html;
}

export type TargetKey = Extract<Form, { type: 'target' }> & { explanation: Html };

export interface ShaderKey {
  type: 'shader';
  explanation: Html;
}

export type BuildKey = Extract<Form, { type: 'build' }> & { explanation: Html };

export type Key = (ChoiceKey | NumberKey | MatrixKey | LinkKey | TargetKey | ShaderKey | BuildKey) & {
  hints: Html[];
};
