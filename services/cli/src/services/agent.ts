import { agentSettings, noteMissingRoots, type HostFlags } from './agent-settings';
import { loadAgent } from './bundles';
import { runService, stopRequested } from './lifetime';
import { claimDataDirectory } from './private-files';

export function runAgent(flags: HostFlags & { enrolOnly?: boolean }): Promise<void> {
  return runService(async (onExit) => {
    const settings = await agentSettings(flags);
    await claimDataDirectory(settings.dataDir, 'identity.json');
    const { enrol, startAgent } = await loadAgent();
    if (flags.enrolOnly) return console.log(`fleetfind agent enrolled as ${(await enrol(settings)).enrolled.name}`);

    noteMissingRoots(settings);
    const agent = await startAgent(settings);
    onExit(() => agent.close());
    const stop = stopRequested();
    console.log(`fleetfind agent serving as ${agent.name}`);
    await Promise.race([stop, agent.stopped]);
  });
}
