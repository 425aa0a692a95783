export interface Row {
  case: string;
  ours: number;
  unit: string;
  peer?: { name: string; value: number };
  /** The least that the peer's figure may be, as a multiple of ours. */
  leastRatio?: number;
  /** The most that our figure may be. */
  atMost?: number;
}

const HEADINGS = ['Case', 'fleetfind', 'Peer', "Peer's", 'Ratio', 'Target', 'Met'];

const rounded = (value: number): string =>
  value.toLocaleString('en', value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });

export function cellsOf({ case: name, ours, unit, peer, leastRatio, atMost }: Row): string[] {
  const ratio = peer && peer.value / ours;
  const [target, met] =
    leastRatio !== undefined
      ? [`≥ ${rounded(leastRatio)}`, ratio !== undefined && ratio >= leastRatio]
      : atMost !== undefined
        ? [`≤ ${rounded(atMost)} ${unit}`, ours <= atMost]
        : [''];
  const verdict = met === undefined ? '' : met ? 'yes' : 'NO';
  return [
    name,
    `${rounded(ours)} ${unit}`,
    peer?.name ?? '',
    peer ? `${rounded(peer.value)} ${unit}` : '',
    ratio ? rounded(ratio) : '',
    target,
    verdict,
  ];
}

export function markdownTable(rows: Row[]): string {
  const lines = [HEADINGS, ...rows.map(cellsOf)].map((cells) => cells.map((cell) => cell.replaceAll('|', '\\|')));
  const widths = HEADINGS.map((_heading, column) => Math.max(3, ...lines.map((cells) => cells[column]!.length)));
  lines.splice(
    1,
    0,
    widths.map((width) => '-'.repeat(width)),
  );
  return lines
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column]!)).join(' | ')} |`)
    .join('\n');
}
