import { isKnownGroup } from '../host-selectors';
import type { Meaning } from '../meaning';
import type { Reading } from '../pattern';
import type { Sentence } from '../production';
import type { Doubt } from './doubt';
import { isMixedChinese, isMixedPhrase, namesSortOfText } from './phrases';
import { unquotedIn, type Unquoted } from './unquoted';
import { DOUBTS_OF_WORDS, hasRival, namesSort } from './words';

/** Classes whose words are known to be what files, directories, accounts or hosts are called. */
const NAMING =
  'EXTENSION FILENAME DIR_NAME TOP_DIR COMMON_NAME PROGRAM LOGS LOG_NAME ROOT ACCOUNT_NAME ENVIRONMENT TOPIC'.split(
    ' ',
  );
const ORDINARY = /^[A-Za-z][a-z]+$|^(?:non|un|re|pre|semi|self|well)-[a-z]+$|^[a-z]+-[a-z]+(?:ed|ing|ble|ly)$/;

const isAmidChinese = ({ start, end }: Unquoted, { atoms }: Sentence): boolean =>
  atoms[start - 1]?.kind === 'han' || atoms[end]?.kind === 'han';

function doubtsOf(value: Unquoted, sentence: Sentence): Doubt[] {
  const { text, start, meaning } = value;
  if (/^\p{Script=Han}/u.test(text)) return [isMixedChinese];
  if (isAmidChinese(value, sentence)) return [];
  if (text.includes(' ')) return [isMixedPhrase, namesSortOfText];
  if (sentence.isAt(start, ...NAMING) || (meaning.fields?.hosts && isKnownGroup(text, sentence.context.hosts)))
    return [];
  if (ORDINARY.test(text)) return [...DOUBTS_OF_WORDS, namesSortOfText];
  return /^[a-z-]+$/i.test(text) ? [namesSort, hasRival] : [];
}

/** The first words that a clause took as data although they may as well be wording. */
export function doubtfulIn(clause: Reading, sentence: Sentence, others: Meaning[]): string | undefined {
  const { fault, fields, content, name, loose } = clause.value as Meaning;
  if (fault || !(fields ?? content ?? name ?? loose)) return undefined;
  return unquotedIn(clause).find((value) => doubtsOf(value, sentence).some((doubt) => doubt(value, sentence, others)))
    ?.text;
}
