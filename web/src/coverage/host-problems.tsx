import { SKIP_SAMPLES, type HostEvent, type SkipReason } from '@fleetfind/contracts';
import { useState, type ReactNode } from 'react';
import { useFormat } from '../i18n/format';
import { useMessage } from '../i18n/use-message';
import { Badge } from '../ui/badge';
import { visibleText } from '../ui/visible-text';
import { STATE_TONES } from './host-look';
import { useStrings } from './strings';

const HOSTS_NAMED = 8;
const REASONS_SHOWN = 5;
const MORE = 'font-medium whitespace-nowrap text-accent hover:underline';

type Alike = [HostEvent, ...HostEvent[]];

const INSTANT = /\d{4}-\d\d-\d\dT[\d:.]+Z/g;

/** Hosts whose reasons differ only in a time, as when each was last seen, ended alike. */
function timelessPart(reason = ''): string {
  return (
    reason
      .split(/(?<=\.) /)
      .filter((sentence) => !sentence.match(INSTANT))
      .join(' ') || reason
  );
}

function groupAlike(ends: HostEvent[]): Alike[] {
  const groups = new Map<string, Alike>();
  for (const end of ends) {
    const key = JSON.stringify([end.state, timelessPart(end.reason), end.skipped.map(({ reason }) => reason)]);
    if (!groups.get(key)?.push(end)) groups.set(key, [end]);
  }
  return [...groups.values()];
}

function skipsOf(ends: Alike): { reason: SkipReason; count: number; samples: string[] }[] {
  return ends[0].skipped.map(({ reason }, at) => ({
    reason,
    count: ends.reduce((sum, { skipped }) => sum + (skipped[at]?.count ?? 0), 0),
    samples: [...new Set(ends.flatMap(({ skipped }) => skipped[at]?.samples ?? []))].slice(0, SKIP_SAMPLES),
  }));
}

function Problem({ ends }: { ends: Alike }): ReactNode {
  const t = useStrings();
  const [all, setAll] = useState(false);
  const format = useFormat();
  const describe = useMessage();
  const [{ state, reason = '' }] = ends;
  const named = all ? ends : ends.slice(0, HOSTS_NAMED);
  return (
    <li className="col-span-2 grid grid-cols-subgrid items-start">
      <Badge tone={STATE_TONES[state]} className="justify-self-start">
        {t('state', { state })}
      </Badge>
      <div className="min-w-0 wrap-anywhere text-muted">
        <span className="mr-2 font-medium text-ink">{named.map(({ host }) => host).join(', ')}</span>
        {named.length < ends.length && (
          <button type="button" className={`${MORE} mr-2`} onClick={() => setAll(true)}>
            {t('showAll', { count: ends.length - named.length })}
          </button>
        )}
        {describe(ends.length > 1 ? timelessPart(reason) : reason).replace(INSTANT, format.exactTime)}
        {skipsOf(ends).map(({ reason, count, samples }) => (
          <p key={reason}>
            {t('skip', { count, reason: reason.replace('-', '_') })}
            <span className="ml-2 font-mono">{visibleText(samples.join(', '))}</span>
          </p>
        ))}
      </div>
    </li>
  );
}

/** Names hosts with what happened to them. Those that ended alike share a line. */
export function HostProblems({ ends }: { ends: HostEvent[] }): ReactNode {
  const t = useStrings();
  const [all, setAll] = useState(false);
  const groups = groupAlike(ends);
  const shown = all ? groups : groups.slice(0, REASONS_SHOWN);
  return (
    <ul className="grid min-w-0 flex-1 basis-72 grid-cols-[auto_1fr] gap-x-2 gap-y-1.5 text-xs/5">
      {shown.map((alike) => (
        <Problem key={alike[0].host} ends={alike} />
      ))}
      {shown.length < groups.length && (
        <li className="col-span-2">
          <button type="button" className={MORE} onClick={() => setAll(true)}>
            {t('moreReasons', { count: groups.length - shown.length })}
          </button>
        </li>
      )}
    </ul>
  );
}
