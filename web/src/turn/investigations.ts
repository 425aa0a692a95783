import { lazyPart } from '../app/lazy-part';

export const CompareView = lazyPart('CompareView', () => import('../investigate/compare-view'));
export const DiskUsageView = lazyPart('DiskUsageView', () => import('../investigate/disk-usage-view'));
export const TimelineView = lazyPart('TimelineView', () => import('../investigate/timeline-view'));
export const ExportButton = lazyPart('ExportButton', () => import('../investigate/export-button'));
export const SaveSearchButton = lazyPart('SaveSearchButton', () => import('../investigate/save-search-button'));
export const FilePreview = lazyPart('FilePreview', () => import('../investigate/file-preview'));
