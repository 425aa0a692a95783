import type { Declined, Language } from '@fleetfind/contracts';
import type { Fault, Refusal } from './meaning';

const MAX_PART = 80;

const EXPLANATIONS: Record<Fault, Record<Language, (part: string) => string>> = {
  change: {
    en: (part) => `“${part}” would change something, and fleetfind only reads.`,
    zh: (part) => `“${part}”会改动主机上的内容，而 fleetfind 只读不写。`,
  },
  unknown: {
    en: (part) => `I did not understand “${part}”. If it is a name or text to look for, put it in quotes.`,
    zh: (part) => `没看懂“${part}”。如果它是文件名或要找的文字，请加上引号。`,
  },
  talk: {
    en: (part) => `“${part}” reads as a general question or a remark, and not as a search.`,
    zh: (part) => `“${part}”像是一般性的提问或陈述，不是一次搜索。`,
  },
  inexpressible: {
    en: (part) => `A search has no way to say “${part}”.`,
    zh: (part) => `搜索条件无法表达“${part}”。`,
  },
  either: {
    en: (part) => `All the conditions of a search must hold, so “${part}” cannot join these. Ask for each in turn.`,
    zh: (part) => `一次搜索的条件必须同时成立，不能用“${part}”连接，请分开问。`,
  },
  conflict: {
    en: (part) => `“${part}” does not fit with the rest in one search.`,
    zh: (part) => `“${part}”和其余条件无法放在同一次搜索里。`,
  },
  'name-or-text': {
    en: (part) => `Is “${part}” a file's name or text inside files? Say “named” or “containing”.`,
    zh: (part) => `“${part}”是文件名还是文件内容？请说“名字带…”或“内容包含…”。`,
  },
  vague: {
    en: (part) => `“${part}” needs a clear bound, such as “in the last 3 days”, “older than 3 days” or “over 100M”.`,
    zh: (part) => `“${part}”需要明确的范围，例如“最近3天”“3天以前”或“大于100M”。`,
  },
  'relative-path': {
    en: (part) => `I cannot tell where “${part}” is on each host. Give the full path, such as /home/alice.`,
    zh: (part) => `无法确定“${part}”在各主机上的位置，请给出完整路径，例如 /home/alice。`,
  },
  incomplete: {
    en: (part) => `“${part}” does not say what to look for.`,
    zh: (part) => `“${part}”没有说明要找什么。`,
  },
  'no-previous': {
    en: (part) => `“${part}” builds on an earlier search, and this conversation has none.`,
    zh: (part) => `“${part}”需要基于上一次搜索，但这个对话里还没有搜索过。`,
  },
  locate: {
    en: (part) => `locate looks for “${part}” anywhere in a path, and a search tests base names. Use locate -b.`,
    zh: (part) => `locate 会在整条路径里找“${part}”，而搜索只匹配文件名，请改用 locate -b。`,
  },
  'too-long': {
    en: (part) => `“${part}” is too long to read as one search.`,
    zh: (part) => `“${part}”太长，无法当作一次搜索来理解。`,
  },
};

const EXAMPLES: Record<Language, string> = {
  en: ' You can ask, for example: “.log files in /var/log changed in the last 3 days”, “files in /etc containing "listen 443"” or “the 10 largest files under /data”.',
  zh: '可以这样问：“/var/log 下最近3天改过的 .log 文件”“/etc 里包含 "listen 443" 的文件”“/data 下最大的10个文件”。',
};

export function decline({ fault, part }: Refusal, language: Language): Declined {
  const characters = Array.from(part.trim().replace(/[\s\p{Cc}]+/gu, ' '));
  const shown = characters.slice(0, MAX_PART).join('') + (characters.length > MAX_PART ? '…' : '');
  const isBeyond = ['inexpressible', 'either', 'conflict', 'locate'].includes(fault);
  return {
    query: null,
    cause: fault === 'change' ? 'change' : isBeyond ? 'inexpressible' : 'not-understood',
    reason: EXPLANATIONS[fault][language](shown) + EXAMPLES[language],
  };
}
