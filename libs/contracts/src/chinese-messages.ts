/**
 * The sentences that people meet most in errors and in the reasons of hosts, by their English. `{0}` stands for a
 * value, which is passed on as it is.
 */
export const CHINESE_MESSAGES: Record<string, string> = {
  // Hosts
  'No agent is connected.': '代理未连接。',
  'It was last seen at {0}.': '最后在线时间：{0}。',
  'It has never connected.': '它从未连接过。',
  'The agent stopped during the search.': '代理在搜索过程中停止了。',
  'The agent was shut down during the search.': '代理在搜索过程中被关闭了。',
  'The agent went away before it took the search.': '代理在接手搜索之前断开了。',
  'The agent did not finish within {0} s.': '代理未能在 {0} 秒内完成。',
  'The agent did not start within {0} s: it is busy or frozen.': '代理未能在 {0} 秒内开始：它正忙或已卡住。',
  "Several machines share this host's identity: {0}.": '多台机器在共用这台主机的身份：{0}。',
  "On each copy, delete the agent's data directory and join again under another name.":
    '请在每台副本上删除代理的数据目录，并换一个名字重新加入。',
  'Its agent cannot do {0}.': '它的代理不支持 {0}。',
  'Upgrade the agent.': '请升级代理。',
  'Outside what may be searched on this host: {0}.': '不在这台主机允许搜索的范围内：{0}。',
  'Search within the allowed roots: {0}.': '请在允许的根目录内搜索：{0}。',
  'No root is open to you here.': '这里没有对你开放的根目录。',
  'The search reached its limit of {0} hits.': '搜索已达到 {0} 项结果的上限。',
  'The turn reached its limit of {0} MB of results.': '本轮结果已达到 {0} MB 的上限。',

  // Queries
  'No host matches "{0}".': '没有主机匹配“{0}”。',
  'The selectors leave out every host.': '这些条件排除了所有主机。',
  'A comma means both; give each host a selector of its own.': '逗号表示“同时满足”，请为每台主机单独写一个条件。',
  'Hosts: {0}': '现有主机：{0}',
  'No host has {0}.': '所有主机上都没有 {0}。',
  'Check the spelling and the case.': '请检查拼写和大小写。',
  'The regular expression "{0}" cannot be used: {1}.': '正则表达式“{0}”无法使用：{1}。',
  "Correct it (the syntax is ripgrep's), or leave out regex to search for the text as it is.":
    '请改正它（语法同 ripgrep），或者不用正则，按原文搜索。',
  'You have {0} turns running, which is the limit.': '你已有 {0} 个搜索在进行，达到了上限。',
  'Cancel one or wait.': '请取消一个，或稍候。',
  'These events have expired or were trimmed.': '这些结果已过期或已被清理。',
  'Run the search again.': '请重新搜索。',
  'You have no such conversation.': '你没有这个对话。',
  'It may have been deleted or have expired.': '它可能已被删除或已过期。',

  // Files
  'That path is outside what may be read on this host.': '该路径不在这台主机允许读取的范围内。',
  'Choose one inside its roots.': '请选择其根目录内的路径。',
  'That file is a secret, so its contents stay on the host.': '该文件属于机密，内容不会离开主机。',
  "The host's configuration can allow it.": '可以在主机的配置中允许读取。',
  'There is no such file on this host.': '这台主机上没有该文件。',
  'It may have been moved or rotated: search for it again.': '它可能已被移动或轮转，请重新搜索。',
  'The agent cannot read that file.': '代理无法读取该文件。',
  'Check its permissions and the disk that holds it.': '请检查它的权限和所在的磁盘。',
  'That compressed file is damaged.': '该压缩文件已损坏。',
  'Download it to recover what is left.': '可以下载后恢复剩余内容。',

  // Signing in, and rights
  'The name or password is wrong.': '用户名或密码不正确。',
  'The token is wrong, expired or revoked.': '令牌不正确、已过期或已被吊销。',
  'Ask an admin for a new one.': '请向管理员申请新的。',
  'The sign-in link is wrong or has expired.': '登录链接不正确或已过期。',
  'Make a new one, or sign in with a password or token.': '请重新生成，或用密码、令牌登录。',
  'This needs the {0} role; yours is {1}.': '这需要 {0} 角色，而你是 {1}。',
  'Ask an admin.': '请联系管理员。',
  'A viewer may search names and metadata, but not contents.': 'viewer 只能搜索文件名和元数据，不能搜索内容。',
  'Ask an admin for the searcher role.': '请向管理员申请 searcher 角色。',

  // The gateway
  'The connection to the gateway failed ({0}).': '连接网关失败（{0}）。',
  'The server answered {0} with {1}, not as fleetfind does.': '服务器返回了 {0}（{1}），这不是 fleetfind 的响应。',
  "Check the gateway's address, and any proxy before it.": '请检查网关地址及其前面的代理。',
  'The gateway fell silent.': '网关没有响应。',
  'Check the network and try again.': '请检查网络后重试。',
  'Redis is unreachable or out of memory.': 'Redis 无法连接或内存不足。',
  'Try again in a moment.': '请稍后重试。',
  'Try again in {0} s.': '请在 {0} 秒后重试。',

  // Models
  'The model server could not be reached.': '无法连接模型服务。',
  'Check that it runs, and check OPENAI_BASE_URL.': '请确认它在运行，并检查 OPENAI_BASE_URL。',
  'The model server refused the key ({0}).': '模型服务拒绝了密钥（{0}）。',
  'Check OPENAI_API_KEY.': '请检查 OPENAI_API_KEY。',
  'The model server knows no model "{0}" at that address.': '该地址的模型服务没有模型“{0}”。',
  'Check FLEETFIND_MODEL, and OPENAI_BASE_URL, which mostly ends in /v1.':
    '请检查 FLEETFIND_MODEL 和 OPENAI_BASE_URL（通常以 /v1 结尾）。',
  'The model server is over its rate limit or quota.': '模型服务超出了速率限制或配额。',
  'Wait, or check the account.': '请稍候，或检查账户。',
  'The model server reported an error: {0}. Ask again, or check its log.':
    '模型服务报错：{0}。请再问一次，或查看它的日志。',
  "The model's reply ended before it was finished.": '模型的回答中途断开了。',
  "Ask again; if it recurs, check the model server's log,": '请再问一次；若再次发生，请查看模型服务的日志，',
  'and that OPENAI_BASE_URL names a streaming OpenAI-compatible API, which mostly ends in /v1.':
    '并确认 OPENAI_BASE_URL 是支持流式输出的 OpenAI 兼容接口（通常以 /v1 结尾）。',
  'The model was silent for {0} s.': '模型 {0} 秒没有响应。',
  'The model took more than {0} s.': '模型用时超过了 {0} 秒。',
  'Ask again, or raise {0}.': '请再问一次，或调大 {0}。',
  'The model made an invalid call: {0}': '模型发出了无效的调用：{0}',
};
