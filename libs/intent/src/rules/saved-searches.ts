import type { PlanContext, Query } from '@fleetfind/contracts';

const SAVE_EN =
  /(?:^|[\s,;.])(?:and |then )?(?:please )?(?:save|remember|bookmark) (?:(?:it|this|that|the)(?: search| query| one)? |search )?as (\S.*)$/i;
const SAVE_ZH =
  /(?:并且?|然后)?(?:帮我|请)?(?:把(?:它|这个?|这次|刚才的?)(?:搜索|查询)?)?(?:保存|另存|存|收藏)(?:一下)?(?:这个|这次)?(?:搜索|查询)?[，,]?(?:为|成|叫做?|命名为)\s*(\S.*)$/;
/** "Save logs over 1G as big", with the request in the middle. */
const SAVE_AROUND =
  /^(?:please )?save (?!(?:it|this|that|the)(?: search| query| one)? as |search as )(.{1,400}) as ("[^"]+"|[\w -]{1,60})$/i;
const FORMAT = /^(?:a )?(?:csv|ndjson|jsonl?|excel)(?: file|文件)?$/i;
const RUN_EN = /^(?:please )?(?:re-?run|run|repeat)?\s*(?:(?:my|the) )?(?:saved (?:search|query) )?/i;
const RUN_ZH = /^(?:帮我|请)?再?(?:运行|执行|跑)?(?:一下|一遍|下)?(?:已?保存的(?:搜索|查询))?\s*/;

const unquoted = (text: string): string =>
  text
    .trim()
    .replace(/[.。!！]$/, '')
    .replace(/^["'“‘「`](.*)["'”’」`]$/, '$1');

/** Takes a closing "save this as NAME" off a request. The name is free text, so the grammar never sees it. */
export function splitSaving(message: string): { request: string; name?: string } {
  const [, saved, savedAs = ''] = SAVE_AROUND.exec(message) ?? [];
  if (saved && !FORMAT.test(savedAs) && !/backup|copy|zip|tar|archive/i.test(savedAs))
    return { request: saved, name: unquoted(savedAs) };
  const found = SAVE_EN.exec(message) ?? SAVE_ZH.exec(message);
  const request = message.slice(0, found?.index);
  const isInQuotes = (request.match(/["“”]/g)?.length ?? 0) % 2 === 1;
  const isExport = FORMAT.test(found?.[1] ?? '');
  return found?.[1] && !isInQuotes && !isExport ? { request, name: unquoted(found[1]) } : { request: message };
}

/** The saved search that a request names, as in "run big logs" or the bare name. */
export function savedSearchIn(message: string, { savedSearches = [] }: PlanContext): Query | undefined {
  const asked = [message, message.replace(RUN_EN, ''), message.replace(RUN_ZH, '')].map((text) =>
    unquoted(text).toLowerCase(),
  );
  return savedSearches.find(({ name }) => asked.includes(name.toLowerCase()))?.query;
}
