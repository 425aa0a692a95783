import { HOUR_MS } from '@fleetfind/contracts';
import { Injectable } from '@nestjs/common';
import { amount, readEnv, wholeNumber } from './env-settings';
import { GatewaySettings } from './gateway-settings';

const MB = 1024 * 1024;

/** The bounds on turns and hosts that an operator may change. */
@Injectable()
export class Capacity {
  readonly turnsPerUser: number;
  readonly turnBytes: number;
  readonly followBytes: number;
  readonly logBytes: number;
  readonly loggedTurns: number;
  readonly logMs: number;
  readonly hostBytes: number;

  constructor(settings: GatewaySettings) {
    const env = readEnv(settings, {
      FLEETFIND_TURNS_PER_USER: wholeNumber(32, 1e9),
      FLEETFIND_TURN_MB: amount(256),
      FLEETFIND_FOLLOW_MB: amount(16),
      FLEETFIND_LOGS_MB: amount(512),
      FLEETFIND_LOGGED_TURNS: wholeNumber(5_000, 1e9),
      FLEETFIND_LOG_HOURS: amount(24),
      FLEETFIND_HOST_MB: amount(256),
    });
    this.turnsPerUser = env.FLEETFIND_TURNS_PER_USER;
    this.turnBytes = env.FLEETFIND_TURN_MB * MB;
    this.followBytes = env.FLEETFIND_FOLLOW_MB * MB;
    this.logBytes = env.FLEETFIND_LOGS_MB * MB;
    this.loggedTurns = env.FLEETFIND_LOGGED_TURNS;
    this.logMs = env.FLEETFIND_LOG_HOURS * HOUR_MS;
    this.hostBytes = env.FLEETFIND_HOST_MB * MB;
  }
}
