import { CHINESE_MESSAGES } from './chinese-messages';
import type { Language } from './events';

const VALUE = /\{(\d)\}/g;
/** Longer text is no message of ours, and matching it could take long. */
const LONGEST = 4_000;

let known: { pattern: RegExp; chinese: string }[] | undefined;

function patternOf(english: string): RegExp {
  const fixed = english.split(/\{\d\}/).map((part) => part.replace(/[.*+?^$()[\]{}|\\]/g, '\\$&'));
  return new RegExp(`^${fixed.join('(.*?)')}${english.endsWith('}') ? '$' : '(?:;? |$)'}`, 's');
}

/** The length of the first sentence of `text`, and its Chinese. One that is not known stays as it is. */
function translateFirst(text: string): [length: number, translated: string] {
  known ??= Object.entries(CHINESE_MESSAGES).map(([english, chinese]) => ({ pattern: patternOf(english), chinese }));
  for (const { pattern, chinese } of known) {
    const match = pattern.exec(text);
    if (match) return [match[0].length, chinese.replace(VALUE, (_, at: string) => match[Number(at) + 1] ?? '')];
  }
  const unknown = /^.*?[.:] /s.exec(text)?.[0] ?? text;
  return [unknown.length, unknown];
}

/** An error's message or a host's reason, which travel in English, in the reader's language as far as it is known. */
export function translateMessage(message: string, language: Language): string {
  if (language === 'en' || message.length > LONGEST) return message;
  let translated = '';
  for (let at = 0; at < message.length;) {
    const [length, sentence] = translateFirst(message.slice(at));
    translated += sentence;
    at += length;
  }
  return translated;
}
