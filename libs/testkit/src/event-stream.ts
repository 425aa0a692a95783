import type { DoneEvent, TurnEvent } from '@fleetfind/contracts';

export type EventOf<Type extends TurnEvent['type']> = Extract<TurnEvent, { type: Type }>;

/** Reads an SSE response only as far as asked, and keeps its exact text. It shares no code with the real client. */
export class EventStream {
  readonly events: TurnEvent[] = [];
  /** The id of each event. */
  readonly ids: string[] = [];
  raw = '';
  private unparsed = '';
  private readonly reader: ReadableStreamDefaultReader<string>;

  constructor(readonly response: Response) {
    this.reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  }

  of<Type extends TurnEvent['type']>(type: Type): EventOf<Type>[] {
    return this.events.filter((event): event is EventOf<Type> => event.type === type);
  }

  get turnId(): string {
    return this.of('turn')[0]!.turnId;
  }

  get done(): DoneEvent | undefined {
    return this.of('done')[0];
  }

  get text(): string {
    return this.of('delta')
      .map(({ content }) => content)
      .join('');
  }

  /** The paths of the hits, sorted. */
  get files(): string[] {
    return this.of('result')
      .map(({ file }) => file)
      .sort();
  }

  /** Each host's state, by name. */
  get states(): Record<string, string> {
    return Object.fromEntries(this.of('host').map(({ host, state }) => [host, state]));
  }

  /** Rejects if the stream ends or breaks first. */
  async readUntil(condition: (stream: this) => unknown): Promise<this> {
    while (!condition(this))
      if (!(await this.readMore())) throw new Error(`The stream ended early:\n${this.raw.slice(-3_000)}`);
    return this;
  }

  /** Reads to a clean end, and rejects on a broken connection. */
  async finish(): Promise<this> {
    while (await this.readMore());
    return this;
  }

  async close(): Promise<void> {
    await this.reader.cancel().catch(() => undefined);
  }

  private async readMore(): Promise<boolean> {
    const { value, done } = await this.reader.read();
    if (done) return false;
    this.raw += value;
    const frames = (this.unparsed + value).split('\n\n');
    this.unparsed = frames.pop() ?? '';
    for (const frame of frames) {
      const [, data, id] = /^(?:: keep-alive\n)*data: ([^\n]+)\nid: ([^\n]+)$/.exec(frame) ?? [];
      if (!data || !id) throw new Error(`Not a well-formed event: ${frame}`);
      this.events.push(JSON.parse(data) as TurnEvent);
      this.ids.push(id);
    }
    return true;
  }
}
