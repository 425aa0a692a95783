import type { Outcome } from '@fleetfind/contracts';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { TurnObservers } from '../turns/turn-observers';
import { AuditTrail } from './audit-trail';

/** The details of a `turn.end` entry. */
export type TurnFigures = {
  turnId: string;
  outcome: Outcome;
  searched: boolean;
  hits: number;
  durationMs: number;
  firstHitMs?: number;
};

/** Records what was searched and how it went. The words of a request stay with its owner. */
@Injectable()
export class TurnAudit implements OnModuleInit {
  constructor(
    private readonly observers: TurnObservers,
    private readonly trail: AuditTrail,
  ) {}

  onModuleInit(): void {
    this.observers.add({
      searching: ({ turnId, principal: { name, credentialId } }, { searchId, args, planner, hosts }) => {
        const details = { query: args, hosts: hosts.length, planner, turnId, credentialId };
        return this.trail.record(name, 'search', details, { turnId, subject: searchId });
      },
      ended: ({ turnId, principal }, { done, durationMs, firstHitMs, transcript }) => {
        const searched = transcript.some(({ type }) => type === 'tool_call');
        const { outcome, total: hits } = done;
        const figures: TurnFigures = { outcome, hits, durationMs, firstHitMs, searched, turnId };
        return this.trail.record(principal.name, 'turn.end', figures, { turnId, subject: 'end' });
      },
    });
  }
}
