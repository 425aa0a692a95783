import { randomBytes } from 'node:crypto';

export interface ToolCall {
  id: string;
  name: string;
  /** JSON text, if the model got it right. */
  arguments: string;
}

/** Looser than the SDK's type: providers leave out each of these, and some send arguments as an object. */
export interface CallDelta {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: unknown } | null;
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Nine letters and digits: Mistral's chat templates accept no other shape. */
const newCallId = (): string => randomBytes(5).toString('hex').slice(1);

/** Joins streamed fragments into tool calls. */
export class CallAssembler {
  private readonly calls: (ToolCall & { index?: number })[] = [];

  add(delta: CallDelta): void {
    const index = delta.index ?? undefined;
    const id = delta.id ?? '';
    const name = delta.function?.name ?? '';
    const given = delta.function?.arguments ?? '';
    const fragment = typeof given === 'string' ? given : JSON.stringify(given);

    const atIndex = this.calls.filter((call) => index === undefined || call.index === index);
    const current = (id ? atIndex.findLast((call) => call.id === id) : undefined) ?? atIndex.at(-1);
    // Ollama numbers every call zero, with or without an id; TGI repeats one id and name in every fragment.
    const isAnother =
      current?.name &&
      name &&
      ((id && current.id && id !== current.id) ||
        (fragment.startsWith('{') && parseJson(current.arguments) !== undefined));
    if (!current || isAnother) {
      this.calls.push({ index, id, name, arguments: fragment });
      return;
    }
    current.id ||= id;
    current.name ||= name;
    current.arguments += fragment;
  }

  /** Each with an id of its own, so that results can be paired with calls. */
  finish(): ToolCall[] {
    const ids = new Set<string>(['']);
    return this.calls.map((call) => {
      const id = ids.has(call.id) ? newCallId() : call.id;
      ids.add(id);
      return { id, name: call.name, arguments: call.arguments };
    });
  }
}
