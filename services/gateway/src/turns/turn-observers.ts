import type { DoneEvent, ToolCallEvent, TurnEvent } from '@fleetfind/contracts';
import { Injectable } from '@nestjs/common';
import type { TurnRecord } from './turn-record';

export interface TurnResult {
  done: DoneEvent;
  durationMs: number;
  firstHitMs?: number;
  /** The turn's events through `done`, with deltas joined, no progress, and only the first hits. */
  transcript: TurnEvent[];
}

/** After a takeover, a call may be repeated for the same turn or search. */
export interface TurnObserver {
  /** Before the turn's first event can be read. */
  started?(record: TurnRecord): Promise<void>;
  /** Before any host is asked. */
  searching?(record: TurnRecord, call: ToolCallEvent): Promise<void>;
  /** Before `done` can be read. */
  ended?(record: TurnRecord, result: TurnResult): Promise<void>;
}

/** Lets other modules keep their own records of turns without the turns module knowing them. */
@Injectable()
export class TurnObservers {
  private readonly observers: TurnObserver[] = [];

  add(observer: TurnObserver): void {
    this.observers.push(observer);
  }

  async notify(call: (observer: TurnObserver) => Promise<void> | undefined): Promise<void> {
    await Promise.all(this.observers.map(async (observer) => call(observer)));
  }
}
