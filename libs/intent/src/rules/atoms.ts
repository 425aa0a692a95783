/** The smallest unit of a request: a word, a number, one Chinese character, a mark, a path or quoted text. */
export interface Atom {
  kind: 'word' | 'number' | 'han' | 'mark' | 'path' | 'quoted';
  text: string;
  start: number;
  end: number;
  /** On the first atom of an unbroken run such as `200M` or `read-only`: the run, for when it is a value. */
  whole?: { text: string; atoms: number };
}

const HAN = /\p{Script=Han}/u;
const CLOSERS: Record<string, string> = {
  '"': '"”',
  "'": "'’",
  '`': "`'",
  '“': '”"“',
  '”': '”',
  '‘': "’'",
  '「': '」',
  '『': '』',
  '《': '》',
  '«': '»',
  '´': '´',
  '„': '“”',
  '‚': '‘’',
};
const RUN = /[^\s\p{Script=Han}。、“”‘„‚«´「」『』《》【】…—"`]+/uy;
const REGEX_LIKE = /[\\^]|\w\|\w|\.[*+]\w|\(\)$|^[\w.]+\($/;
const SEPARATOR =
  /(?<=(?:^|,)(?:owner|user|group|grp|name|size|mode|perms?|(?:max)?depth|limit|type|[ug]id|hosts?|ext|path))[=:]|-(?=owned\b)|^\[(?=[a-z]{2}[\w-]{0,20}\]$)|(?<=^\[[a-z]{2}[\w-]{0,20})\]$|^@(?=[a-z][\w-]{0,40}\d$)|(?<=-\d{1,4})~(?=[a-z]{1,20}-\d|\d)|(?<=^[a-z][\w*-]{1,60}):(?=\/[^/])|(?<=\d[kmgtKMGT]?[bB]?)\.\.(?=\d)|->|=>|[<>]=?|!=|[;()≥≤→]|(?:(?<!\d),|,(?!\d{3}(?!\d)))(?![^{}]{0,80}\})|!{2,}|\?{2,}(?=[a-z])/g;
/** Where a Chinese directory name ends and the sentence goes on. */
const CHINESE_SEGMENT =
  /(?:(?!目[录錄]|文件夹|資料夾|路[径徑]|下(?![载載])|[裡裏內里的和或及内]|中(?![心文间])|这个|底下)\p{Script=Han})+/uy;

/** Full-width forms become ASCII, one for one, so that offsets still fit the original. */
function narrow(message: string): string {
  return message.replace(/[！-～]/g, (wide) => wide.normalize('NFKC')).replace(/[\u200b\ufeff]/g, ' ');
}

function closingQuote(text: string, open: number): number {
  const closers = CLOSERS[text.charAt(open)];
  if (!closers) return -1;
  for (let at = open + 1; at < text.length; at++) {
    const isApostrophe = /['’]/.test(text.charAt(at)) && /[a-z]/i.test(text.charAt(at + 1));
    if (closers.includes(text.charAt(at)) && !isApostrophe) return at;
  }
  return -1;
}

function matchAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? '';
}

/** Reads up to a space or a Chinese word, taking in the Chinese directory and file names of a path. */
function readRun(text: string, start: number): string {
  let run = matchAt(RUN, text, start);
  while (run.length > 1 && run.startsWith('/') && run.endsWith('/')) {
    const segment = matchAt(CHINESE_SEGMENT, text, start + run.length);
    if (!segment) break;
    run += segment + matchAt(RUN, text, start + run.length + segment.length);
  }
  return run;
}

/** Leaves off a quote that opens right after a mark, as in name:'x', and a bracket that opens Chinese text. */
function withoutOpening(run: string, text: string, start: number): string {
  const opensChinese = /\..*\($/.test(run.slice(-80)) && HAN.test(text.charAt(start + run.length));
  return opensChinese ? run.slice(0, -1) : run.replace(/(?<=[(,:=])'.*/, '');
}

/** Takes `200M`, `2-5`, `top5`, `bob's` and `world-writable` apart; anything else stays whole. */
function piecesOf(text: string, isWord: (word: string) => boolean): string[] {
  if (isWord(text) || text.startsWith('./')) return [text];
  const amount = /^([+~]?)(\d[\d,]*(?:\.\d+)?)([a-z]*)(?:([-~*])(\d+(?:\.\d+)?)([a-z]*))?(\+?)$/i.exec(text);
  if (amount && [amount[3], amount[6]].every((unit) => !unit || isWord(unit))) return amount.slice(1).filter(Boolean);
  const parts =
    /^(top|last|past|depth|maxdepth|uid|gid)(\d+)([a-z]*)$/i.exec(text) ??
    /^(\d\d?:\d\d(?::\d\d)?)([-~])(\d\d?:\d\d(?::\d\d)?)$/.exec(text) ??
    /^(\d+)(-)(bytes?|days?|levels?|hours?|weeks?|length|size)(?:(-)(old))?$/.exec(text) ??
    /^(\d+[a-z]{1,3})(-)(plus)$/i.exec(text) ??
    /^(\.\w+)(-)(extension|suffix|files?)$/.exec(text) ??
    /^(top)(-)(\d+)$/i.exec(text) ??
    /^(sub)(-)(\d.*)$/.exec(text) ??
    /^([a-z]{2,9}s)(\+)$/.exec(text) ??
    /^(non)(-)(\*?\.\w+)$/.exec(text);
  if (parts)
    return parts
      .slice(1)
      .filter(Boolean)
      .flatMap((part) => piecesOf(part, isWord));
  const joined = text.split(/([-/])/);
  if (
    joined.length < 12 &&
    !/^[a-z]-[a-z]$|\*/i.test(text) &&
    joined.every((part, index) => index % 2 === 1 || isWord(part))
  )
    return joined;
  return /^(?:\*?\.\w+(?:\/\*?\.\w+)+|([a-z]+-)\d+(?:\/\1\d+)+)$/.test(text) ? text.split(/(\/)/) : [text];
}

function kindOf(text: string): Atom['kind'] {
  if (/^\d+(?:,\d{3})*(?:\.\d+)?$/.test(text)) return 'number';
  if (/^\/./.test(text)) return 'path';
  return /[\p{L}\d]|\*.|^\.\*/u.test(text) ? 'word' : 'mark';
}

/** `isPrefix` keeps a last dot, which ends no sentence in 以core.开头. */
function runAtoms(run: string, start: number, isPrefix: boolean, isWord: (word: string) => boolean): Atom[] {
  const atoms: Atom[] = [];
  let at = start;
  const push = (text: string, kind: Atom['kind'], whole?: Atom['whole']): void => {
    atoms.push({ kind, text, start: at, end: at + text.length, whole });
    at += text.length;
  };
  const pushPart = (part: string, endsSentence = true): void => {
    const lead = /^(?:[:=]|[!?](?=\/))(?=.)/.exec(part)?.[0] ?? '';
    let end = part.length;
    // A question mark ends a sentence, unless the word is a glob anyway.
    const closers = /[*?].*[^?!.]/.test(part.slice(0, 256)) && /[?.]\?$/.test(part) ? '.:!,' : '.:!,?';
    while (endsSentence && end > lead.length && closers.includes(part.charAt(end - 1))) end--;
    if (part.endsWith('/..')) end = part.length;
    const owns = /.['’]s$/.test(part.slice(0, end)) ? part.slice(end - 2, end) : '';
    const text = part.slice(lead.length, end - owns.length);
    if (lead) push(lead, 'mark');
    const pieces = text ? piecesOf(text, isWord) : [];
    // Each ending in non-.txt or .c/.h, and each host in web-1/web-2, is a value by itself.
    const runOf = (piece: string, index: number): Atom['whole'] =>
      /^\*?\.[a-z]|^[a-z]+-\d/i.test(piece)
        ? { text: piece, atoms: 1 }
        : index === 0
          ? { text, atoms: pieces.length }
          : undefined;
    pieces.forEach((piece, index) => push(piece, kindOf(piece), runOf(piece, index)));
    if (owns) push(owns, 'mark');
    if (end < part.length) push(part.charAt(end), 'mark');
    at += Math.max(0, part.length - end - 1);
  };
  if (!REGEX_LIKE.test(run)) {
    for (const separator of run.matchAll(SEPARATOR)) {
      pushPart(run.slice(at - start, separator.index));
      push(separator[0].replace(/([!?])\1+/, '$1'), 'mark');
      at = start + separator.index + separator[0].length;
    }
  }
  pushPart(run.slice(at - start), !isPrefix);
  return atoms;
}

/** Splits a request, stopping once it has more than `limit` atoms. */
export function atomsOf(message: string, isWord: (word: string) => boolean, limit: number): Atom[] {
  const text = narrow(message);
  const atoms: Atom[] = [];
  let at = 0;
  while (at < text.length && atoms.length <= limit) {
    const character = String.fromCodePoint(text.codePointAt(at) ?? 0);
    const close = closingQuote(text, at);
    if (/\s/.test(character)) at++;
    else if (close > 0) {
      atoms.push({ kind: 'quoted', text: message.slice(at + 1, close), start: at, end: close + 1 });
      at = close + 1;
    } else {
      const run = withoutOpening(readRun(text, at), text, at);
      const kind = HAN.test(character) ? 'han' : 'mark';
      const isPrefix = run !== '.' && /^ ?(?:[开打]头|的)/.test(text.slice(at + run.length, at + run.length + 3));
      if (run) atoms.push(...runAtoms(run, at, isPrefix, isWord));
      else atoms.push({ kind, text: character, start: at, end: at + character.length });
      at += run.length || character.length;
    }
  }
  return atoms;
}
