import { MODIFIER, wordAt, type Doubt } from './doubt';
import type { Unquoted } from './unquoted';

/** These may open a clause without saying that a value follows. */
const UNTELLING = new Set('THE ONE ON EVERY FOR FIND SEARCH SHOW IN INSIDE FILE DIR DIRS REGULAR SLASH'.split(' '));

const isAnnounced = ({ before }: Unquoted): boolean => before.some((symbol) => !UNTELLING.has(symbol));

/** "Free of the word", "owned solely by", "entering any folder": the phrase has not yet come to its value. */
const isMidPhrase: Doubt = (value, sentence) => {
  const { start, end, after } = value;
  const [previous, next] = [wordAt(sentence, start - 1), wordAt(sentence, end)];
  if (next === 'the' && !sentence.isAt(end + 1, 'SORT', 'count')) return true;
  if (next === 'of') return !sentence.isAt(end + 1, 'SIZE', 'size', 'OF_TYPE', 'ABOVE', 'BELOW', 'USER', 'GROUP');
  if (/^(?:owned|belong\w*|begin\w*|start\w*|end\w*|do|does|looks?)$/.test(previous))
    return /^(?:by|to|with|in|not|for)$/.test(next);
  return after.length > 0 && /^(?:an?|any|all|every|each|whose|who)$/.test(next);
};

/** In `"rota" embedded in the name` and "named rota.txt, thanks", the value has already been given. */
const followsValue: Doubt = ({ start, before, after, meaning }, sentence) => {
  if (before.length === 0) return sentence.atoms[start - 1]?.kind === 'quoted' && after.includes('NAME');
  const isAppended = before.slice(-2).includes('COMMA') && before.filter((symbol) => symbol === 'value').length === 1;
  const first = sentence.atoms[start - (before.at(-1) === 'COMMA' ? 2 : 3)];
  return isAppended && !meaning.fields && !after.includes('value') && !/^[a-z]+$/.test(first?.text ?? '');
};

/** In "except the oddities ending in .bak" the word stands for files, and what follows names them. */
const standsForFiles: Doubt = ({ start, end, meaning }, sentence) =>
  (Boolean(meaning.fields?.exclude) || wordAt(sentence, start - 1) === 'the') &&
  (sentence.isAt(end, 'NAMED', 'STARTS', 'ENDS') ||
    (sentence.isAt(end, 'DIR', 'DIRS') && sentence.isAt(end + 1, 'NAMED')));

/** "Stale directories" and "affected hosts" say what they are like, and not what they are called. */
const describes: Doubt = (value, sentence) => {
  const { text, start, end, meaning, before, after } = value;
  if (meaning.fields?.exclude && !before.includes('value') && !before.includes('NAMED'))
    return (
      /^(?:FILE|DIRS|SUBDIRS)$/.test(after[0] ?? '') && !before.includes('NAME') && wordAt(sentence, end).endsWith('s')
    );
  if (before.at(-1) === 'FILE' && /^(?:all|any|every|each)$/.test(wordAt(sentence, start - 2))) return true;
  if (isAnnounced(value) || sentence.isAt(end, 'POSSESSIVE')) return false;
  if (meaning.name && /^DIRS?$/.test(after[0] ?? '') && (after[0] === 'DIRS' || wordAt(sentence, start - 1) !== 'the'))
    return true;
  if (after[0] === 'THE_FILE') return true;
  return MODIFIER.test(text) && !meaning.loose && !meaning.content;
};

/** Only "search for X", or a bare "search X in", says that X is what is sought. */
const isNotSought: Doubt = ({ start, end, meaning }, sentence, others) => {
  if (!meaning.loose) return false;
  const previous = wordAt(sentence, start - 1);
  const isFor = (at: number): boolean => at >= end && wordAt(sentence, at) === 'for';
  if (/^(?:the|looks?|looking)$/.test(previous) || sentence.isAt(end, 'AND', 'WITH')) return true;
  if (previous !== 'for') return sentence.atoms.some((_, at) => isFor(at));
  return others.some(({ name }) => name && !name.isBare && name.part !== 'kind') && !others.some(({ noun }) => noun);
};

/** A word that nothing announces yields to a value that is plainly given. */
export const hasRival: Doubt = (value, sentence, others) => {
  const { meaning, start, end } = value;
  const isQuotedNext = sentence.atoms[end + 1]?.kind === 'quoted' && sentence.isAt(end, 'TEXT', 'USER', 'GROUP', 'DIR');
  if (isQuotedNext && (wordAt(sentence, start - 1) === 'the' || sentence.isAt(end, 'TEXT'))) return true;
  const isOnNames = Boolean(meaning.name ?? meaning.fields?.exclude);
  if (isOnNames && sentence.isAt(end, 'literal') && !sentence.isAt(end, 'host', 'size', 'age')) return true;
  if (isAnnounced(value)) return false;
  return others.some(({ loose, name }) => (loose && isQuotedNext) || (name && meaning.name && meaning.noun));
};

/** In "containing expired token" and "Word drafts", what seems to label the text may be part of it, or no label. */
const hasDoubtfulLabel: Doubt = ({ start, end, meaning, before, after }, sentence) => {
  if (!meaning.content) return false;
  if (after[0] === 'TEXT') return !/^(?:string|text|(?:key)?word|phrase)$/.test(wordAt(sentence, end));
  return (
    before.join() === 'TEXT' &&
    /^(?:word|text)$/.test(wordAt(sentence, start - 1)) &&
    !sentence.isAt(start - 2, 'THE', 'FOR')
  );
};

/** "Ends abruptly" and "whose extension is unusual" pass judgement, and give no value. */
const judges: Doubt = ({ text, start, meaning }, sentence) =>
  /(?:ct|ate|ous|ful|ing|ed|al|dd|ge|ad|or|pt|ive|nt)ly$/.test(text) ||
  (!meaning.content &&
    /^(?:is|are|has|have)$/.test(wordAt(sentence, start - 1)) &&
    /^(?:un[a-z]{4,}|[a-z]{3,}(?:ed|ble|ous|ful|less|ive|ish|thy))$/.test(text));

/** "PowerPoint files" and "third-party directories" are sorts of thing. */
export const namesSort: Doubt = ({ text, meaning, before, after }) =>
  Boolean(meaning.name) &&
  before.length === 0 &&
  ((after[0] === 'FILE' && /^[A-Z]\w*[a-z]/.test(text)) || (after[0] === 'DIRS' && /^[a-z]+-[a-z]+$/.test(text)));

export const DOUBTS_OF_WORDS = [
  judges,
  namesSort,
  hasDoubtfulLabel,
  isMidPhrase,
  followsValue,
  standsForFiles,
  describes,
  isNotSought,
  hasRival,
];
