export interface ModelRequest {
  model: string;
  messages: {
    role: string;
    content: string | null;
    tool_call_id?: string;
    reasoning_content?: string;
    tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  }[];
  tools?: { function: { name: string; parameters: { properties: Record<string, unknown> } } }[];
  [field: string]: unknown;
}

/** Text is sent as it is; a function is awaited before the rest is sent. */
export type ReplyPart = string | (() => Promise<unknown>);

export interface ScriptedReply {
  parts: ReplyPart[];
  status?: number;
  headers?: Record<string, string>;
  /** `hang` keeps the connection open and silent; `destroy` breaks it. Default: a clean end. */
  ending?: 'hang' | 'destroy';
}

export const DONE = 'data: [DONE]\n\n';
export const frame = (data: unknown): string => `data: ${JSON.stringify(data)}\n\n`;
export const chunk = (delta: object, finishReason: string | null = null): string =>
  frame({ object: 'chat.completion.chunk', choices: [{ index: 0, delta, finish_reason: finishReason }] });

/** A reply of these deltas, as they are. */
export function streams(deltas: (object | (() => Promise<unknown>))[], finishReason = 'stop'): ScriptedReply {
  const parts = deltas.map((delta) => (typeof delta === 'function' ? (delta as ReplyPart) : chunk(delta)));
  return { parts: [...parts, chunk({}, finishReason), DONE] };
}

/** Says each piece in a chunk of its own. */
export function says(...pieces: ReplyPart[]): ScriptedReply {
  return streams(pieces.map((piece) => (typeof piece === 'string' ? { content: piece } : piece)));
}

let callCount = 0;

/** Calls tools in parallel, as OpenAI does: the id and name first, then the arguments in fragments. */
export function calls(...invocations: [name: string, input: object | string][]): ScriptedReply {
  const deltas = invocations.flatMap(([name, input], index) => {
    const text = typeof input === 'string' ? input : JSON.stringify(input);
    return [
      { index, id: `call_${++callCount}`, type: 'function', function: { name, arguments: '' } },
      ...(text.match(/[^]{1,16}/gu) ?? []).map((fragment) => ({ index, function: { arguments: fragment } })),
    ];
  });
  return streams(
    deltas.map((call) => ({ tool_calls: [call] })),
    'tool_calls',
  );
}

export function searches(...queries: object[]): ScriptedReply {
  return calls(...queries.map((query): [string, object] => ['search_files', query]));
}

export function fails(status: number, message: string): ScriptedReply {
  const headers = { 'content-type': 'application/json', 'retry-after-ms': '1' };
  return { status, headers, parts: [JSON.stringify({ error: { message } })] };
}
