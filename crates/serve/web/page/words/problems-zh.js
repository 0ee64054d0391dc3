// The server's problems in Traditional Chinese, by the names of their Rust variants.

/** @type {Record<string, string | undefined>} */
export const problemsZh = {
  // Refusal
  TokenOccupied: "對手的指示物在那一格。",
  Confined: "這一方只能走移動盤的內圈。",
  UnevenSpread: "疫病必須放在本回合放得最少、而且還能放的格子。",
  NotARotation: "疫病的指示物繞中心旋轉後到不了那一格。",
  FifthMarker: "開局只放四個標記。",
  MarkersInLine: "開局的標記不可在同一橫列、直行或象限。",
  TerrainComplete: "地形已經擺完了。",
  TerrainIncomplete: "必須先擺完地形，才能繼續布置。",
  MarkersMissing: "必須先放好四個標記，才能放棋子或指示物。",
  OffTheBoard: "那一格不在棋盤上。",
  PieceCount: "放完標記之後、放指示物之前，要放剛好四枚棋子。",
  PieceOutOfOrder: "棋子要依醫生、疫病、醫生、疫病的順序放置。",
  PieceOnMarker: "棋子不能從標記上出發，因此每一界都要留兩個沒有標記的格子。",
  SecondToken: "指示物已經在移動盤上了。",
  TokenOutsideInner: "指示物必須從移動盤的內圈出發。",
  SetupUnfinished: "必須先完成開局布置，才能開始第一回合。",
  MarkerOnMarker: "開局的兩個標記不能放在同一格。",
  WorldTaken: "第二枚棋子必須放在另一界。",
  PieceOnPiece: "棋子不能放在另一枚棋子上。",
  NoRoute: "沒有棋子能走完移動盤這一格給出的步數。",
  PieceCannotWalk: "那一格沒有能走完這些步數的己方棋子。",
  NoRouteAfterRotation: "這樣旋轉之後，沒有棋子能走完步數。",
  NotOpen: "標記必須放在足跡上還能放的格子。",
  OffRoute: "那一格不是任何一條可行路線的下一格。",
  CureFirst: "醫生必須先治療足跡上有疫病標記的格子。",
  PanelCorner: "四個角落不屬於移動盤。",
  PanelCellExpected: "現在要選移動盤的格子，而不是棋盤的格子。",
  BoardCellExpected: "現在要選棋盤的格子，而不是移動盤的格子。",
  VoluntaryPass: "還有棋可走時不能虛手。",
  GameOver: "對局已經結束。",
  WrongSide: "現在輪到另一方。",
  TooFewDecisions: "這個回合還沒走完就中斷了。",
  TooManyDecisions: "這個回合已經走完，後面卻還有動作。",

  // DiagramError
  Terrain: "每一界至少要有兩格。",
  Stacks: "一格只能有 1 到 5 個標記，而且每一方在一個象限最多只能有一個據點。",
  Pieces: "雙方在每一界都要各有一枚棋子，而且不能重疊。",
  PieceOnSettlement: "棋子不能站在對手的據點上。",
  Tokens: "雙方的指示物都要在移動盤上，而且醫生的必須在內圈。",
  Setup: "還沒放指示物時，棋盤上必須是照順序進行的合法開局布置。",
  AlreadyWon: "輪到的一方早已獲勝。",

  // sgf::Fault
  NotACell: "棋譜中有不存在的格子：棋盤是 aa 到 ff，移動盤是 gg 到 kk。",
  NoTerrain: "棋譜在地形擺完之前就結束了。",
  BoardEdited: "AB 與 AW 只能出現在註解為 Setup0 到 Setup3 的節點，AE 則不能使用。",
  DiagramMisplaced: "DG 必須緊接在地形之後。",
  DiagramValue: "DG 中有無法擺上桌的內容。",
  OtherGame: "這不是《疫途》的棋譜。",
  Syntax: "SGF 的第 {line} 行格式有誤。",
  NoGame: "找不到任何 SGF 棋局。",
  TooManyGames: "檔案中的棋局太多，請先分割。",
  TooDeep: "棋譜的括號層數超過上限。",

  // sgf::Garbled
  Undeclared:
    "部分文字不是 UTF-8，因此成了亂碼。請在棋譜的第一個節點註明字元集，例如 CA[Big5]，或將檔案另存為 UTF-8。",
  Misdeclared:
    "CA 註明的字元集與檔案不符，因此部分文字成了亂碼。請更正 CA，例如 CA[UTF-8] 或 CA[Big5]。",

  // sgf::WriteError
  IllegalMove: "棋局中有不合規則的著手。",
  BadProperty: "棋譜中有無法寫入的屬性。",

  // The server
  NoSuchModel: "伺服器啟動時沒有載入這個模型，請更換對局者。",
  NoSetup: "這盤棋已經開始，請指定輪到誰。",
  NoSuchLevel: "沒有這個難度，請更換對局者。",
  NoSuchPuzzle: "沒有這一題。",
  OutOfNodes: "解題器用完了搜尋額度。",
  Budget: "搜尋的節點數超出範圍。",
  BadRequest: "伺服器無法理解這個請求。",
  Offline: "伺服器沒有回應，請重新執行「pathozero serve」。",
};
