import { lazyPart } from '../app/lazy-part';

export const CompareView = lazyPart('CompareView', () => import('../investigate/compare-view'));
export const DiskUsageView = lazyPart('DiskUsageView', () => import('../investigate/disk-usage-view'));
export const TimelineView = lazyPart('TimelineView', () => import('../investigate/timeline-view'));
export const FilePreview = lazyPart('FilePreview', () => import('../investigate/file-preview'));
