//! Who won and why, from the board and from the many ways in which records say it.

use super::japanese::narrow;
use super::{Action, Record, SIDES};
use crate::{Color, Declared, EnteringKingRule, Position};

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

/// Words that give a reason away. One that is part of another reason's word comes after it.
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

    /// Its name in English and in Japanese.
    pub fn names(self) -> [&'static str; 2] {
        [self.english(), self.japanese()]
    }

    /// The reason that `text` gives.
    pub(super) fn in_text(text: &str) -> Option<Self> {
        let text = text.to_lowercase().replace("不詰", "");
        let found = WORDS.iter().find(|(_, words)| words.iter().any(|word| text.contains(word)));
        found.map(|&(reason, _)| reason)
    }

    /// Whether it is something that the loser did, so that 先手の時間切れ names the loser.
    fn is_the_losers(self) -> bool {
        use Reason::*;
        matches!(
            self,
            Resignation | Time | Foul | PerpetualCheck | FailedDeclaration | Disconnection
        )
    }
}

/// How a game ended, as far as its record tells.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// `None` after a draw too.
    pub winner: Option<Color>,
    /// `None` if the record names only the winner, or nothing.
    pub reason: Option<Reason>,
}

impl Outcome {
    fn won(winner: Color, reason: Reason) -> Self {
        Self { winner: Some(winner), reason: Some(reason) }
    }

    /// What comes of declaring in `position`.
    pub(super) fn of_declaring(position: &Position, rule: EnteringKingRule) -> Self {
        match position.declared(rule) {
            Declared::Win => Self::won(position.turn(), Reason::Declaration),
            Declared::Draw => Self { winner: None, reason: Some(Reason::Impasse) },
            Declared::Loss => Self::won(!position.turn(), Reason::FailedDeclaration),
        }
    }

    /// KIF's closing word for it, which speaks of the side whose `turn` it is.
    fn closing_word(self, turn: Color) -> Option<&'static str> {
        use Reason::*;
        Some(match (self.reason?, self.winner.map(|winner| winner == turn)) {
            (Resignation, Some(false)) => "投了",
            (Mate, Some(false)) => "詰み",
            (Time, Some(false)) => "切れ負け",
            (Foul | PerpetualCheck | FailedDeclaration, Some(false)) => "反則負け",
            (Foul | PerpetualCheck | FailedDeclaration, Some(true)) => "反則勝ち",
            (Declaration, Some(true)) => "入玉勝ち",
            (Repetition, None) => "千日手",
            (Impasse | MoveLimit, None) => "持将棋",
            (Draw, _) => return None,
            _ => "中断",
        })
    }
}

/// Where the first 勝ち or 負け is in `text`, and whether it is a win.
fn verdict(text: &str) -> Option<(usize, bool)> {
    let words = [("勝", true), ("負け", false), ("敗", false)];
    let found = words.into_iter().flat_map(|(word, wins)| {
        let counts = |&(at, _): &(usize, &str)| !text[..at].ends_with('失');
        text.match_indices(word).filter(counts).map(move |(at, _)| (at, wins))
    });
    found.min()
}

impl Record {
    /// The side that `text` names last, by its word, its mark or its player. The opponent in
    /// 先手は後手に does not count.
    fn last_named(&self, text: &str) -> Option<Color> {
        let end_of_name = |color: Color| {
            let words = SIDES.iter().chain(&[["▲", "△"], ["☗", "☖"]]);
            let words = words.map(|pair| pair[color.to_index()].to_owned());
            let names = words.chain(self.bare_name(color));
            let found = names.filter_map(|name| {
                let mut ends = text.rmatch_indices(&name).map(|(at, _)| at + name.len());
                Some((ends.find(|&end| !text[end..].starts_with('に'))?, name.len()))
            });
            found.max()
        };
        let [black, white] = [Color::Black, Color::White].map(end_of_name);
        (black != white).then_some(if black > white { Color::Black } else { Color::White })
    }

    /// What a sentence such as 先手の時間切れにより後手の勝ち says.
    pub(super) fn outcome_in(&self, sentence: &str) -> Outcome {
        let text = narrow(sentence);
        // A name such as 勝又 says nothing of the result.
        let names = Color::iter().filter_map(|color| self.bare_name(color));
        let nameless = names.fold(text.clone(), |text, name| {
            if name.chars().count() > 1 {
                text.replace(&name, &" ".repeat(name.len()))
            } else {
                text
            }
        });
        let reason = Reason::in_text(&nameless);
        let winner = match verdict(&nameless) {
            Some((at, wins)) => self.last_named(&text[..at]).map(|it| if wins { it } else { !it }),
            None if reason.is_some_and(Reason::is_the_losers) => {
                self.last_named(&text).map(|loser| !loser)
            }
            None => None,
        };
        Outcome { winner, reason }
    }

    /// What the record says in words: its last line, a header, or 81Dojo's closing comment.
    fn stated(&self) -> Outcome {
        let headers = ["結果", "勝敗", "結末"].into_iter().filter_map(|key| self.header(key));
        let closing = self.comments(self.moves().len()).find(|it| it.ends_with("にて終局"));
        let sentences = self.summary.as_deref().into_iter().chain(headers).chain(closing);
        let said: Vec<Outcome> = sentences.map(|text| self.outcome_in(text)).collect();
        let named = || self.last_named(&narrow(self.header("勝者")?));
        Outcome {
            winner: said.iter().find_map(|it| it.winner).or_else(named),
            reason: said.iter().find_map(|it| it.reason),
        }
    }

    /// Who won, and why.
    pub fn outcome(&self) -> Outcome {
        use Reason::*;
        let (end, stated, word) = (self.end(), self.stated(), self.ending().unwrap_or(""));
        let (turn, reason) = (end.turn(), stated.reason.or(Reason::in_text(word)));
        if self.has_pass() {
            return Outcome { reason, ..stated };
        }
        if self.foul().is_some() {
            return Outcome::won(!turn, Foul);
        }
        let is_overruled = stated.winner.is_some() && matches!(reason, Some(Time | Foul));
        if end.legal_moves().is_empty() && !is_overruled {
            return Outcome::won(!turn, Mate);
        }
        if matches!(reason, None | Some(Repetition | Draw | Foul | PerpetualCheck)) {
            match end.fourfold_repetition() {
                Some(crate::Repetition::Win) => return Outcome::won(turn, PerpetualCheck),
                Some(crate::Repetition::Loss) => return Outcome::won(!turn, PerpetualCheck),
                Some(_) if matches!(reason, None | Some(Draw)) && stated.winner.is_none() => {
                    return Outcome { winner: None, reason: Some(Repetition) };
                }
                _ => {}
            }
        }
        let winner = match (reason, self.declaration_rule()) {
            _ if stated.winner.is_some() => stated.winner,
            (Some(Declaration), Some(rule)) if rule != EnteringKingRule::Try => {
                return Outcome::of_declaring(&end, rule);
            }
            _ if let Some((_, wins)) = verdict(word) => {
                self.outcome_in(word).winner.or(Some(if wins { turn } else { !turn }))
            }
            (Some(Try), _) if end.try_distance(!turn) == Some(0) => Some(!turn),
            (Some(Resignation | Time | Mate), _) => self.outcome_in(word).winner.or(Some(!turn)),
            _ => None,
        };
        let is_undecided = matches!(reason, Some(Interruption | Draw | Repetition));
        Outcome { winner, reason: if winner.is_some() && is_undecided { None } else { reason } }
    }

    /// Who won, if the record says.
    pub fn winner(&self) -> Option<Color> {
        self.outcome().winner
    }

    /// The rule for entered kings, if the record states one.
    pub fn declaration_rule(&self) -> Option<EnteringKingRule> {
        use EnteringKingRule::*;
        let keys = ["持将棋", "JISHOGI", "持将棋ルール", "入玉ルール", "入玉宣言", "宣言法"];
        let text = narrow(keys.into_iter().find_map(|key| self.header(key))?);
        let [rule_24, rule_27] = if self.start().is_handicap() {
            [Points24Handicap, Points27Handicap]
        } else {
            [Points24, Points27]
        };
        let rules = [("24", rule_24), ("27", rule_27), ("トライ", Try)];
        rules.into_iter().find(|(word, _)| text.contains(word)).map(|(_, rule)| rule)
    }

    /// Puts an outcome that another format gave into KIF's closing word and last line.
    pub(super) fn conclude(&mut self, outcome: Outcome) {
        let end = self.end();
        let is_whole = self.foul().is_none() && !self.has_pass();
        if is_whole && let Some(word) = outcome.closing_word(end.turn()) {
            let last_move = self.line_from(0).nth(end.moves().len()).expect("it was played");
            let word = Action::Word(word.into());
            match self.nodes[last_move].children.first() {
                Some(&closing) => self.nodes[closing as usize].action = word,
                None => _ = self.append(last_move, word),
            }
        }
        let winner = outcome.winner.map(|color| SIDES[0][color.to_index()]);
        let result = match (winner, outcome.reason) {
            (None, None) => return,
            (None, Some(reason)) => reason.japanese().into(),
            (Some(winner), None) => format!("{winner}の勝ち"),
            (Some(winner), Some(Reason::Resignation | Reason::Mate))
                if outcome.winner != Some(end.turn()) =>
            {
                format!("{winner}の勝ち")
            }
            (Some(winner), Some(Reason::Forfeit)) => format!("{winner}の不戦勝"),
            (Some(winner), Some(reason)) => format!("{}により{winner}の勝ち", reason.japanese()),
        };
        self.summary = Some(format!("まで{}手で{result}", end.move_number() - 1));
    }
}
