import {
  EMPTY_TURN,
  needsSignIn,
  reduceTurn,
  type Connection,
  type TurnSource,
  type TurnState,
  type TurnStream,
} from '@fleetfind/client';
import type { ConversationTurn, Query, TurnEvent, TurnRequest } from '@fleetfind/contracts';
import { api } from '../session/api';
import { endSession, setDenied } from '../session/session-store';
import { abridge, ABRIDGED_HITS, fromTranscript, hitsIn, mayBeAbridged, whileReplaying } from './abridging';
import { FrameStore } from './frame-store';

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
let turnsMade = 0;

/** The more hits there are, the longer new ones wait, as listing them costs more. */
const drawingWaitMs = (state: TurnState): number => Math.min(hitsIn(state) / 500, 300);

/** One question and its answer, whether it is new, was left running, or comes from the history. */
export class Turn {
  readonly key = turnsMade++;
  readonly store: FrameStore<TurnSnapshot>;
  private stream?: TurnStream;
  private actionsDue = false;

  private constructor(
    readonly asked: { message?: string; query?: Query },
    initial: TurnSnapshot,
    private readonly onMilestone: (turn: Turn) => void,
  ) {
    this.store = new FrameStore(initial);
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
    const state = running ? EMPTY_TURN : fromTranscript(transcript);
    const turn = new Turn(
      { message, query },
      { turnId, state, replayable, abridged: mayBeAbridged(state), phase: running ? 'running' : 'ended' },
      onMilestone,
    );
    if (running) turn.listen({ turnId });
    return turn;
  }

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
    this.store.update({ phase: 'replaying' });
    this.listen({ turnId });
  }

  /** Frees the memory of all but its first hits, and gives how many it still holds. */
  shed(allowed: number): number {
    const { phase, state } = this.current;
    if (phase !== 'ended' || hitsIn(state) <= Math.max(allowed, ABRIDGED_HITS)) return hitsIn(state);
    this.stream = undefined;
    this.store.update({ abridged: true, state: abridge(state) });
    return ABRIDGED_HITS;
  }

  /** True once, and only on the page that asked: reading a turn again must not download or export again. */
  takeActions(): boolean {
    const due = this.actionsDue;
    this.actionsDue = false;
    return due;
  }

  /** After the connection was given up. */
  resume(): void {
    this.store.update({ connection: undefined });
    // Every failure has reached onConnection.
    this.stream?.read().catch(() => undefined);
  }

  async stop(): Promise<void> {
    if (this.current.phase !== 'running') return;
    this.store.update({ phase: 'stopping' });
    if (this.current.connection?.state === 'given-up') this.resume();
    try {
      await this.stream?.cancel();
    } catch (error) {
      if (this.running) this.store.update({ phase: 'running' });
      throw error;
    }
    // The request never got through, and must not be sent after all.
    if (this.running && !this.turnId) {
      this.close();
      this.store.update({ phase: 'ended', connection: undefined });
    }
  }

  /** Stops reading. The hosts go on. */
  close(): void {
    this.stream?.close();
  }

  private get current(): TurnSnapshot {
    return this.store.latest;
  }

  private listen(source: TurnSource): void {
    const stored = this.current.phase === 'replaying' ? this.current.state : undefined;
    let state = EMPTY_TURN;
    const onEvents = (events: TurnEvent[]): void => {
      const hadId = this.current.turnId !== undefined;
      const hadHits = hitsIn(state) > 0;
      state = reduceTurn(state, events);
      const waitMs = hadHits && !state.done ? drawingWaitMs(state) : 0;
      if (stored?.done && !state.done) return this.store.update({ state: whileReplaying(stored, state) }, waitMs);
      const ended = state.done !== undefined && this.running;
      const phase = state.done ? 'ended' : this.current.phase;
      this.store.update({ state, phase, abridged: false, turnId: state.turn?.turnId }, waitMs);
      if (!hadId || ended) this.onMilestone(this);
    };
    this.stream = api.stream(source, { onEvents, onConnection: (connection) => this.connectionChanged(connection) });
    this.resume();
  }

  private connectionChanged(connection: Connection): void {
    this.store.update({ connection });
    if (connection.state === 'restored') {
      const fade = (): unknown =>
        this.current.connection === connection && this.store.update({ connection: undefined });
      setTimeout(fade, RESTORED_SHOWN_MS);
    }
    if (connection.state !== 'refused') return;
    this.store.update({ phase: 'ended', replayable: false });
    if (needsSignIn(connection.error)) endSession();
    else if (connection.error.status === 403) setDenied(connection.error);
  }
}
