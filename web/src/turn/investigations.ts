import { mount } from '../app/mounts';
import type { FileTarget, SearchViewProps } from './search-view';

export const CompareView = mount<SearchViewProps>('investigate/compare-view', 'CompareView');
export const DiskUsageView = mount<SearchViewProps>('investigate/disk-usage-view', 'DiskUsageView');
export const TimelineView = mount<SearchViewProps>('investigate/timeline-view', 'TimelineView');
export const ExportButton = mount<SearchViewProps>('investigate/export-button', 'ExportButton');
export const SaveSearchButton = mount<SearchViewProps>('investigate/save-search-button', 'SaveSearchButton');
export const FilePreview = mount<{ target: FileTarget; onClose: () => void }>(
  'investigate/file-preview',
  'FilePreview',
);
