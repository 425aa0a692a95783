import type { Query } from '@fleetfind/contracts';
import { useState, type ComponentProps } from 'react';
import { applyEdits, textOf, type Edits, type Problem } from './edits';
import type { FieldEditor } from './field-editor';
import type { FieldKey } from './fields';

interface Editing {
  /** The query so far, without the fields that have a problem. */
  readable: Query;
  /** Empty until the first attempt to finish. */
  problems: Problem[];
  propsOf: (field: FieldKey) => ComponentProps<typeof FieldEditor>;
  /** Hands over the query if it is valid, and otherwise shows its problems. */
  finish: (use: (query: Query) => void) => void;
}

export function useEdits(base: Query): Editing {
  const [edits, setEdits] = useState<Edits>({});
  const [attempted, setAttempted] = useState(false);
  const { query, problems } = applyEdits(base, edits);
  const shown = attempted ? problems : [];
  return {
    readable: applyEdits(query, Object.fromEntries(problems.flatMap(({ key }) => (key ? [[key, '']] : [])))).query,
    problems: shown,
    propsOf: (field) => ({
      field,
      text: edits[field] ?? textOf(base, field),
      problem: shown.find(({ key }) => key === field),
      onChange: (text) => setEdits((earlier) => ({ ...earlier, [field]: text })),
    }),
    finish: (use) => (problems.length ? setAttempted(true) : use(query)),
  };
}
