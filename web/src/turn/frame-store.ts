const FRAME_MS = 16;

/** A value that changes more often than it can be drawn. Its subscribers hear of it once an animation frame at most. */
export class FrameStore<Value> {
  private published: Value;
  private timer?: ReturnType<typeof setTimeout>;
  private frameDue = false;
  private readonly listeners = new Set<() => void>();

  constructor(private value: Value) {
    this.published = value;
  }

  get latest(): Value {
    return this.value;
  }

  readonly snapshot = (): Value => this.published;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** A change that may not wait takes along those that were waiting. */
  update(change: Partial<Value>, mayWaitMs = 0): void {
    this.value = { ...this.value, ...change };
    if (this.frameDue) return;
    if (mayWaitMs < FRAME_MS) this.publishInNextFrame();
    else this.timer ??= setTimeout(() => this.publishInNextFrame(), mayWaitMs);
  }

  private publishInNextFrame(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.frameDue = true;
    requestAnimationFrame(() => {
      this.frameDue = false;
      this.published = this.value;
      for (const listener of this.listeners) listener();
    });
  }
}
