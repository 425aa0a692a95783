const HEADING =
  `(?:step|task|example|exercise|question|answer|q|tips?|todo|goal|want|wanted|needed|request|usage|purpose|tl;dr|
  [范範示举实]?例子?|[练練][习習]题?|习题|备忘|小技巧|需求|作用|功能|说明|场景|常用|用法|问题?|题目|任务|目标|技巧|提示|步骤)`.replace(
    /\s/g,
    '',
  );
const ORDINAL = String.raw`\s?[\d一二三四五六七八九十]{0,3}`;

/** What notes, tickets and chat put before a request: bullets, numbers, headings, alert states and mentions. */
const LEAD = new RegExp(
  `^(?:${[
    String.raw`[•①-⑳]|(?:#{1,4}|[>*-])\s+(?=\p{Script=Han}|[A-Za-z]+\s)`,
    String.raw`[(（]\d{1,2}[)）]|\d{1,2}(?:、(?!\d)|[)）]|\.\s)|\d\.\d{1,2}\s*(?=[查找搜列])`,
    String.raw`${HEADING}${ORDINAL}\s?(?:[:：]|-\s)|tl;dr\s`,
    String.raw`[\[【](?:${HEADING}|firing|resolved|alert|urgent|工单|告警)[\s:#]?\d*[\]】]`,
    String.raw`(?:inc|chg|ops|ticket)[-\s#]{1,2}\d+(?:\s*[:：]|(?=\s/\S+\sfiles))`,
    String.raw`@\p{Script=Han}{2,3}\s`,
  ].join('|')})\\s*`,
  'iu',
);
const MAX_LEADS = 3;

const QUOTED = `("[^"]{0,200}"|(?<![\\w'])'[^']{1,200}'|“[^”]{0,200}”|「[^」]{0,200}」|(?<!\`)\`[^\`']{1,200}\`)`;

/** Each pattern's one group, and what stands in for the match. Quoted text is matched first, and stays as it is. */
const REWRITES = (
  [
    [/(?<=^|\s)(?:``|'')([^`'"\s][^`'"]{0,200})''/u, (text) => `"${text}"`],
    [/(?<=(?:named|called) )<([\w*-]{1,80}\.[\w*]{1,12})>/u, (name) => `"${name}"`],
    [/(?<=^|\s)\*\*(\p{Script=Han}{1,20}|[\w-]{1,80}\.\w{1,8})\*\*(?!\/?[\w*])/u, (bold) => `${bold} `],
    [/\[(case[- ]insensitive(?:ly)?|recursive(?:ly)?)\]/u, (option) => option],
    [/^(\p{Extended_Pictographic}\uFE0F?\s)/u, () => ''],
    [/(\p{Extended_Pictographic}\uFE0F?)$/u, () => ''],
    // A glob escaped for a shell.
    [/(?<=\s)\\(\*)(?=\.\w)/u, (star) => star],
    // A space that went missing, as in "the.class files" and "in/var/log".
    [/(?<=^|\s)(the|all)(?=\.[a-z\d]{1,5} files\b)/u, (word) => `${word} `],
    [/(?<=\s)(in|under)(?=\/(?:var|etc|usr|opt|home|tmp|srv)\b)/u, (word) => `${word} `],
  ] satisfies [RegExp, (group: string) => string][]
).map(([pattern, rewrite]) => ({ pattern: new RegExp(`${QUOTED}|${pattern.source}`, 'giu'), rewrite }));

/** A request without the markup of wherever it was copied from. */
export function withoutDecoration(message: string): string {
  let text = message;
  for (let lead = 0; lead < MAX_LEADS; lead++) text = text.replace(LEAD, '');
  for (const { pattern, rewrite } of REWRITES)
    text = text.replace(pattern, (_, quoted: string | undefined, group: string) => quoted ?? rewrite(group));
  return text.trim() || message;
}
