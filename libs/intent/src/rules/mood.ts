import { Refusal, type Clause } from './meaning';
import { outlineOf } from './outline';

const OPENING = String.raw`^(?:(?:[^A-Z,]*,)+|(?:so|and|but|ok|hey|btw|please|pls) |请问|问下|那|帮我|麻烦|请)?`;
const THINGS = '[NPM](?:(?: and | or | |的|和)[NPM])*';
const THANKS = '(?:,[^A-Z]*)?$';
const frame = (...parts: string[]): RegExp => new RegExp(parts.join(''), 'u');

/** These ask what a thing is or ought to be, or report on it. A model may answer them. */
const TALK = [
  frame(OPENING, `what (?:exactly )?(?:is|are) (?:an? |the (?=P))?${THINGS}(?: exactly| again| anyway)?`, THANKS),
  frame(OPENING, 'what (?:is|are) [^,]* for', THANKS),
  frame(OPENING, `(?:什么|啥)是${THINGS}[呢啊呀]?$`),
  frame(OPENING, `${THINGS}(?:到底|究竟|都)?(?:是(?:什么|啥)[NM]?|有(?:什么|啥)?用)[呢啊呀吗]?$`),
  // What ought to be, and not what is.
  frame(OPENING, '(?:(?:where|what|which|A|N) )*(?:should|must|shall) (?:i |we |the |my |our )*[NPM]'),
  frame(String.raw`\b(?:do|does) (?:i|we) (?:still |really |even |actually )*need\b`),
  frame(OPENING, String.raw`(?:is|are) (?:it |[^,]*[NPMC] )(?:ok|okay|alright|enough)\b`),
  frame('应该[^,]*(?:哪|吗|多少)|[NPLM]还?需?要[吗么不]$|[NPLM](?:可以|能)用?[吗么]$'),
  // What the assistant can do.
  frame(OPENING, '(?:do you (?!see|have|mind|know)|你会)'),
  frame(OPENING, '(?:can you [a-z]+ N at all|你(?:能|可以)[找搜查]N吗)$'),
  // What can be, and what is so.
  frame(OPENING, '(?:A )?can (?:an? )?N be\\b'),
  frame(OPENING, '(?:is|are) N(?: an?)?(?: N)?$'),
  frame(OPENING, "(?:it|that|this)(?:'s| is) an? N", THANKS),
  frame(OPENING, 'N (?:is|are) (?:(?:too|very|so|really) )?(?:big|large|huge)$'),
  frame('^(?:lol |wow )?(?:that|this) N N$'),
  frame(OPENING, 'the N (?:is|are) (?:big|large|huge)$'),
  frame('^[^AC]*(?:who (?:is |are )?using|谁(?:正?在)?(?:使?用|A了))[^AC]*$|是谁的$'),
  frame(OPENING, `(?:thanks|thank you|thx) for (?:the )?${THINGS}$`),
  // What has been found already.
  frame(
    OPENING,
    `(?:(?:i|we) (?:have |already |just |finally )*)?(?:found|got|located|discovered) (?:the |my |our )(?:${THINGS}|files?)`,
    THANKS,
  ),
  frame(OPENING, `the ${THINGS} (?:is|are) (?:there|here)`, THANKS),
  frame('(?:找|查|搜|看)到了(?:,谢.*)?$'),
];

const ORDERS = [
  frame(OPENING, '(?:take|produce|provide|perform|add) an? N(?: L)?', THANKS),
  frame(OPENING, '(?:use P (?:for|as) N|add [NP] to)'),
  frame(OPENING, 'P (?:should|must|shall) be [MC]'),
  frame(OPENING, '[LP]加上C'),
  frame('给[PLN的 ]+M$|(?:全部|都|统统)给C$|M一下$'),
  frame(OPENING, 'get P to M$'),
  // 把 puts the object first, and what follows it here is an outcome and no verb of finding.
  frame('[把将][NPLMC 的这那些所有全部都放]{2,}[NPLMC](?:一下|吧)?$'),
];

/** "Collect the logs into /tmp" and "symlink /a /b" say where to put something. */
function givesDestination(clauses: Clause[]): boolean {
  const seeks = clauses.some(({ text }) => /^(?:find|search|look|list|locate|show|grep)/i.test(text));
  return clauses.some(({ text, fields }, at) => {
    const before = clauses[at - 1];
    if (!fields?.paths || !before) return false;
    if (/^into\b/i.test(text)) return !seeks && Boolean(before.name ?? before.noun ?? before.fields?.paths);
    // 到 also says where to look, but then a verb of finding follows or one of changing went before.
    const isLast = clauses
      .slice(at + 1)
      .every((later) => !later.cue && !later.name && !later.noun && !later.fields && !later.content && !later.loose);
    if (/^到\s*\//.test(text)) return isLast && !before.time && !before.cue && !/^[,，]$/.test(before.text);
    return at === 1 && /^(?:sym|soft) ?link$/i.test(before.text) && text.startsWith('/');
  });
}

/** A language by itself, as in "which python", is no sort of file yet. */
const LANGUAGES = /^(?:python|perl|ruby|javascript|typescript|java|shell|bash|go|c\+\+)(?: (?:or|and) \w+)?$/i;

/** Refuses a question, a statement or an order whose words would each fit a search. */
export function refuseOtherMoods(clauses: Clause[], message: string): void {
  const outline = outlineOf(clauses);
  const namesLanguage = /^(?:which |what )?N$/.test(outline) && clauses.some(({ text }) => LANGUAGES.test(text));
  if (namesLanguage || TALK.some((talk) => talk.test(outline))) throw new Refusal('talk', message);
  if (givesDestination(clauses) || ORDERS.some((order) => order.test(outline))) throw new Refusal('change', message);
}
