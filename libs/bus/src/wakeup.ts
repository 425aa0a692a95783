/** Lets one loop sleep until there may be work. A wake-up that comes while it is busy is kept. */
export class Wakeup {
  private pending = false;
  private resume?: () => void;

  readonly wake = (): void => {
    this.pending = true;
    this.resume?.();
  };

  /** Resolves at the next wake-up, after `timeoutMs`, or when `signal` aborts. */
  async wait(timeoutMs: number, signal?: AbortSignal): Promise<void> {
    if (!this.pending && !signal?.aborted) {
      const timer = setTimeout(this.wake, timeoutMs);
      signal?.addEventListener('abort', this.wake);
      await new Promise<void>((resolve) => (this.resume = resolve));
      signal?.removeEventListener('abort', this.wake);
      clearTimeout(timer);
    }
    this.pending = false;
  }
}
