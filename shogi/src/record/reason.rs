//! Why a game ended, and the words in which records say so.

/// Why a game ended.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, schemars::JsonSchema, strum::IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schemars(rename = "reason")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Reason {
    Resignation,
    Mate,
    Time,
    Foul,
    PerpetualCheck,
    Declaration,
    FailedDeclaration,
    Try,
    /// A lost connection, or a program that crashed.
    Disconnection,
    Forfeit,
    Repetition,
    Impasse,
    MoveLimit,
    /// A draw of which no more is known.
    Draw,
    Interruption,
}

/// The words for each reason. The first match wins, so 連続王手の千日手 must come before 千日手.
const WORDS: [(Reason, &[&str]); 15] = [
    (Reason::PerpetualCheck, &["連続王手", "王手千日手", "oute_sennichite", "perpetual"]),
    (Reason::FailedDeclaration, &["宣言失敗", "宣言の失敗", "illegal kachi", "illegal_kachi"]),
    (Reason::Disconnection, &["接続切れ", "切断", "通信", "異常終了", "abnormal", "disconnect"]),
    (Reason::Time, &["時間切れ", "時間切", "切れ負け", "切れ勝ち", "time"]),
    (
        Reason::Foul,
        &[
            "反則",
            "二歩",
            "打ち歩詰",
            "打歩詰",
            "王手放置",
            "illegal",
            "foul",
            "uchifuzume",
            "oute_kaihimore",
        ],
    ),
    (Reason::Forfeit, &["不戦", "棄権", "forfeit"]),
    (Reason::Repetition, &["千日手", "sennichite", "repetition"]),
    (Reason::MoveLimit, &["最大手数", "手数制限", "max_moves", "max moves"]),
    (Reason::Impasse, &["持将棋", "jishogi", "impasse"]),
    (Reason::Draw, &["引き分け", "引分", "draw"]),
    (Reason::Try, &["トライ"]),
    (Reason::Declaration, &["入玉", "宣言", "kachi", "declar"]),
    (Reason::Resignation, &["投了", "toryo", "resign"]),
    (Reason::Mate, &["詰", "mate", "tsumi"]),
    (Reason::Interruption, &["中断", "chudan", "abort", "interrupt"]),
];

impl Reason {
    /// Its name in JSON, such as `perpetual_check`.
    pub fn code(self) -> &'static str {
        self.into()
    }

    /// Its name in English.
    pub fn english(self) -> &'static str {
        match self {
            Self::Resignation => "resignation",
            Self::Mate => "mate",
            Self::Time => "time",
            Self::Foul => "foul",
            Self::PerpetualCheck => "perpetual check",
            Self::Declaration => "declaration",
            Self::FailedDeclaration => "failed declaration",
            Self::Try => "try",
            Self::Disconnection => "disconnection",
            Self::Forfeit => "forfeit",
            Self::Repetition => "repetition",
            Self::Impasse => "impasse",
            Self::MoveLimit => "move limit",
            Self::Draw => "draw",
            Self::Interruption => "interruption",
        }
    }

    /// Its name in Japanese.
    pub fn japanese(self) -> &'static str {
        match self {
            Self::Resignation => "投了",
            Self::Mate => "詰み",
            Self::Time => "時間切れ",
            Self::Foul => "反則",
            Self::PerpetualCheck => "連続王手の千日手",
            Self::Declaration => "入玉宣言",
            Self::FailedDeclaration => "入玉宣言の失敗",
            Self::Try => "トライ",
            Self::Disconnection => "接続切れ",
            Self::Forfeit => "不戦敗",
            Self::Repetition => "千日手",
            Self::Impasse => "持将棋",
            Self::MoveLimit => "最大手数",
            Self::Draw => "引き分け",
            Self::Interruption => "中断",
        }
    }

    /// The reason that `text` gives.
    pub(super) fn in_text(text: &str) -> Option<Self> {
        let text = text.to_lowercase().replace("不詰", "");
        let found = WORDS.iter().find(|(_, words)| words.iter().any(|word| text.contains(word)));
        found.map(|&(reason, _)| reason)
    }

    /// Whether it is something that the loser did, so that 先手の時間切れ names the loser.
    pub(super) fn is_the_losers(self) -> bool {
        use Reason::*;
        matches!(
            self,
            Resignation | Time | Foul | PerpetualCheck | FailedDeclaration | Disconnection
        )
    }
}
