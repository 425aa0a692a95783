import type { Meaning } from '../meaning';
import { clause, term, type Match } from '../production';
import { isPlainWord } from './values';

const ACCOUNT = /^[a-z_][\w.-]*\$?$/i;

function owned(m: Match, field: 'owner' | 'group'): Meaning {
  const account = { [field]: m.get('account') };
  return { fields: m.has('NOT', 'EXCEPT') ? { not: account } : account };
}

const NEGATED = '((NOT | EXCEPT FILE?) DASH?)?';

export const OWNERS = [
  term('account', '!BYTES value', (m) => {
    const { text } = m.get('value');
    if (/^\d+$/.test(text)) return Number(text);
    return ACCOUNT.test(text) ? text : undefined;
  }),
  term('account', 'WITH? IDENTIFIER numeral', (m) => m.get('numeral')),
  term('account', 'ACCOUNT_NAME', (m) => m.text, 3),
  term('account', 'forced', (m) => {
    const { text } = m.get('forced');
    return /^\d+$/.test(text) ? Number(text) : /^(?:user\d|sys|data|web|app|log)[\w.-]*$/.test(text) ? text : undefined;
  }),
  clause(
    `${NEGATED} (OWNED USER? (NAMED | WITH USER)? account USER? OWNS? | USER (POSSESSIVE USER)? (NAMED | SET | EXACTLY | ALSO | !(IN | TO) AS)? NOT? account OWNS? | BY? account USER OWNS? | (BY | USER)? account DASH? OWNS | BY USER account OWNS)`,
    (m) => owned(m, 'owner'),
  ),
  clause(
    `${NEGATED} (OWNED | IN | TO | GROUP DASH? OWNED)? (GROUP (NAMED | SET | EXACTLY | ALSO | WITH GROUP | !(IN | TO) AS)? NOT? account | account !OF GROUP | BY (account GROUP | GROUP account) OWNS)`,
    (m) => owned(m, 'group'),
  ),
  clause('(OWNED (SOMEONE | OTHERS | USER)? | USER) EXCEPT account', (m) => owned(m, 'owner'), 0.6),
  clause('BY USER NAMED? account', (m) => owned(m, 'owner'), 2.5),
  clause('GROUP DASH? OWNED account', (m) => owned(m, 'group')),
  clause('account AS (USER | GROUP)', (m) =>
    / as /.test(m.text) ? owned(m, m.has('USER') ? 'owner' : 'group') : undefined,
  ),
  clause('USER AND GROUP account', (m) => ({ fields: { owner: m.get('account'), group: m.get('account') } })),
  clause(
    `${NEGATED} !(EXTENSION | host) account POSSESSIVE`,
    (m) =>
      !/ (?:there|it|that)['’]s$/.test(m.text) && (m.text.endsWith('s') || m.get('account') === 'root')
        ? owned(m, 'owner')
        : undefined,
    1.2,
  ),
  clause(
    `${NEGATED} !(EXTENSION | host | numeral | FILENAME | fileName) account POSSESSIVE &(FILE | DIR | COMMA | END)`,
    // 没 ssl 的 lacks a thing, and not an owner.
    (m) => (/^[没无]/.test(m.text) ? undefined : owned(m, 'owner')),
    2.5,
  ),
  clause('USER account POSSESSIVE', (m) => owned(m, 'owner')),
  clause('NOT DASH ROOT OWNS?', { fields: { not: { owner: 'root' } } }),
  // 有 acl 的 names no owner.
  clause('WITH value POSSESSIVE', (m) => (isPlainWord(m.get('value')) ? { fault: 'name-or-text' } : undefined), 2.9),
  clause('FILE OF ROOT &(IN | END | STOP)', { fields: { owner: 'root' } }),
  clause('OWNED value', (m) => {
    const [owner, group] = m.get('value').text.split(':');
    return owner && group ? { fields: { owner, group } } : undefined;
  }),
];
