import { defineStrings } from '../i18n/define-strings';

export const useStrings = defineStrings(
  {
    coverage: 'Coverage',
    hits: '{count, plural, one {# hit} other {# hits}}',
    covered: '{done, number} of {total, plural, one {# host} other {# hosts}} covered',
    answered: '{done, number} of {total, plural, one {# host} other {# hosts}} answered',
    following: 'Following on {done, number} of {total, plural, one {# host} other {# hosts}}',
    scanned: '{count, number} scanned',
    withHits: '{count, number} with hits',
    empty: '{count, number} without hits',
    gaps: '{count, number} not covered',
    waiting: '{count, number} searching',
    map: 'Map of the hosts by state',
    retry: 'Retry {count, plural, one {this host} other {these # hosts}}',
    showAll: '{count, number} more',
    moreReasons: 'Show {count, plural, one {# more reason} other {# more reasons}}',
    state:
      '{state, select, complete {Complete} truncated {Cut by a limit} partial {Partial} timeout {Timed out} refused {Refused} offline {Offline} cancelled {Stopped} failed {Failed} other {Searching}}',
    skip: '{count, number} {reason, select, unreadable {unreadable} secret {withheld as secret} outside_roots {outside the allowed roots} mount {on mounts that are not searched} corrupt {corrupt} too_large {too large} no_timestamps {without readable timestamps} missing {missing} other {not read, being links}}',
  },
  {
    coverage: '覆盖情况',
    hits: '{count, number} 项结果',
    covered: '已覆盖 {done, number} / {total, number} 台主机',
    answered: '已返回 {done, number} / {total, number} 台主机',
    following: '正在跟踪 {done, number} / {total, number} 台主机',
    scanned: '已扫描 {count, number} 项',
    withHits: '{count, number} 台有结果',
    empty: '{count, number} 台无结果',
    gaps: '{count, number} 台未覆盖',
    waiting: '{count, number} 台搜索中',
    map: '各主机状态图',
    retry: '重试这 {count, number} 台主机',
    showAll: '另外 {count, number} 台',
    moreReasons: '显示另外 {count, number} 种原因',
    state:
      '{state, select, complete {已完成} truncated {已达上限} partial {部分完成} timeout {超时} refused {被拒绝} offline {离线} cancelled {已停止} failed {失败} other {搜索中}}',
    skip: '{count, number} 项{reason, select, unreadable {无法读取} secret {属于机密，未读取内容} outside_roots {不在允许的目录内} mount {位于不搜索的挂载点} corrupt {已损坏} too_large {过大} no_timestamps {没有可识别的时间戳} missing {不存在} other {是链接，未读取}}',
  },
);
