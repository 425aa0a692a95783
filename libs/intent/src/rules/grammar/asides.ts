import type { Meaning } from '../meaning';
import { clause, scanned, type Sentence } from '../production';

const ASIDE = '(FILLER | SITUATION | DISK | NOT | ASIDE | PROGRAM)';
const REMARK_MADE: Meaning = { cue: 'remark' };
const MAX_ATOMS = 14;
/** Classes of words that set a condition or give an order, and so have no place in a piece of news. */
const WEIGHTY = new Set(
  `DIR DIRS SUBDIRS SYMLINK NAME NAMED EXT STARTS ENDS AT_START AT_END HIDDEN EMPTY OWNED OWNS RIGHT SPECIAL BYTES DAY
   WEEKDAY PERIOD HOURS TIME_UNIT SORT SORTED ONLY EXCEPT LEFT_OUT BEYOND FIND SEARCH GREP SHOW SHALLOW RECURSIVE QUESTION
   BIG SMALL BIGGER SMALLER OLDER NEWER RELATIVE THOSE CONTAIN LACK CONTENT REGEX FOLLOW COMPARE COUNT DOWNLOAD EXPORT
   CHANGE REMOVAL DEMAND OR BUT USER GROUP PERM SIZE OF_TYPE ENCODING`.split(/\s+/),
);
/** These count even as a single Chinese character, which is otherwise as likely to be half of an unknown word. */
const ALWAYS_WEIGHTY = new Set(['CHANGE', 'DEMAND', 'ONLY', 'NAMED', 'FIND', 'SEARCH']);

/** Where the run of plain, weightless words that starts here ends. */
function endOfChatter(start: number, sentence: Sentence): number {
  let at = start;
  for (let atom = sentence.atoms[at]; atom && at < start + MAX_ATOMS; atom = sentence.atoms[at]) {
    const isHan = atom.kind === 'han';
    // A phrase such as "went down" stands above the words in it.
    const phraseEnd = Math.max(
      ...['MISHAP', 'HUNCH', 'PLAN'].map((name) => sentence.readings(name, at).at(-1)?.end ?? 0),
    );
    const weighs = (name: string): boolean =>
      WEIGHTY.has(name) &&
      (!isHan || ALWAYS_WEIGHTY.has(name) || (sentence.readings(name, at).at(-1)?.end ?? 0) > at + 1);
    const isPlain = isHan || /^(?:[a-z]+|OOM|JVM|CPU|[a-z]*['’][a-z]+)$/i.test(atom.text);
    if (phraseEnd > 0) at = phraseEnd;
    else if (atom.kind === 'quoted' || !isPlain || sentence.classesAt(at).some(weighs)) break;
    else if (sentence.isAt(at, 'size', 'age', 'hosts') || (sentence.isAt(at, 'ON') && sentence.isAt(at + 1, 'hosts')))
      break;
    else at++;
  }
  return at;
}

/**
 * News such as "the jvm fell over" or 怀疑备份不完整 has a subject that no vocabulary can list. It is known by its verb,
 * and by having no word of weight.
 */
function newsAt(start: number, sentence: Sentence): number | undefined {
  if (!sentence.isAt(start, 'START') && !sentence.isAt(start - 1, 'host', 'DASH', 'UPON')) return undefined;
  const end = endOfChatter(start, sentence);
  const has = (...names: string[]): boolean =>
    sentence.atoms.slice(start, end).some((_, offset) => sentence.isAt(start + offset, ...names));
  // 出问题的 and "think it's a pdf" say which files.
  if (end === start || sentence.isAt(end - 1, 'POSSESSIVE', 'EXTENSION', 'KIND', 'LOGS') || has('IT_IS'))
    return undefined;
  const opensRequest = start <= 1 && end < sentence.atoms.length;
  const isStatement = sentence.isAt(start, 'ASIDE', 'HOST', 'PROGRAM', 'DISK') && has('COPULA');
  const givesReason = opensRequest && (isStatement || has('PLAN') || sentence.isAt(end - 1, 'HAS_HAPPENED'));
  // With no subject of its own, "expiring soon" is about the files. "Suspect bob" may be a condition too.
  const hasSubject = start <= 1 || !sentence.isAt(start, 'MISHAP') || sentence.isAt(start - 1, 'host');
  return givesReason || (has('MISHAP') && hasSubject) || (has('HUNCH') && end > start + 2) ? end : undefined;
}

/** Remarks that explain a request, and are no part of it. */
export const ASIDES = [
  scanned('percentage', ({ text }) => (/^(?:[7-9]\d|100)%$/.test(text) ? { value: text } : undefined)),
  scanned('news', (_, at, sentence) => {
    const end = newsAt(at, sentence);
    return end === undefined ? undefined : { value: sentence.text(at, end), end };
  }),

  clause('SITUATION', REMARK_MADE, 0.3),
  clause(`(${ASIDE} | USAGE)* (IN | REACHING)? percentage REMARK?`, REMARK_MADE),
  clause('news &((ON hosts)? (END | STOP | COMMA | CLOSE | COLON | DASH))', REMARK_MADE, 4.5),
  clause('news &path', (m) => (m.text.endsWith('了') && !/改|删|动/.test(m.text) ? REMARK_MADE : undefined), 4.5),
  // An aside between marks, such as "disk is full again!", made only of words that set no condition.
  clause(
    `&START ${ASIDE}* REMARK (${ASIDE} | REMARK)* !POSSESSIVE &(END | STOP | COMMA | CLOSE | COLON)`,
    // A lone adjective, as in "jobs (failed)", is a condition.
    (m) => (/^[a-z]+(?:ed|ing|ous)(?: soon)?$|^(?:slow|full|down|stuck|lost|wrong)$/i.test(m.text) ? undefined : {}),
    1.5,
  ),
];
