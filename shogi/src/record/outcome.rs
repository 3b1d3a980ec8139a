//! Who won and why, from the board and from the many ways in which records say it.

use super::reason::Reason;
use super::sides::SideNames;
use super::tree::{Action, ROOT, Record};
use crate::text::narrow;
use crate::{Color, Declared, EnteringKingRule, Position};

/// How a game ended, as far as its record tells.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// `None` after a draw, or if the record does not say.
    pub winner: Option<Color>,
    /// `None` if the record names only the winner, or nothing.
    pub reason: Option<Reason>,
}

impl Outcome {
    /// `1-0` is a win for the side that moves first in an even game.
    pub(super) fn of_score(score: &str) -> Option<Self> {
        Some(match score {
            "1-0" => Self { winner: Some(Color::Black), reason: None },
            "0-1" => Self { winner: Some(Color::White), reason: None },
            "1/2-1/2" | "½-½" => Self { winner: None, reason: Some(Reason::Draw) },
            "*" => Self::default(),
            _ => return None,
        })
    }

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

    /// KIF's closing word. It says what happened to `turn`, the side to move at the end.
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

/// A word for winning or losing in a sentence: 勝, 負け or 敗.
struct ResultWord {
    /// In bytes.
    offset: usize,
    is_win: bool,
}

impl ResultWord {
    fn first_in(text: &str) -> Option<Self> {
        let mut found = Vec::new();
        for (word, is_win) in [("勝", true), ("負け", false), ("敗", false)] {
            let mut offsets = text.match_indices(word).map(|(offset, _)| offset);
            // The 敗 of 失敗, as in 宣言失敗, is no result.
            if let Some(offset) = offsets.find(|&offset| !text[..offset].ends_with('失')) {
                found.push(Self { offset, is_win });
            }
        }
        found.into_iter().min_by_key(|word| word.offset)
    }

    /// The winner, if the word is said of `side`.
    fn winner(&self, side: Color) -> Color {
        if self.is_win { side } else { !side }
    }
}

impl Record {
    /// The side that `text` names last, by its word, its mark or its player. The opponent in
    /// 先手は後手に does not count.
    fn last_side_named(&self, text: &str) -> Option<Color> {
        // Where the last mention ends, and its length: of two that end together, the longer counts.
        let last_mention = |color: Color| {
            let marks =
                [SideNames { black: "▲", white: "△" }, SideNames { black: "☗", white: "☖" }];
            let words =
                SideNames::ALL.into_iter().chain(marks).map(|names| names.of(color).to_owned());
            let names = words.chain(self.bare_name(color));
            let found = names.filter_map(|name| {
                let mut ends = text.rmatch_indices(&name).map(|(at, _)| at + name.len());
                Some((ends.find(|&end| !text[end..].starts_with('に'))?, name.len()))
            });
            found.max()
        };
        let [black, white] = [Color::Black, Color::White].map(last_mention);
        (black != white).then_some(if black > white { Color::Black } else { Color::White })
    }

    /// What a sentence such as 先手の時間切れにより後手の勝ち says.
    pub(super) fn outcome_in(&self, sentence: &str) -> Outcome {
        let text = narrow(sentence);
        // Names are blanked out, so that the 勝 of a name such as 勝又 is not read as a win.
        let names = Color::iter().filter_map(|color| self.bare_name(color));
        let nameless = names.fold(text.clone(), |text, name| {
            if name.chars().count() > 1 {
                text.replace(&name, &" ".repeat(name.len()))
            } else {
                text
            }
        });
        let reason = Reason::in_text(&nameless);
        let winner = match ResultWord::first_in(&nameless) {
            Some(word) => self.last_side_named(&text[..word.offset]).map(|side| word.winner(side)),
            None if reason.is_some_and(Reason::is_the_losers) => {
                self.last_side_named(&text).map(|loser| !loser)
            }
            None => None,
        };
        Outcome { winner, reason }
    }

    /// What the record says in words: its last line, a header, or 81Dojo's closing comment.
    fn stated_outcome(&self) -> Outcome {
        let headers = ["結果", "勝敗", "結末"].into_iter().filter_map(|key| self.header(key));
        let closing = self.comments(self.moves().len()).find(|it| it.ends_with("にて終局"));
        let sentences = self.summary.as_deref().into_iter().chain(headers).chain(closing);
        let said: Vec<Outcome> = sentences.map(|text| self.outcome_in(text)).collect();
        let named = || self.last_side_named(&narrow(self.header("勝者")?));
        Outcome {
            winner: said.iter().find_map(|it| it.winner).or_else(named),
            reason: said.iter().find_map(|it| it.reason),
        }
    }

    /// Who won, and why.
    pub fn outcome(&self) -> Outcome {
        use Reason::*;
        let end = self.end();
        let turn = end.turn();
        let stated = self.stated_outcome();
        let word = self.ending().unwrap_or("");
        let reason = stated.reason.or(Reason::in_text(word));
        if self.has_pass() {
            return Outcome { reason, ..stated };
        }
        if self.foul().is_some() {
            return Outcome::won(!turn, Foul);
        }
        // The side that mated may still have lost, on time or by a foul.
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
            _ if let Some(result) = ResultWord::first_in(word) => {
                self.outcome_in(word).winner.or(Some(result.winner(turn)))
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
        let reaches_the_end = self.foul().is_none() && !self.has_pass();
        if reaches_the_end && let Some(word) = outcome.closing_word(end.turn()) {
            let last_move = self.line_from(ROOT).nth(end.moves().len()).expect("it was played");
            let word = Action::Word(word.into());
            match self.nodes[last_move].children.first() {
                Some(&closing) => self.nodes[closing as usize].action = word,
                None => _ = self.append(last_move, word),
            }
        }
        let winner = outcome.winner.map(|color| SideNames::EVEN.of(color));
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
