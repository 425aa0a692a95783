const OPEN = '<think>';
const CLOSE = '</think>';
/** How reasoning tends to begin. A wrong guess costs only the streaming of one reply. */
const MUSING =
  /^(?:(?:okay|ok|alright|hmm+|so|first|we need|let me|let's|the user|i need)\b|嗯|好的|好，|首先|用户|我需要)/i;

/** Whether a model reasons in its content without an opening tag: `unknown` until one reply has shown it. */
export type ReasoningHabit = 'untagged' | 'plain' | 'unknown';

function partialTagLength(text: string): number {
  const start = text.lastIndexOf('<');
  return start >= 0 && CLOSE.startsWith(text.slice(start)) ? text.length - start : 0;
}

/**
 * Takes reasoning out of a reply's content. Text that was shown cannot be taken back, and untagged reasoning
 * looks like an answer until its closing tag, so the start is held until `release`, or longer if it is suspect.
 */
export class ReasoningFilter {
  private held = '';
  private released = false;
  private answering = false;
  private started = false;
  private sawUntagged = false;

  constructor(private habit: ReasoningHabit) {}

  /** Gives the text that may be shown now. */
  push(content: string): string {
    const searchFrom = Math.max(0, this.held.length - CLOSE.length);
    this.held += content;
    const close = this.held.indexOf(CLOSE, searchFrom);
    if (close >= 0) {
      this.sawUntagged ||= !this.opensWithTag();
      const rest = this.held.slice(close + CLOSE.length);
      [this.held, this.answering] = ['', true];
      return this.push(rest);
    }
    this.answering ||= this.released && !this.isSuspect();
    return this.answering ? this.take(this.held.length - partialTagLength(this.held)) : '';
  }

  /** Stops holding a start that does not look like reasoning. */
  release(): string {
    this.released = true;
    return this.push('');
  }

  /** The server sends reasoning in a field of its own, so the content needs no wait. */
  trust(): void {
    [this.habit, this.released] = ['plain', true];
  }

  /** For a reply that finished: what was held and never closed is its answer, unless it opened with the tag. */
  end(): string {
    return !this.answering && this.opensWithTag() ? '' : this.take(this.held.length);
  }

  /** What a finished reply showed. */
  get learnedHabit(): ReasoningHabit {
    if (this.sawUntagged) return 'untagged';
    return this.habit === 'unknown' && this.started ? 'plain' : this.habit;
  }

  private opensWithTag(): boolean {
    return this.held.trimStart().startsWith(OPEN);
  }

  private isSuspect(): boolean {
    const start = this.held.trimStart();
    if (OPEN.startsWith(start.slice(0, OPEN.length))) return true;
    return this.habit === 'untagged' || (this.habit === 'unknown' && MUSING.test(start));
  }

  private take(length: number): string {
    const text = this.held.slice(0, length);
    this.held = this.held.slice(length);
    const shown = this.started ? text : text.trimStart();
    this.started ||= shown !== '';
    return shown;
  }
}
