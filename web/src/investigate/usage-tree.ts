import type { TotalsRow } from '@fleetfind/contracts';

export interface UsageNode {
  /** A host's name, or a directory's path from the node above. */
  name: string;
  host?: string;
  path?: string;
  files: number;
  bytes: number;
  children: UsageNode[];
}

function sumOf(children: UsageNode[]): Pick<UsageNode, 'files' | 'bytes' | 'children'> {
  const files = children.reduce((sum, child) => sum + child.files, 0);
  return { children, files, bytes: children.reduce((sum, child) => sum + child.bytes, 0) };
}

function hostNode(host: string, rows: readonly TotalsRow[], byDirectory: boolean): UsageNode {
  const nodes = new Map(
    rows.map((row): [string, UsageNode] => [row.path, { ...row, name: row.path, host, children: [] }]),
  );
  const starts: UsageNode[] = [];
  for (const [path, node] of nodes) {
    let end = path.lastIndexOf('/');
    while (end > 0 && !nodes.has(path.slice(0, end))) end = path.lastIndexOf('/', end - 1);
    const parent = end > 0 ? nodes.get(path.slice(0, end)) : undefined;
    if (parent) node.name = path.slice(end + 1);
    (parent?.children ?? starts).push(node);
  }
  return { name: host, host, ...sumOf(starts), ...(!byDirectory && { children: [] }) };
}

/** The fleet, its hosts, and each host's directories. A row already covers everything below it. */
export function usageTree(totals: ReadonlyMap<string, readonly TotalsRow[]>, byDirectory: boolean): UsageNode {
  return { name: '', ...sumOf([...totals].map(([host, rows]) => hostNode(host, rows, byDirectory))) };
}

/** What a directory holds outside the subdirectories that are listed. */
export function ownShare({ files, bytes, children }: UsageNode): Pick<UsageNode, 'files' | 'bytes'> {
  const below = sumOf(children);
  return { files: files - below.files, bytes: bytes - below.bytes };
}

/** The nodes from the root along `names`. With no names yet, it goes down for as long as there is no choice. */
export function trailOf(root: UsageNode, names: readonly string[] | undefined): UsageNode[] {
  const trail = [root];
  for (let node: UsageNode | undefined = root; node;) {
    const only: UsageNode | undefined = !node.path && node.children.length === 1 ? node.children[0] : undefined;
    node = names
      ? node.children.find(({ name }) => name === names[trail.length - 1])
      : only?.children.length
        ? only
        : undefined;
    if (node) trail.push(node);
  }
  return trail;
}
