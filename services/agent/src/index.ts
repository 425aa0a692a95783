export type { AgentSettings } from './agent-settings';
export { diagnoseAgent, type Finding } from './diagnose';
export { enrol } from './enrolment';
export { readIdentity } from './identity';
export { serveHost, type HostService } from './serve-host';
export { startAgent, type RunningAgent } from './start-agent';
