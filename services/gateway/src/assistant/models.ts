import { FleetfindError } from '@fleetfind/contracts';
import { ChatClient, modelEnvShape, toModelSettings } from '@fleetfind/intent';
import { Injectable } from '@nestjs/common';
import { GatewaySettings } from '../app/gateway-settings';
import { Log } from '../app/log';
import { readEnv } from '../app/env-settings';

export interface ChosenModel {
  client: ChatClient;
  name: string;
}

/** The models that the operator configured. A key in the environment does not turn one on by itself. */
@Injectable()
export class Models {
  private readonly client?: ChatClient;

  constructor(settings: GatewaySettings, log: Log) {
    if (!settings.env.FLEETFIND_MODEL?.trim()) return;
    this.client = new ChatClient(toModelSettings(readEnv(settings, modelEnvShape)), (message) => log.warn(message));
  }

  get names(): string[] {
    return this.client?.settings.models ?? [];
  }

  /** The one asked for, else the default, else none. */
  choose(requested: string | undefined): ChosenModel | undefined {
    const { client, names } = this;
    const name = requested ?? names[0];
    if (name === undefined) return undefined;
    if (client && names.includes(name)) return { client, name };
    const remedy = names.length
      ? `Choose one of: ${names.join(', ')}.`
      : 'Leave model out, or have an admin set FLEETFIND_MODEL.';
    throw new FleetfindError(400, 'unknown-model', `No model "${name}" is configured. ${remedy}`);
  }
}
