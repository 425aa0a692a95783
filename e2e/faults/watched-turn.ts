import type { FleetfindClient, TurnStream } from '@fleetfind/client';
import type { FleetfindError, TurnEvent, TurnRequest } from '@fleetfind/contracts';
import type { EventOf } from '@fleetfind/testkit';

const RESUMES_BY_HAND = 10;

/** A turn as its user sees it, through the real client and every break. */
export class WatchedTurn {
  readonly events: TurnEvent[] = [];
  readonly finished: Promise<void>;
  /** The reader takes nothing more until this settles. */
  stall: Promise<unknown> = Promise.resolve();
  private readonly stream: TurnStream;

  constructor(client: FleetfindClient, request: TurnRequest) {
    const onEvents = async (events: TurnEvent[]): Promise<void> => {
      this.events.push(...events);
      await this.stall;
    };
    this.stream = client.stream({ request }, { onEvents });
    this.finished = this.read();
    // The round meets a failure when it awaits `finished`.
    this.finished.catch(() => undefined);
  }

  get turnId(): string {
    return this.of('turn')[0]?.turnId ?? '';
  }

  of<Type extends TurnEvent['type']>(type: Type): EventOf<Type>[] {
    return this.events.filter((event): event is EventOf<Type> => event.type === type);
  }

  linesOf(host: string): string[] {
    const found = this.events.flatMap((event) =>
      (event.type === 'result' || event.type === 'lines') && event.host === host ? (event.matches ?? []) : [],
    );
    return found.map(({ text }) => text);
  }

  close(): void {
    this.stream.close();
  }

  /** When the client gives up on a long outage, its user presses the button that resumes. */
  private async read(): Promise<void> {
    for (let resumes = 0; ; resumes++) {
      try {
        await this.stream.read();
        return;
      } catch (error) {
        const { status } = error as FleetfindError;
        if (resumes === RESUMES_BY_HAND || (status >= 400 && status < 500)) throw error;
      }
    }
  }
}
