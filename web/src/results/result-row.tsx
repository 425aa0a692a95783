import { clsx } from 'clsx';
import { ChevronRight, Copy, Eye, FolderOpen } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { IconButton } from '../ui/button';
import { isTouchScreen } from '../ui/is-touch-screen';
import { depthOf, type ResultTree, type Row } from './result-tree';
import { FileDetails, RowContent } from './row-content';
import { useStrings } from './strings';
import type { RowActions } from './use-row-actions';

export const ROW_HEIGHT = 26;

const BUTTONS = [
  ['preview', Eye],
  ['copyPath', Copy],
  ['openDirectory', FolderOpen],
] as const;

interface ResultRowProps {
  id: string;
  row: Row;
  tree: ResultTree;
  top: number;
  active: boolean;
  actions: RowActions;
  onActivate: () => void;
  onToggle: () => void;
}

export function ResultRow({ id, row, tree, top, active, actions, onActivate, onToggle }: ResultRowProps): ReactNode {
  const t = useStrings();
  const open = tree.isOpen(row);
  const depth = depthOf(row);
  const [hovered, setHovered] = useState(false);
  // Buttons that are out of sight are not made at all: they would be most of the cost of drawing a row.
  const offering = row.kind !== 'line' && (active || hovered || isTouchScreen());
  const offered = offering ? BUTTONS.filter(([name]) => actions[name]) : [];
  return (
    // oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus -- the tree holds the focus and handles the keys
    <div
      id={id}
      role="treeitem"
      aria-level={depth + 1}
      aria-expanded={open}
      aria-selected={active}
      data-kind={row.kind}
      style={{ top, height: ROW_HEIGHT, paddingLeft: 8 + depth * 14 }}
      className={clsx(
        'absolute inset-x-0 flex cursor-pointer items-center gap-1.5 pr-3 font-mono text-xs',
        active ? 'bg-accent-soft' : 'bg-surface hover:bg-sunken',
        !row.parent && row.kind !== 'file' && top > 0 && 'border-t',
      )}
      onPointerEnter={() => setHovered(true)}
      onPointerLeave={() => setHovered(false)}
      onClick={(event) => {
        if (!getSelection()?.isCollapsed) return;
        if (open !== undefined && (event.target as Element).closest('[data-fold]')) onToggle();
        else onActivate();
      }}
    >
      {row.kind !== 'line' && (
        <span data-fold className="grid h-full w-3.5 shrink-0 place-items-center text-muted">
          {open !== undefined && <ChevronRight className={clsx('size-3.5', open && 'rotate-90')} />}
        </span>
      )}
      <span
        title={row.kind === 'line' ? row.text : row.kind === 'file' ? row.hit.file : row.label}
        className="flex min-w-0 flex-1 items-center gap-1.5"
      >
        <RowContent row={row} grouping={tree.grouping} />
      </span>
      <span className="flex shrink-0 empty:hidden">
        {offered.map(([name, icon]) => (
          <IconButton
            key={name}
            size="sm"
            icon={icon}
            label={t(name)}
            tabIndex={active ? 0 : -1}
            className={clsx(name === 'preview' && 'pointer-coarse:hidden')}
            onClick={(event) => {
              event.stopPropagation();
              actions[name]?.();
            }}
          />
        ))}
      </span>
      {row.kind === 'file' && <FileDetails row={row} />}
    </div>
  );
}
