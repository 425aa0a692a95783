import type { Perm } from '@fleetfind/contracts';
import type { Grant, Meaning } from '../meaning';
import { octal, symbolicGrant } from '../permission-bits';
import { clause, scanned, term, type Match } from '../production';

const CLASSES = { USER: 0o700, GROUP: 0o070, OTHERS: 0o007, EVERYONE: 0o777, SOMEONE: 0o777 };
const USUAL_MODE = /^[01246](?:[467][04-7][04-7]|555)$/;
const PERSON = '(FILE POSSESSIVE?)? (USER | GROUP | OTHERS | EVERYONE | SOMEONE | PARTY)';
const JOIN = '(COMMA | SLASH | DASH | COMMA? (AND | OR))';

function modeOf(text: string): string | undefined {
  if (/^(?:[0-7]{3,4}|0[0-7]{4})$/.test(text)) return octal(Number.parseInt(text, 8));
  const letters = /^[-d]?((?:[r-][w-][x-]){3})$/.exec(text)?.[1];
  return letters && octal(Number.parseInt(letters.replace(/\w/g, '1').replaceAll('-', '0'), 2));
}

const isNegated = (m: Match): boolean => m.has('NOT', 'LACK', 'EXCEPT');

function tested(perm: Perm, m: Match): Meaning {
  return { fields: isNegated(m) ? { not: { perm } } : { perm } };
}

const rightsIn = (bits: number): number => ((bits >> 6) | (bits >> 3) | bits) & 0o7;

function granted(grant: Grant, m: Match): Meaning {
  if (m.has('NOT') && /any(?:one|body)$/.test(m.text))
    return tested({ mode: octal(rightsIn(grant.bits) * 0o111), match: 'any' }, m);
  // What is not readable by everyone may still be readable by some.
  if (isNegated(m) && /\b(?:all|every\w+)(?: users)?$/.test(m.text))
    return tested({ mode: octal(grant.bits), match: 'all' }, m);
  // "Not writable by group and others" means by neither.
  return isNegated(m) ? tested({ mode: octal(grant.bits), match: 'any' }, m) : { grant };
}

function rightsOfPeople(m: Match): Grant {
  // What stands in brackets is the more exact.
  const [rights, people] = [m.get('rights'), m.all('people').at(-1) ?? m.get('people')];
  return { bits: rights.bits & people.bits, classes: people.classes, any: rights.any || people.any, only: rights.only };
}

/** "Writable by the owner only" also says who may not. */
function grantedOnly({ bits, classes, any }: Grant): Meaning | undefined {
  const rights = rightsIn(bits);
  if (any || classes === 0o777) return undefined;
  if (rights >= 0o6) return { fields: { perm: { mode: octal(bits), match: 'exact' } } };
  return {
    grant: { bits, classes, any },
    fields: { not: { perm: { mode: octal((rights * 0o111) & ~classes), match: 'any' } } },
  };
}

const NEGATED = '((NOT | LACK | EXCEPT FILE?) (DASH | WITH)?)?';

export const PERMISSIONS = [
  scanned('mode', (atom, at) => {
    const value = modeOf(atom.whole?.text ?? atom.text);
    return value ? { value, end: at + (atom.whole?.atoms ?? 1) } : undefined;
  }),
  term('rights', `ONLY? (CAN? (RIGHT | READ_ONLY) (PERM? ${JOIN}? CAN? RIGHT)*) ONLY? PERM* SET?`, (m) => {
    const right = m.words('RIGHT').reduce((bits, each) => bits | Number(each), m.has('READ_ONLY') ? 4 : 0);
    return { bits: right * 0o111, classes: 0o777, any: m.has('OR'), only: m.has('ONLY', 'READ_ONLY') };
  }),
  term('people', `(BOTH | ANY_OF)? ${PERSON} (${JOIN} (BY | FOR | TO)? (${PERSON} | BOTH))*`, (m) => {
    const classes = Object.entries(CLASSES).reduce(
      (bits, [name, mask]) => (m.has(name) ? bits | mask : bits),
      m.words('PARTY').reduce((bits, mask) => bits | Number.parseInt(mask, 8), 0),
    );
    return { bits: classes, classes, any: m.has('OR', 'SOMEONE', 'ANY_OF') };
  }),
  term('grant', 'rights (BY | FOR | TO) people (OPEN people CLOSE)? SET?', rightsOfPeople),
  term(
    'grant',
    `!ALL FOR? &(${PERSON} !${JOIN} | ${PERSON} DASH) people (DASH | WITH | PERM+ | POSSESSIVE)? rights`,
    rightsOfPeople,
  ),
  term('grant', '&EVERYONE people CAN_DO rights', rightsOfPeople),
  // Dearer, so that in "for owner and group, and others can read" the group stays with the owner.
  term('grant', '!ALL FOR? people (DASH | WITH | PERM+)? rights', rightsOfPeople, 1.5),
  term('grant', 'value', (m) => symbolicGrant(m.get('value').text)),

  clause(`${NEGATED} (PERM WITH?)? grant PERM? SET?`, (m) => granted(m.get('grant'), m)),
  clause('grant (BUT | AND) NOT rights TO?', (m) => {
    const grant = m.get('grant');
    return { grant, fields: { not: { perm: { mode: octal(m.get('rights').bits & grant.classes), match: 'any' } } } };
  }),
  clause('grant ONLY &(END | STOP | COMMA | IN) | ONLY &people grant', (m) => grantedOnly(m.get('grant')), 0.9),
  clause(
    'rights ONLY (BY | FOR | TO) people | rights (BY | FOR | TO) ONLY people',
    (m) => grantedOnly(rightsOfPeople(m)),
    0.9,
  ),
  clause(
    'NOT PERM* FILLER? (FOR | TO) people | FOR? people WITH? NOT WITH? PERM+ &(END | STOP | COMMA | POSSESSIVE | AND | IN)',
    (m) => {
      const { classes } = m.get('people');
      return {
        grant: { bits: 0, classes, any: false },
        fields: { not: { perm: { mode: octal(classes), match: 'any' } } },
      };
    },
  ),
  clause('rights (BY | FOR | TO) NOT people', (m) => granted(rightsOfPeople(m), m)),
  clause('FOR? people NOT WITH? rights', (m) =>
    granted({ ...m.get('rights'), bits: m.get('rights').bits & m.get('people').bits }, m),
  ),
  clause(
    `${NEGATED} rights`,
    (m) => {
      const rights = m.get('rights');
      // A bare "read" or "写" is a verb.
      if (!/able|perm|bit|access|[可能权]/i.test(m.text)) return undefined;
      const isOneRight = [0o111, 0o222, 0o444].includes(rights.bits);
      return isOneRight || rights.any ? granted({ ...rights, any: true }, m) : { fault: 'vague' };
    },
    1.5,
  ),
  clause('ANY_OF rights', (m) => ({ grant: { ...m.get('rights'), any: true } })),
  clause('READ_ONLY', { fields: { not: { perm: { mode: '0222', match: 'any' } } } }, 1.2),
  // "Setuid and setgid files" are two sorts of file.
  clause(`${NEGATED} WITH? BOTH? PERM? SPECIAL PERM* (FILE? ${JOIN} SPECIAL PERM*)* SET? PROGRAMS?`, (m) => {
    const bits = m.words('SPECIAL').reduce((all, each) => all | Number.parseInt(each, 8), 0);
    return granted(
      {
        bits,
        classes: 0,
        any: m.has('OR', 'SLASH', 'FILE') || (m.has('AND') && !m.has('PERM', 'SET', 'BOTH', 'WITH')),
      },
      m,
    );
  }),
  clause(
    `${NEGATED} (ABOVE? EXACTLY? PERM+ (SET AS? | AS | NOT EXACTLY? SET? | EXCEPT | SET? ABOVE | CONTAIN | MATCH)? EXACTLY? mode PERM? SET? EXACTLY? | (ABOVE | EXACTLY)? mode AS? PERM+ SET?)`,
    (m) =>
      m.has('ABOVE') && !/at least|至少|起码|minimum/i.test(m.text)
        ? undefined
        : tested({ mode: m.get('mode'), match: m.has('ABOVE', 'CONTAIN') ? 'all' : 'exact' }, m),
  ),
  clause('PERM+ mode OR_MORE | mode PERM* OR_MORE PERM+', (m) => tested({ mode: m.get('mode'), match: 'all' }, m)),
  clause('PERM+ UNLIKE mode | NOT CHMODDED mode', (m) => ({
    fields: { not: { perm: { mode: m.get('mode'), match: 'exact' } } },
  })),
  clause('EXACTLY? mode FOR PERM', (m) => tested({ mode: m.get('mode'), match: 'exact' }, m)),
  // As find writes them.
  clause('PERM+ (value | path)', (m) => {
    const [, sign, digits = ''] = / ([-/])([0-7]{3,4})$/.exec(m.text) ?? [];
    const mode = modeOf(digits);
    return mode ? tested({ mode, match: sign === '-' ? 'all' : 'any' }, m) : undefined;
  }),
  // A bare number is a mode only if it is a usual one.
  clause(
    `${NEGATED} mode`,
    (m) => (USUAL_MODE.test(m.get('mode')) ? tested({ mode: m.get('mode'), match: 'exact' }, m) : undefined),
    2,
  ),
  clause('(EXACTLY | ABOVE) &(PERM? grant)', (m) => ({ cue: m.has('EXACTLY') ? 'exact' : 'at-least' })),
  clause('FILE CHMODDED TO? mode', (m) => ({ ...tested({ mode: m.get('mode'), match: 'exact' }, m), noun: 'file' })),
  clause(
    '(ANY_OF | ALL_OF) (PERM+ mode | mode PERM+) SET?',
    (m) => tested({ mode: m.get('mode'), match: m.has('ANY_OF') ? 'any' : 'all' }, m),
    0.9,
  ),
  clause('grant COMMA? (BUT | AND) NOT (BY | FOR) people', (m) => {
    const grant = m.get('grant');
    const { bits } = m.get('people');
    // "Not for others" denies them the rights just named, and "none for others" every right.
    const isTotal = /^no(?:ne|thing)$/.test(m.word('NOT'));
    const denied = isTotal ? bits : (rightsIn(grant.bits) * 0o111) & bits;
    return {
      grant: isTotal ? { ...grant, classes: grant.classes | bits } : grant,
      fields: { not: { perm: { mode: octal(denied), match: 'any' } } },
    };
  }),
  clause('FULL (PERM+ | &(OPEN mode))', { fields: { perm: { mode: '0777', match: 'exact' } } }),
  clause('SPECIAL PERM* (TO ROOT | DASH? ROOT (PROGRAMS | &FILE))', (m) => ({
    grant: { bits: Number.parseInt(m.word('SPECIAL'), 8), classes: 0, any: false },
    fields: { [m.word('SPECIAL') === '2000' ? 'group' : 'owner']: 'root' },
  })),
  clause('HEEDLESS EXTRA* PERM+ | AT_LEAST &(END | STOP | CLOSE)', { cue: 'at-least' }),
];
