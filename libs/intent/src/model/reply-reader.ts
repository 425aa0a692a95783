import { CallAssembler, type CallDelta, type ToolCall } from './call-assembler';
import { modelError, replyCut, serverFailed } from './model-errors';
import type { ModelSettings } from './model-settings';
import type { ReasoningFilter } from './reasoning-filter';

/** Long enough for the first words to show whether they are reasoning, and too short to be felt. */
const HOLD_MS = 400;
/** For a server that ignores the token limit. */
const MAX_REPLY_LENGTH = 500_000;
const BROKEN_OFF = new Set(['content_filter', 'insufficient_system_resource', 'abort', 'error']);

/** What providers really send, which is less regular than the SDK's type. */
export interface Chunk {
  choices?:
    | {
        delta?: {
          content?: string | null;
          refusal?: string | null;
          reasoning?: string | null;
          reasoning_content?: string | null;
          tool_calls?: CallDelta[] | null;
        } | null;
        finish_reason?: string | null;
      }[]
    | null;
  /** Of an error that is not nested under `error`, which the SDK lets through. */
  message?: unknown;
}

export interface Reply {
  text: string;
  calls: ToolCall[];
  /** `reasoning_content`, which DeepSeek wants back with the calls that it led to. */
  reasoning: string;
}

/** Reads one streamed reply of any provider. */
export class ReplyReader {
  private readonly calls = new CallAssembler();
  private text = '';
  private reasoning = '';
  private length = 0;
  private finishReason = '';
  private hold?: NodeJS.Timeout;

  constructor(
    private readonly filter: ReasoningFilter,
    private readonly settings: ModelSettings,
    private readonly onText?: (text: string) => void,
  ) {}

  get finished(): boolean {
    return this.finishReason !== '';
  }

  read(chunk: Chunk): void {
    if (!chunk.choices && typeof chunk.message === 'string') throw serverFailed(chunk.message, this.settings);
    const { delta, finish_reason } = chunk.choices?.[0] ?? {};
    this.finishReason = finish_reason || this.finishReason;
    if (!delta) return;
    const reasoning = delta.reasoning_content || delta.reasoning || '';
    const content = delta.content || delta.refusal || '';
    this.length += reasoning.length + content.length + JSON.stringify(delta.tool_calls ?? '').length;
    if (this.length > MAX_REPLY_LENGTH) throw this.tooLong();
    this.reasoning += delta.reasoning_content ?? '';
    if (reasoning) this.filter.trust();
    delta.tool_calls?.forEach((call) => this.calls.add(call));
    if (!content) return;
    this.show(this.filter.push(content));
    if (this.onText) this.hold ??= setTimeout(() => this.show(this.filter.release()), HOLD_MS);
  }

  /** The SDK ends quietly on a clean close or a reply that is no stream, so only a finish reason proves an end. */
  finish(): Reply {
    if (!this.finished) throw replyCut();
    if (this.finishReason === 'length') throw this.tooLong();
    if (BROKEN_OFF.has(this.finishReason)) throw serverFailed(`it stopped for ${this.finishReason}`, this.settings);
    this.show(this.filter.end());
    return { text: this.text, calls: this.calls.finish(), reasoning: this.reasoning };
  }

  /** Shows what a broken reply still held, unless that may be reasoning. */
  close(): void {
    clearTimeout(this.hold);
    this.show(this.filter.release());
  }

  private show(text: string): void {
    if (!text) return;
    this.text += text;
    this.onText?.(text);
  }

  private tooLong(): Error {
    const remedy = 'Ask for less, or raise FLEETFIND_MODEL_CONTEXT_TOKENS.';
    return modelError('model-cut', `The model's reply was cut at its token limit. ${remedy}`);
  }
}
