import { agentSettings, type HostFlags } from './agent-settings';
import { loadAgent } from './bundles';
import { runService, stopRequested } from './lifetime';

export function runAgent(flags: HostFlags & { enrolOnly?: boolean }): Promise<void> {
  return runService(async (onExit) => {
    const settings = await agentSettings(flags);
    const agent = await (await loadAgent()).startAgent(settings);
    onExit(() => agent.close());
    const stop = stopRequested();
    console.log(`fleetfind agent ${flags.enrolOnly ? 'enrolled' : 'serving'} as ${agent.name}`);
    if (!flags.enrolOnly) await Promise.race([stop, agent.stopped]);
  });
}
