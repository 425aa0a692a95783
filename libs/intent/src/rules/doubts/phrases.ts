import { isFileName } from '../name-globs';
import { MODIFIER, wordAt, type Doubt } from './doubt';

const CODE_LIKE = /[a-z][A-Z]|\w[._]\w|^[A-Z]{3}/;

/** Several words are one text only if none looks like a comment on the others, as in "containing pool_size twice". */
export const isMixedPhrase: Doubt = ({ text, start, end, meaning, before }, sentence) => {
  const words = text.split(' ');
  const strays = sentence.atoms
    .slice(start, end)
    .filter((atom, offset) => /^[a-z]{3,}$/.test(atom.text) && sentence.classesAt(start + offset).length === 0);
  if (sentence.isAt(start, 'MESSAGE') || sentence.isAt(start + 1, 'MESSAGE')) return false;
  if (meaning.loose && words.some((word) => word.includes('*'))) return true;
  if (strays.length === 0) return false;
  if (meaning.loose && meaning.cue === 'find') return true;
  const isSetting =
    /^[a-z]+(?:_[a-z]+)+ /.test(text) && !meaning.loose && !strays.some((atom) => MODIFIER.test(atom.text));
  return (
    (!isSetting && words.some((word) => CODE_LIKE.test(word) || isFileName(word))) ||
    strays.some((atom) => /..(?:ly|ous|ful|ive)$/.test(atom.text)) ||
    (before.length === 0 && !meaning.loose)
  );
};

/** "Personal details" and "phone numbers" are sorts of text. */
export const namesSortOfText: Doubt = ({ text, end, meaning }, sentence) =>
  Boolean(meaning.content) &&
  /^[a-z ]+$/.test(text) &&
  /^(?:information|info|data|details|numbers|material)$/.test(wordAt(sentence, end));

/** Chinese has no spaces to show where wording ends, so 八成以access开头 must not give the name 八成以access. */
export const isMixedChinese: Doubt = ({ text, start, before, meaning }, sentence, others) => {
  const holdsWording = /\p{Script=Han}[a-z]|以[^\p{Script=Han}]|不是|[下里]以|^拼音$|^敏感|隐私$/u.test(text);
  const holdsPlace = before.length === 0 && /[下里]$|.以./.test(text);
  // In 搜索范围放宽, what follows 范围 is said of the search.
  const isAboutSearch = Boolean(meaning.loose) && /[围件式]/.test(wordAt(sentence, start - 1));
  const hasQuotedRival = others.some(({ loose }) => loose?.items[0]?.quoted);
  return holdsWording || holdsPlace || isAboutSearch || hasQuotedRival || before.includes('EXT');
};
