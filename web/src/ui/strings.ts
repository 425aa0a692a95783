import { defineStrings } from '../i18n/define-strings';

export const useStrings = defineStrings(
  {
    close: 'Close',
    cancel: 'Cancel',
    copy: 'Copy',
    copied: 'Copied',
    copyFailed: 'The browser refused to copy. Select the text and copy it by hand.',
    loading: 'Loading…',
    tryAgain: 'Try again',
  },
  {
    close: '关闭',
    cancel: '取消',
    copy: '复制',
    copied: '已复制',
    copyFailed: '浏览器拒绝了复制，请选中文字后手动复制。',
    loading: '加载中…',
    tryAgain: '重试',
  },
);
