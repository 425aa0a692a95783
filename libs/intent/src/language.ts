import type { Language } from '@fleetfind/contracts';

const QUOTED = /"[^"]*"|`[^`]*`|“[^“”]*”|‘[^‘’]*’|「[^「」]*」|『[^『』]*』|(?<![a-z])'[^']*'/gi;
const COMMAND = /^(?:\$ )?(?:sudo )?(?:find|z?[ef]?grep|rg|[mp]?locate)\s(?:.*\s)?-{1,2}[a-z]/;
/** Chinese grammar words: they tell a Chinese sentence from an English one that names something in Chinese. */
const CHINESE_GRAMMAR = /[的了吗呢吧把在找查搜看里下上哪最只帮]|文件|目录|日志/;
const ENGLISH_GRAMMAR =
  /^(?:the|in|on|under|for|with|that|which|what|named|called|containing|contains?|files?|is|are)$/i;

/** The language to answer in. The locale decides only when the text has no prose, as with a path or a command. */
export function languageOf(message: string, locale?: string): Language {
  const unquoted = message.replace(QUOTED, ' ').trim();
  const pieces = unquoted.split(/\s+/);
  const words = pieces.filter((piece) => /^[a-z][a-z']*[,.?!]{0,3}$/i.test(piece));
  // A path that is Chinese to its end may hide a whole sentence, as Chinese needs no space after it.
  const chinese = pieces.filter(
    (piece) => /\p{Script=Han}/u.test(piece) && (!piece.startsWith('/') || CHINESE_GRAMMAR.test(piece)),
  );
  const isCommand = COMMAND.test(unquoted);
  if (chinese.length > 0 && !isCommand) {
    const grammarWords = words.filter((word) => ENGLISH_GRAMMAR.test(word)).length;
    return grammarWords > chinese.filter((piece) => CHINESE_GRAMMAR.test(piece)).length ? 'en' : 'zh';
  }
  if (words.length > 0 && !isCommand) return 'en';
  return locale?.toLowerCase().startsWith('zh') ? 'zh' : 'en';
}
