import { existsSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';

type GatewayBundle = typeof import('@fleetfind/gateway');
type AgentBundle = typeof import('@fleetfind/agent');

/** The build puts each service, and the console, next to the command. */
export function besideCommand(name: string): string {
  return fileURLToPath(new URL(name, import.meta.url));
}

export async function loadGateway(): Promise<GatewayBundle> {
  const file = besideCommand('gateway.js');
  if (!existsSync(file)) throw new Error('This package holds only the agent. Install the npm package for a gateway.');
  return import(pathToFileURL(file).href);
}

export function loadAgent(): Promise<AgentBundle> {
  return import(pathToFileURL(besideCommand('agent.js')).href);
}
