export const PROVIDER_NAMES = ['openai', 'deepseek', 'qwen', 'ollama', 'vllm', 'llama.cpp', 'tgi', 'generic'] as const;
export type ProviderName = (typeof PROVIDER_NAMES)[number];

type BodyFields = Record<string, unknown>;

/** How requests differ between providers. Replies need no such table: one reader accepts all their shapes. */
export interface Provider {
  /** OpenAI's reasoning models reject `max_tokens`; DeepSeek and Ollama ignore `max_completion_tokens`. */
  replyLimitField: 'max_tokens' | 'max_completion_tokens';
  /** What a request and its reply may take together, unless the operator says otherwise. */
  contextTokens: number;
  /** Sent with every request. */
  fields: BodyFields;
  /** Sent with requests that offer tools. */
  toolFields?: BodyFields;
  responseFormat(schema: object): BodyFields;
}

/** Ollama's default context, beyond which it silently drops messages. */
const SMALL_CONTEXT = 4_096;
const MEDIUM_CONTEXT = 8_192;
const LARGE_CONTEXT = 16_384;

const generic: Provider = {
  replyLimitField: 'max_tokens',
  contextTokens: MEDIUM_CONTEXT,
  fields: { temperature: 0 },
  // Not `strict`, which would make every field of a query required.
  responseFormat: (schema) => ({ type: 'json_schema', json_schema: { name: 'plan', schema } }),
};

const hostedWithJsonObject = {
  ...generic,
  contextTokens: LARGE_CONTEXT,
  responseFormat: (): BodyFields => ({ type: 'json_object' }),
};
const templated = { ...generic, fields: { temperature: 0, chat_template_kwargs: { enable_thinking: false } } };

export const PROVIDERS: Record<ProviderName, Provider> = {
  // Its reasoning models reject any temperature but the default.
  openai: { ...generic, replyLimitField: 'max_completion_tokens', contextTokens: LARGE_CONTEXT, fields: {} },
  deepseek: { ...hostedWithJsonObject, fields: { temperature: 0, thinking: { type: 'disabled' } } },
  qwen: { ...hostedWithJsonObject, toolFields: { parallel_tool_calls: true } },
  ollama: { ...generic, contextTokens: SMALL_CONTEXT },
  vllm: templated,
  'llama.cpp': { ...templated, contextTokens: SMALL_CONTEXT, toolFields: { parallel_tool_calls: true } },
  tgi: {
    ...generic,
    contextTokens: SMALL_CONTEXT,
    responseFormat: (schema) => ({ type: 'json_object', value: schema }),
  },
  generic,
};

const OLLAMA_PORT = '11434';

export function providerAt(baseUrl: string): ProviderName {
  const { hostname, port } = new URL(baseUrl);
  if (/(^|\.)openai\.(azure\.)?com$/.test(hostname)) return 'openai';
  if (/(^|\.)deepseek\.com$/.test(hostname)) return 'deepseek';
  if (/^dashscope[\w-]*\.aliyuncs\.com$/.test(hostname)) return 'qwen';
  return port === OLLAMA_PORT ? 'ollama' : 'generic';
}

/** As Ollama, vLLM without a tool parser, and llama.cpp without --jinja word it. */
export function refusesTools(errorMessage: string): boolean {
  return /does not support (tools|function)|enable-auto-tool-choice|requires --jinja/i.test(errorMessage);
}

/**
 * llama.cpp accepts tools for a model whose chat template has no place for them, and silently leaves them out.
 * Only its properties tell.
 */
export async function llamaDropsTools(
  { baseUrl, apiKey }: { baseUrl: string; apiKey?: string },
  model: string,
  signal: AbortSignal,
): Promise<boolean> {
  const url = `${baseUrl.replace(/(\/v1)?\/*$/, '')}/props?model=${encodeURIComponent(model)}`;
  const response = await fetch(url, { signal, headers: apiKey ? { authorization: `Bearer ${apiKey}` } : {} });
  const properties = (await response.json()) as { chat_template_caps?: { supports_tools?: boolean } };
  return properties.chat_template_caps?.supports_tools === false;
}

/** Families whose chat template opens `<think>` itself, so that a reply holds only the closing tag. */
export function mayReasonUntagged(model: string): boolean {
  return /(?<![a-z\d])r1(?!\d)|qwq|think|reason/i.test(model);
}
