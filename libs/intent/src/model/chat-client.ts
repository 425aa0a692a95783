import OpenAI from 'openai';
import type {
  ChatCompletionCreateParamsStreaming,
  ChatCompletionMessageParam,
  ChatCompletionTool,
} from 'openai/resources/chat/completions';
import { explainFailure, modelError, toolsRefused } from './model-errors';
import type { ModelSettings } from './model-settings';
import { llamaDropsTools, mayReasonUntagged, PROVIDERS } from './providers';
import { ReasoningFilter, type ReasoningHabit } from './reasoning-filter';
import { ReplyReader, type Chunk, type Reply } from './reply-reader';
import { replyTokens } from './token-budget';

export type Message = ChatCompletionMessageParam & { reasoning_content?: string };

export interface ChatRequest {
  model: string;
  messages: Message[];
  tools?: ChatCompletionTool[];
  /** The JSON schema that the reply must follow. */
  schema?: object;
  onText?: (text: string) => void;
  signal: AbortSignal;
  /** What is left of the turn's total. */
  timeLeftMs: number;
}

/** The SDK does not hear an abort while it sleeps before a retry, for as long as a server's Retry-After says. */
function untilAborted<Value>(work: Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason), { once: true });
    work.then(resolve, reject);
  });
}

/** One streamed completion at a time, with deadlines. Remembers what each model has shown of itself. */
export class ChatClient {
  private readonly openai: OpenAI;
  private readonly habits = new Map<string, ReasoningHabit>();
  private readonly withTools = new Set<string>();
  private readonly withoutTools = new Set<string>();

  constructor(
    readonly settings: ModelSettings,
    private readonly warn: (message: string) => void = () => undefined,
  ) {
    this.openai = new OpenAI({
      baseURL: settings.baseUrl,
      // The SDK insists on a key; local servers want none.
      apiKey: settings.apiKey ?? 'none',
      maxRetries: 1,
      timeout: 2 * settings.totalMs,
      // It would print the text of a malformed chunk.
      logLevel: 'off',
    });
  }

  takesTools(model: string): boolean {
    return !this.settings.forceJson && !this.withoutTools.has(model);
  }

  stopOfferingTools(model: string, reason: string): void {
    this.withoutTools.add(model);
    this.warn(`${model} will plan through JSON instead. ${reason}`);
  }

  /** Rejects with a FleetfindError, or with the signal's reason. */
  async complete(request: ChatRequest): Promise<Reply> {
    request.signal.throwIfAborted();
    const { model } = request;
    const filter = new ReasoningFilter(this.habits.get(model) ?? (mayReasonUntagged(model) ? 'untagged' : 'unknown'));
    const reader = new ReplyReader(filter, this.settings, request.onText);
    try {
      await this.stream(request, reader).catch((error: unknown) => {
        request.signal.throwIfAborted();
        if (!reader.finished) throw explainFailure(error, model, this.settings);
      });
      const reply = reader.finish();
      this.habits.set(model, filter.learnedHabit);
      return reply;
    } finally {
      reader.close();
    }
  }

  /** The SDK's own timeout ends at the response headers. */
  private async stream(request: ChatRequest, reader: ReplyReader): Promise<void> {
    const { idleMs, totalMs } = this.settings;
    const stop = new AbortController();
    const deadline = (afterMs: number, what: string, setting: string): NodeJS.Timeout =>
      setTimeout(() => stop.abort(modelError('model-timeout', `${what} Ask again, or raise ${setting}.`)), afterMs);
    const idle = deadline(idleMs, `The model was silent for ${idleMs / 1_000} s.`, 'FLEETFIND_MODEL_IDLE_SECONDS');
    const total = deadline(
      request.timeLeftMs,
      `The model took more than ${totalMs / 1_000} s.`,
      'FLEETFIND_MODEL_TOTAL_SECONDS',
    );
    const signal = AbortSignal.any([request.signal, stop.signal]);
    try {
      if (this.settings.provider === 'llama.cpp') await this.checkLlamaTools(request, signal);
      const sending = this.openai.chat.completions.create(this.bodyOf(request), { signal }).withResponse();
      const { data: chunks, response } = await untilAborted(sending, signal);
      if (response.headers.get('server') === 'llama.cpp') await this.checkLlamaTools(request, signal);
      for await (const chunk of chunks as AsyncIterable<Chunk>) {
        idle.refresh();
        reader.read(chunk);
      }
    } catch (error) {
      stop.abort(error);
    } finally {
      clearTimeout(idle);
      clearTimeout(total);
    }
    // An abort ends the SDK's iteration without an error.
    signal.throwIfAborted();
  }

  private async checkLlamaTools({ model, tools }: ChatRequest, signal: AbortSignal): Promise<void> {
    if (!tools || this.withTools.has(model)) return;
    if (await llamaDropsTools(this.settings, model, signal).catch(() => false)) throw toolsRefused();
    if (!signal.aborted) this.withTools.add(model);
  }

  private bodyOf({ model, messages, tools, schema }: ChatRequest): ChatCompletionCreateParamsStreaming {
    const provider = PROVIDERS[this.settings.provider];
    const particular: object = {
      ...provider.fields,
      ...(tools && provider.toolFields),
      [provider.replyLimitField]: replyTokens(this.settings.contextTokens),
      response_format: schema && provider.responseFormat(schema),
    };
    // Always streamed, and never with a forced tool_choice: thinking models reject both alternatives.
    return { ...particular, model, messages, tools, stream: true };
  }
}
