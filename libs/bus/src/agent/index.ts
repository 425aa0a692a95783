export { Wakeup } from '../wakeup';
export type { ClaimedJob } from './claimed-job';
export { HostLink, probeRedis, type HostCredentials, type JobTaker } from './host-link';
