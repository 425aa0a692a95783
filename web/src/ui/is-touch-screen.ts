const coarse = matchMedia('(pointer: coarse)');

export const isTouchScreen = (): boolean => coarse.matches;
