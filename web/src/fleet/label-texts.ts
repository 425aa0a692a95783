import type { Labels } from '@fleetfind/contracts';

export const labelTexts = (labels: Labels): string[] => Object.entries(labels).map((pair) => pair.join('='));
