const absent = (..._arguments: unknown[]): Promise<never> =>
  Promise.reject(new Error('This engine cannot read files.'));

export const inspectFiles = absent;
export const followFiles = absent;
export const previewFile = absent;
export const downloadFile = absent;
