import type { Content } from '@fleetfind/contracts';
import { contentOf, escapeRegex } from '../line-patterns';
import type { Meaning, ValueList } from '../meaning';
import { clause, type Match } from '../production';
import { kind } from './name-tests';
import { isBareChinese, isDescriptive } from './values';

const SOUGHT = '(texts | forced)';
const LABEL = '(TEXT | REGEX | PATTERN | WHOLE_WORD)';

const PLAINLY_REGEX = /^\^|\.[*+]|\\[bdsw.]|\[\w-\w|\w\|\w/;

function sought(m: Match): ValueList {
  if (m.has('texts')) return m.get('texts');
  const paths = m.all('path').map((text) => ({ text, quoted: false }));
  return { items: [...m.all('forced', 'literal', 'dictated'), ...paths], both: false };
}

const isOrdinary = (m: Match): boolean => sought(m).items.some(({ text, quoted }) => !quoted && /^[a-z ]+$/.test(text));

function holding(m: Match): Meaning {
  const list = sought(m);
  if (list.both && list.items.length > 1) return { fault: 'inexpressible' };
  const content: Partial<Content> = contentOf(
    list,
    m.has('REGEX') || (m.has('GREP', 'MATCH', 'PATTERN') && list.items.some(({ text }) => PLAINLY_REGEX.test(text))),
  );
  if (m.has('WHOLE_WORD')) {
    content.pattern = `\\b${content.regex ? `(?:${content.pattern})` : escapeRegex(content.pattern ?? '')}\\b`;
    content.regex = true;
  }
  if (m.has('NOT', 'LACK')) content.absent = true;
  return { content, cue: m.has('LINES') ? 'lines' : m.has('CONTAIN', 'WITH') ? 'holding' : undefined };
}

/** After a weak word such as "with", only text that cannot be anything else counts. */
function holdingIfPlain(m: Match): Meaning | undefined {
  const isPlain = sought(m).items.every(
    ({ text, quoted }) =>
      !/^\*|^\.\w+$/.test(text) && (quoted || text.split(' ').length < 3) && (quoted || /[A-Z_=]|\d\.\d/.test(text)),
  );
  return isPlain ? holding(m) : undefined;
}

/** Text after a word that says what it is, such as "string" or "pattern". */
function labelled(m: Match): Meaning | undefined {
  // A slip for "from".
  if (m.has('path') && m.word('PATTERN') === 'form') return undefined;
  const mayBeGlob = m.has('PATTERN') && !m.has('TEXT', 'REGEX');
  if (mayBeGlob && (m.has('forced') || sought(m).items[0]?.text.startsWith('*'))) return undefined;
  // "Call" and "value" are labels only after a verb; "on call here" gives no text.
  const isWeak =
    m.has('TEXT') &&
    !m.has('WITH', 'MATCH', 'FOR') &&
    !/word|string|text|phrase|字(?!符$|段)|词|文本/.test(m.word('TEXT'));
  return isWeak && (m.has('forced') || isOrdinary(m) || sought(m).items.some(isBareChinese)) ? undefined : holding(m);
}

function loose(m: Match): Meaning | undefined {
  const isOneCharacter = m.get('texts').items.some(({ text, quoted }) => !quoted && /^\p{Script=Han}$/u.test(text));
  return isOneCharacter ? undefined : { loose: m.get('texts'), cue: m.has('FIND') ? 'find' : 'search' };
}

function anchored(m: Match): Meaning {
  const text = escapeRegex(m.get('value', 'forced', 'phrase').text);
  return { content: { pattern: m.has('STARTS', 'AT_START') ? `^${text}` : `${text}$`, regex: true }, cue: 'lines' };
}

export const CONTENTS = [
  clause(
    `((CONTENT | TEXT) INSIDE?)? (NOT? CONTAIN | LACK) (LINES (WITH | MATCH)? | CONTENT | MATCH FOR?)? ${LABEL}* ${SOUGHT} (TEXT | LINES | CONTENT)?`,
    holding,
  ),
  clause(
    `(CONTENT INSIDE? | LINES) (NOT | NOT? (WITH | MATCH | CONTAIN | FOR)) ${LABEL}* texts (TEXT | LINES)?`,
    (m) =>
      m.has('LINES') && m.has('NOT')
        ? {
            content: { without: sought(m).items[0]?.text },
            fault: sought(m).items.length > 1 ? 'inexpressible' : undefined,
          }
        : m.has('FOR') && m.isFollowedBy('FILE')
          ? undefined
          : holding(m),
  ),
  clause(
    `(NOT? (WITH | MATCH | FOR) | NOT)? !(&TEXT KIND) ${LABEL}+ !POSSESSIVE MATCH? (${SOUGHT} | path) TEXT?`,
    labelled,
    1.1,
  ),
  clause(`CONTENT INSIDE? (NOT? CONTAIN | WITH) ${LABEL}* dictated TEXT?`, holding),
  // What is 里 a file is its text.
  clause(
    '(names | LOGS) FILE? DEEP_INSIDE (NOT? WITH | &WITHOUT NOT) (texts | dictated) &(POSSESSIVE | END | COMMA)',
    (m) => ({ ...holding(m), name: m.all('names')[0] ?? kind(['*.log']) }),
    2.5,
  ),
  clause(
    '(NOT? WITH | NOT)? !numeral texts (TEXT | REGEX) | (NOT? WITH | NOT) !fileName texts CONTENT | FOR texts LINES',
    // "Accented characters" and "a numeric value" describe text, and do not give it.
    (m) =>
      isOrdinary(m) && m.has('TEXT') && !/string|keyword|text|\p{Script=Han}/u.test(m.word('TEXT'))
        ? undefined
        : holding(m),
    1.2,
  ),
  clause('(NOT? (WITH | MATCH) | &WITHOUT NOT) !grant texts LINES?', holdingIfPlain, 1.5),
  clause('(CONTAIN | WITH)? LINES (STARTS | ENDS) TEXT? (value | forced | phrase)', anchored),
  clause('BY? (value | phrase) (AT_START | AT_END) LINES', anchored),
  clause('FOR LINES &literal texts', holding),
  clause(`GREP FILLER? CASE_BLIND? FOR? ${LABEL}* !(fileName !POSSESSIVE FILES) texts`, (m) => ({
    ...holding(m),
    cue: 'grep',
  })),
  // One looks 里 a directory for text, and 下 it for files.
  clause(
    'IN? (paths DIR? DEEP_INSIDE SEARCH | FILE paths INSIDE (SEARCH | FIND)) INSIDE? !(fileName | KIND | LOGS) value &(END | STOP | COMMA)',
    (m) => ({ fields: { paths: m.get('paths') }, content: { pattern: m.get('value').text } }),
    2.5,
  ),
  clause('REPORTS &(literal | MESSAGE) texts | GREP FOR? &CHANGE forced &IN', holding),
  clause('(SEARCH | FIND) CONTENT texts | CONTENT (SEARCH | FIND) FOR? texts | MATCH texts (CONTENT | LINES)', holding),
  clause(
    '(SEARCH | FIND | FOR) FOR? literal &(IN !SYSTEM (EVERY | REGULAR | SLASH)* (FILE | LOGS | names))',
    (m) => (/^\S*\*\S*$/.test(m.get('literal').text) ? undefined : holding(m)),
    0.9,
  ),
  // A plural, as in "search for secrets in all files", is more likely a sort of text.
  clause(
    'SEARCH FOR !GLUE texts &(IN !SYSTEM (EVERY | REGULAR | SLASH)* (FILES | names FILES))',
    (m) =>
      sought(m).items.some((value) => isDescriptive(value) || /\*|[^s]s$/.test(value.text)) ? undefined : holding(m),
    1.5,
  ),
  clause('APPEARS &(END | STOP)', {}, 3),
  clause('TEXT? texts (NOT? APPEARS | CONTAIN &(COUNT | END))', holding, 1.5),
  clause('(SEARCH | FIND | FOR) FOR? !KIND &literal texts !(!GLUE FILE)', loose, 2.2),
  // In 搜索可疑的文件 the word describes the files.
  clause(
    '(SEARCH | FIND | FOR) (FOR | INSIDE)? texts !POSSESSIVE &(END | STOP | COMMA | OPEN | IN | ON | INSIDE | AND | FILLER | EXCEPT | CASE_BLIND | CASE_EXACT | RECURSIVE | WITH | path | hosts | span)',
    loose,
    5,
  ),
  clause('literal (OR literal)*', (m) => ({ loose: { items: m.all('literal'), both: false } }), 3),
  clause(
    'MESSAGE TOPIC',
    (m) => ({ content: { pattern: m.text.slice(0, m.word('MESSAGE').length) }, cue: 'events' }),
    1.3,
  ),
  clause('MESSAGE !TOPIC', (m) => ({ content: { pattern: m.text }, cue: 'complaint' }), 1.25),
  clause(
    '(literal | numeral) TOPIC',
    (m) => {
      const pattern = m.has('literal') ? m.get('literal').text : String(m.get('numeral'));
      return m.has('literal') || /^[45]\d\d$/.test(pattern) ? { content: { pattern }, cue: 'events' } : undefined;
    },
    1.3,
  ),
  clause(
    'TOPIC ((OR | AND | COMMA | SLASH) TOPIC)*',
    (m) => {
      // Logs say "error" in English, but an application may well say it in Chinese.
      const words = m.words('TOPIC').map((word) => (word === m.text.toLowerCase() ? m.text : word));
      const texts = [...words, ...(m.typed.match(/错误|錯誤|超[时時]|[异異]常|警告|死锁/g) ?? [])];
      return {
        content: contentOf({ items: texts.map((text) => ({ text, quoted: false })), both: false }, false),
        cue: 'events',
      };
    },
    1.4,
  ),

  clause(
    '(EXCEPT | NOT) LINES (WITH | CONTAIN | MATCH) TEXT? texts | EXCEPT (WITH | CONTAIN)? texts LINES | (WITH | CONTAIN) texts LINES LEFT_OUT',
    (m) => {
      const [first, ...others] = m.get('texts').items;
      return others.length > 0 ? { fault: 'inexpressible' } : { content: { without: first?.text } };
    },
    0.9,
  ),
  clause('WITH? count LINES CONTEXT+ | CONTEXT+ FILLER? count LINES?', (m) => ({
    content: { context: m.get('count') },
  })),
  clause('WITH CONTEXT', { content: { context: 3 } }),
  clause(
    '(BELOW | FIRST | TOP | LIMIT)? count (LINES | RESULTS) PER FILE | PER FILE (BELOW | ONLY)? SHOW? count LINES',
    (m) => ({ content: { maxLines: m.get('count') } }),
  ),
  clause('ENCODING (IN | AS)? value | value DASH? ENCODING', (m) => ({ content: { encoding: m.get('value').text } })),
  clause(
    '(ABOVE | BELOW | BIGGER | OLDER) count LINES | count LINES (OR_MORE | OR_LESS)',
    { fault: 'inexpressible' },
    1.5,
  ),
  clause('(BY | WITH | AS)? REGEX', { content: { regex: true } }, 1.5),
  clause('OR? CASE_BLIND (SEARCH | MATCH | CASE)* | NOT (WITH | FILLER)? CASE_EXACT', {}, 0.5),
  clause(
    '(EXCEPT | HEEDLESS | NOT HEEDING) (CASE_DETAIL | SLASH | OR | AND)* CASE (CASE | CASE_DETAIL | IN? (NAME | TEXT))*',
    {},
    0.5,
  ),
  clause('CASE_DETAIL* CASE CASE_DETAIL* (LEFT_OUT | IRRELEVANT)', {}, 0.5),
  clause('CASE_EXACT', { fields: { caseSensitive: true } }),
  clause('GREP | (SEARCH | FIND | IN)? CONTENT', (m) => (m.has('GREP', 'SEARCH', 'IN') ? { cue: 'grep' } : {}), 1.4),
  clause('LINES', { cue: 'lines' }, 1.2),
];
