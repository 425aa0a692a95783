/** The traditional characters of the vocabulary's words, each followed by the form that it is listed under. */
const SIMPLIFIED = new Map(
  `檔档 為为 尋寻 於于 錄录 號号 連连 結结 統统 擁拥 幫帮 沒没 組组 裡里 裏里 範范 資资 夾夹 時时 內内 動动 過过
   個个 這这 們们 來来 與与 並并 將将 從从 後后 開开 頭头 間间 當当 現现 顯显 詢询 檢检 徑径 層层 級级 遞递 歸归
   權权 屬属 戶户 帳账 賬账 執执 讀读 寫写 鐘钟 週周 舊旧 變变 創创 產产 編编 輯辑 稱称 綴缀 擴扩 隱隐 誌志 軟软
   鏈链 體体 積积 節节 機机 務务 腦脑 盤盘 區区 關关 鍵键 詞词 則则 達达 請请 謝谢 麼么 嗎吗 還还 給给 條条 數数
   計计 總总 兩两 幾几 萬万 僅仅 棄弃 錯错 誤误 訊讯 報报 異异 壓压 縮缩 圖图 視视 頻频 腳脚 備备 臨临 證证 書书
   設设 刪删 複复 製制 換换 啟启 殺杀 裝装 訪访 問问 佔占 滿满 較较 對对 樣样 預预 覽览 載载 導导 輸输 詳详 細细
   該该 應应 會会 帶带 據据 類类 別别 無无 論论 邊边 剛刚 點点 約约 額额 遠远 紀纪 記记 處处 參参 員员 習习 練练
   煩烦 題题`
    .split(/\s+/)
    .map((pair) => [pair.charAt(0), pair.charAt(1)]),
);
const TRADITIONAL = new RegExp(`[${[...SIMPLIFIED.keys()].join('')}]`, 'g');

/** For reading the wording only: names and text keep the characters that were typed. */
export const simplified = (text: string): string => text.replace(TRADITIONAL, (each) => SIMPLIFIED.get(each) ?? each);
