import { Injectable } from '@nestjs/common';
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

  constructor({ env }: GatewaySettings) {
    const read = (name: string, fallback: number): number => {
      const value = Number(env[name] || fallback);
      if (!(value > 0 && Number.isFinite(value)))
        throw new Error(`${name} must be a positive number, not "${env[name]}".`);
      return value;
    };
    this.turnsPerUser = read('FLEETFIND_TURNS_PER_USER', 32);
    this.turnBytes = read('FLEETFIND_TURN_MB', 256) * MB;
    this.followBytes = read('FLEETFIND_FOLLOW_MB', 16) * MB;
    this.logBytes = read('FLEETFIND_LOGS_MB', 512) * MB;
    this.loggedTurns = read('FLEETFIND_LOGGED_TURNS', 5_000);
    this.logMs = read('FLEETFIND_LOG_HOURS', 24) * 3_600_000;
    this.hostBytes = read('FLEETFIND_HOST_MB', 256) * MB;
  }
}
