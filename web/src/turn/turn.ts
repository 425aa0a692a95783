import {
  EMPTY_TURN,
  needsSignIn,
  reduceTurn,
  type Connection,
  type SearchState,
  type TurnSource,
  type TurnState,
  type TurnStream,
} from '@fleetfind/client';
import type { ConversationTurn, Query, TurnEvent, TurnRequest } from '@fleetfind/contracts';
import { api } from '../session/api';
import { endSession, setDenied } from '../session/session-store';

export interface TurnSnapshot {
  turnId?: string;
  state: TurnState;
  /** `replaying`: it has ended, and all of its events are being read again. */
  phase: 'running' | 'stopping' | 'replaying' | 'ended';
  connection?: Connection;
  replayable: boolean;
  /** Results may be missing here that the turn had. */
  abridged?: boolean;
}

const RESTORED_SHOWN_MS = 4_000;
const SHED_TO = 200;
let turnsMade = 0;

export const hitsIn = ({ searches }: TurnState): number => searches.reduce((sum, { hits }) => sum + hits.length, 0);

const hitsReported = ({ hostEnds }: SearchState): number =>
  [...hostEnds.values()].reduce((sum, { hits }) => sum + hits, 0);

/** A transcript keeps only the first results. The total tells of missing hits, but not of missing lines or sums. */
function mayBeAbridged(state: TurnState): boolean {
  const uncounted = ({ query }: SearchState): unknown => query.totals ?? query.follow ?? query.content?.maxLines;
  return hitsIn(state) < (state.done?.total ?? 0) || state.searches.some(uncounted);
}

/** One question and its answer, whether it is new, was left running, or comes from the history. */
export class Turn {
  readonly key = turnsMade++;
  private current: TurnSnapshot;
  private published: TurnSnapshot;
  private stream?: TurnStream;
  private scheduled = false;
  private actionsDue = false;
  private readonly listeners = new Set<() => void>();

  private constructor(
    readonly asked: { message?: string; query?: Query },
    initial: TurnSnapshot,
    private readonly onMilestone: (turn: Turn) => void,
  ) {
    this.current = this.published = initial;
  }

  /** `onMilestone` hears when the turn has got its id, and when it has ended. */
  static start(request: TurnRequest, onMilestone: (turn: Turn) => void): Turn {
    const { message, query } = request;
    const turn = new Turn({ message, query }, { state: EMPTY_TURN, phase: 'running', replayable: true }, onMilestone);
    turn.actionsDue = true;
    turn.listen({ request });
    return turn;
  }

  static restore(stored: ConversationTurn, onMilestone: (turn: Turn) => void): Turn {
    const { message, query, turnId, replayable, outcome, transcript } = stored;
    const running = !outcome && replayable;
    const state = running ? EMPTY_TURN : reduceTurn(EMPTY_TURN, transcript);
    for (const search of state.searches) search.hitCount = Math.max(search.hitCount, hitsReported(search));
    const turn = new Turn(
      { message, query },
      { turnId, state, replayable, abridged: mayBeAbridged(state), phase: running ? 'running' : 'ended' },
      onMilestone,
    );
    if (running) turn.listen({ turnId });
    return turn;
  }

  readonly snapshot = (): TurnSnapshot => this.published;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  get turnId(): string | undefined {
    return this.current.turnId;
  }

  get running(): boolean {
    return this.current.phase === 'running' || this.current.phase === 'stopping';
  }

  /** Loads every hit of an ended turn, if only its first ones are here. */
  replay(): void {
    const { turnId, phase, replayable, abridged } = this.current;
    if (!turnId || phase !== 'ended' || !replayable || !abridged) return;
    this.update({ phase: 'replaying' });
    this.listen({ turnId });
  }

  /** Frees the memory of all but its first hits, and gives how many it still holds. */
  shed(allowed: number): number {
    const { phase, state } = this.current;
    if (phase !== 'ended' || hitsIn(state) <= Math.max(allowed, SHED_TO)) return hitsIn(state);
    const abridge = (search: SearchState): SearchState => ({
      ...search,
      hits: search.hits.slice(0, SHED_TO),
      lines: search.lines.slice(0, SHED_TO),
      ledger: { ...search.ledger, hitsByFile: new Map() },
    });
    this.stream = undefined;
    this.update({ abridged: true, state: { ...state, searches: state.searches.map(abridge) } });
    return SHED_TO;
  }

  /** True once, and only on the page that asked: reading a turn again must not download or export again. */
  takeActions(): boolean {
    const due = this.actionsDue;
    this.actionsDue = false;
    return due;
  }

  /** After the connection was given up. */
  resume(): void {
    this.update({ connection: undefined });
    // Every failure has reached onConnection.
    this.stream?.read().catch(() => undefined);
  }

  async stop(): Promise<void> {
    if (this.current.phase !== 'running') return;
    this.update({ phase: 'stopping' });
    if (this.current.connection?.state === 'given-up') this.resume();
    try {
      await this.stream?.cancel();
    } catch (error) {
      if (this.running) this.update({ phase: 'running' });
      throw error;
    }
    // The request never got through, and must not be sent after all.
    if (this.running && !this.turnId) {
      this.close();
      this.update({ phase: 'ended', connection: undefined });
    }
  }

  /** Stops reading. The hosts go on. */
  close(): void {
    this.stream?.close();
  }

  private listen(source: TurnSource): void {
    let state = EMPTY_TURN;
    const onEvents = (events: TurnEvent[]): void => {
      const hadId = this.current.turnId !== undefined;
      const hadHits = hitsIn(state) > 0;
      state = reduceTurn(state, events);
      // A replay takes over once it has more to show than is there already.
      if (!state.done && this.current.state.done && hitsIn(state) <= hitsIn(this.current.state)) return;
      const ended = state.done !== undefined && this.running;
      const phase = state.done ? 'ended' : this.current.phase;
      this.update({ state, phase, abridged: false, turnId: state.turn?.turnId }, hadHits && !state.done);
      if (!hadId || ended) this.onMilestone(this);
    };
    this.stream = api.stream(source, { onEvents, onConnection: (connection) => this.connectionChanged(connection) });
    this.resume();
  }

  private connectionChanged(connection: Connection): void {
    this.update({ connection });
    if (connection.state === 'restored') {
      const fade = (): unknown => this.current.connection === connection && this.update({ connection: undefined });
      setTimeout(fade, RESTORED_SHOWN_MS);
    }
    if (connection.state !== 'refused') return;
    this.update({ phase: 'ended', replayable: false });
    if (needsSignIn(connection.error)) endSession();
    else if (connection.error.status === 403) setDenied(connection.error);
  }

  /** The page is told once an animation frame at most, and less often while hits pile up, as drawing them costs more. */
  private update(change: Partial<TurnSnapshot>, mayWait = false): void {
    this.current = { ...this.current, ...change };
    if (this.scheduled) return;
    this.scheduled = true;
    const publish = (): void => {
      this.scheduled = false;
      this.published = this.current;
      for (const listener of this.listeners) listener();
    };
    const waitMs = mayWait ? Math.min(hitsIn(this.current.state) / 500, 300) : 0;
    if (waitMs < 16) requestAnimationFrame(publish);
    else setTimeout(() => requestAnimationFrame(publish), waitMs);
  }
}
