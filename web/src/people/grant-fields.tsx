import { filterHosts, ROLES, type Grant, type Role } from '@fleetfind/contracts';
import type { ReactNode } from 'react';
import { useStrings as useAppStrings } from '../app/strings';
import { useHosts } from '../fleet/use-hosts';
import { Field, Select, Textarea } from '../ui/field';
import { Notice } from '../ui/notice';
import { useStrings } from './strings';

/** A grant as it is typed: one host selector or path a line. */
export interface GrantDraft {
  role: Role;
  hosts: string;
  paths: string;
}

export function draftOf({ role = 'viewer', hosts = [], paths = [] }: Partial<Grant> = {}): GrantDraft {
  return { role, hosts: hosts.join('\n'), paths: paths.join('\n') };
}

export function grantFrom({ role, hosts, paths }: GrantDraft): Grant {
  return { role, hosts: linesOf(hosts), paths: linesOf(paths) };
}

function linesOf(text: string): string[] | undefined {
  const lines = text.split('\n').flatMap((line) => line.trim() || []);
  return lines.length ? lines : undefined;
}

export function GrantFields({
  draft,
  onChange,
}: {
  draft: GrantDraft;
  onChange: (draft: GrantDraft) => void;
}): ReactNode {
  const t = useStrings();
  const app = useAppStrings();
  const fleet = useHosts().data?.hosts;
  const { role, hosts, paths } = grantFrom(draft);
  // Shows a mistyped selector before it is saved.
  const matched =
    hosts &&
    fleet &&
    t('hostsMatched', {
      matched: filterHosts(fleet, hosts).length,
      total: fleet.length,
    });
  return (
    <>
      <Field label={t('role')} hint={t('roleHint', { role })}>
        <Select value={role} onChange={({ target }) => onChange({ ...draft, role: target.value as Role })}>
          {ROLES.map((option) => (
            <option key={option} value={option}>
              {app('role', { role: option })}
            </option>
          ))}
        </Select>
      </Field>
      <Field label={t('hosts')} hint={matched ?? t('hostsHint')}>
        <Textarea
          rows={2}
          className="font-mono"
          placeholder={'web-*\nenv=staging'}
          value={draft.hosts}
          onChange={({ target }) => onChange({ ...draft, hosts: target.value })}
        />
      </Field>
      <Field label={t('paths')} hint={t('pathsHint')}>
        <Textarea
          rows={2}
          className="font-mono"
          placeholder="/var/log"
          value={draft.paths}
          onChange={({ target }) => onChange({ ...draft, paths: target.value })}
        />
      </Field>
      {role === 'admin' && (hosts ?? paths) && <Notice>{t('limitedAdmin')}</Notice>}
    </>
  );
}
