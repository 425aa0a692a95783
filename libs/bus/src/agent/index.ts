export { Wakeup } from '../wakeup';
export type { ClaimedJob } from './claimed-job';
export { createHostConnection, HostLink, type HostCredentials, type JobTaker } from './host-link';
