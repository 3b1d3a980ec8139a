//! The kinds of mistake that can be habits. Each says when there is a chance to make it, and when
//! a mistake is of that kind. A mistake belongs to the first kind in the list that fits it.

use shogi::{Move, PieceType, Position, coordinates};

use super::analysed::AnalysedMove;
use crate::concepts::Phase;
use crate::concepts::material::{MIN_NOTABLE, immediate_gain, is_recapture};

/// Nobody is blamed for missing a longer mate.
const MAX_MATE_PLIES: usize = 9;
/// The commentary's concepts for pawn tesuji.
pub(super) const PAWN_TESUJI: &[&str] = &[
    "joining_pawn",
    "promoting_pawn_sacrifice",
    "focal_pawn",
    "knight_head",
    "pushed_pawn_sacrifice",
    "anchor_pawn",
    "striking_pawn",
    "dangling_pawn",
    "meeting_pawn",
];

/// A move, with the position before it.
pub(super) struct Choice<'a> {
    pub position: &'a Position,
    pub played: Move,
    pub best: Move,
    pub analysed: &'a AnalysedMove,
}

/// English, and then Japanese.
type Words = (&'static str, &'static str);

pub(super) struct Habit {
    /// Its name in JSON and in `weights/peers.json`.
    pub code: &'static str,
    pub name: Words,
    /// The positions in which it can be made.
    pub occasion: Words,
    /// What to look for next time.
    pub advice: Words,
    /// What can be said of a player who seldom makes it.
    pub praise: Words,
    pub has_chance: fn(&Choice) -> bool,
    /// Whether the mistake that was made at such a chance is of this kind.
    pub fits: fn(&Choice) -> bool,
}

impl Choice<'_> {
    pub(super) fn best_has_idea(&self, concepts: &[&str]) -> bool {
        self.analysed.ideas.iter().any(|idea| concepts.contains(&idea.as_str()))
    }

    /// Taking back is no gain.
    pub(super) fn best_wins_material(&self) -> bool {
        self.analysed.material[0] >= MIN_NOTABLE && !is_recapture(self.position, self.best)
    }

    fn ends_with_less_material(&self) -> bool {
        let [best, played] = self.analysed.material;
        played <= best - MIN_NOTABLE
    }

    fn loses_material(&self) -> bool {
        self.analysed.material[1] <= -MIN_NOTABLE && self.ends_with_less_material()
    }

    fn has_cause(&self, causes: &[&str]) -> bool {
        self.analysed.cause.as_deref().is_some_and(|cause| causes.contains(&cause))
    }

    /// The opening is over, and no check forces the move.
    fn is_free_fight(&self) -> bool {
        self.analysed.phase != Phase::Opening as usize && !self.position.in_check()
    }

    fn has_other_move(&self, test: impl Fn(Move) -> bool) -> bool {
        !test(self.best) && self.position.legal_moves().iter().any(|&mv| test(mv))
    }

    fn captures(&self, mv: Move) -> bool {
        self.position.captured_by(mv).is_some()
    }

    /// Whether `mv` checks, or goes into the far half of the board.
    fn attacks(&self, mv: Move) -> bool {
        self.position.gives_check(mv) || coordinates(mv.to_sq(), self.position.turn()).1 <= 4
    }

    /// Whether `mv` stays in the own camp, and takes nothing.
    fn defends(&self, mv: Move) -> bool {
        !self.attacks(mv)
            && !self.captures(mv)
            && coordinates(mv.to_sq(), self.position.turn()).1 >= 7
    }

    fn threat_comes(&self) -> bool {
        self.analysed.threat.as_ref().is_some_and(|threat| self.analysed.answers.contains(threat))
    }
}

/// Its index in the list.
pub(super) const MISSED_MATE: usize = 0;

pub(super) const HABITS: [Habit; 12] = [
    Habit {
        code: "misses_mate",
        name: ("Missing a mate", "詰みを逃す"),
        occasion: ("positions with a mate of up to nine moves", "9手以内の詰みがあった局面"),
        advice: (
            "With pieces in hand and the king exposed, read every check first, sacrifices included. Solve short mate problems daily.",
            "持駒があって相手玉が薄いときは、捨て駒も含めて王手を一通り読んでから指しましょう。短い詰将棋を毎日解くのが近道です。",
        ),
        praise: ("You finish when there is a mate", "詰みがあれば、きちんと詰ませています"),
        has_chance: |it| it.analysed.mate.is_some_and(|plies| plies <= MAX_MATE_PLIES),
        fits: |it| it.analysed.misses_mate,
    },
    Habit {
        code: "wrong_answer_to_check",
        name: ("Answering a check wrongly", "王手への応じ方を誤る"),
        occasion: ("checks with a choice of answers", "応手が複数ある王手"),
        advice: (
            "Compare all three answers: capturing, blocking and running. For each, look for the next check.",
            "取る・合駒する・逃げるの三通りを比べ、それぞれ次の王手があるかを確かめましょう。",
        ),
        praise: ("You answer checks well", "王手に正しく応じています"),
        has_chance: |it| it.position.in_check() && it.position.legal_moves().len() > 1,
        fits: |_| true,
    },
    Habit {
        code: "needless_check",
        name: ("Checking when it does not help", "効果のない王手をかける"),
        occasion: (
            "positions in which a check was possible but not best",
            "王手はできるが最善ではない局面",
        ),
        advice: (
            "A check that does not mate chases the king to safety. Look first for a quiet move that takes away its escape.",
            "「王手は追う手」です。詰まないときは、先に逃げ道をふさぐ手や詰めろを探しましょう。",
        ),
        praise: ("You do not check for the sake of it", "むだな王手をかけません"),
        has_chance: |it| {
            !it.position.in_check() && it.has_other_move(|mv| it.position.gives_check(mv))
        },
        fits: |it| it.position.gives_check(it.played),
    },
    Habit {
        code: "ignores_threat",
        name: ("Pressing on while a threat stands", "相手の狙いを受けずに攻め合う"),
        occasion: (
            "positions with a threat that called for a defence",
            "相手の狙いを受けるべきだった局面",
        ),
        advice: (
            "Before each move, ask what the opponent would play if you passed. Attack only if your attack is the faster.",
            "指す前に「パスしたら何をされるか」を考えましょう。攻め合うのは、自分の攻めのほうが速いときだけです。",
        ),
        praise: (
            "You see the opponent's threats, and meet them",
            "相手の狙いを見抜いて受けています",
        ),
        has_chance: |it| it.analysed.threat.is_some() && !it.attacks(it.best),
        fits: |it| it.attacks(it.played) && (it.threat_comes() || it.analysed.allows_mate),
    },
    Habit {
        code: "overlooks_threat",
        name: ("Overlooking the opponent's threat", "相手の狙いを見落とす"),
        occasion: ("positions in which the opponent had a threat", "相手に狙いがあった局面"),
        advice: (
            "Ask why the opponent played their last move: what does it attack, and what could they drop?",
            "相手が指したら、まず「その手の狙いは何か」を考えましょう。利きが増えた場所と、持駒を打たれる場所を見ます。",
        ),
        praise: ("You notice what the opponent is after", "相手の狙いによく気づいています"),
        has_chance: |it| it.analysed.threat.is_some(),
        fits: |it| !it.attacks(it.played) && it.has_cause(&["ignores_threat"]),
    },
    Habit {
        code: "unsound_sacrifice",
        name: ("Giving up pieces for an attack that fails", "駒を捨てて無理に攻める"),
        occasion: ("moves after the opening", "中盤以降の局面"),
        advice: (
            "Before you give up a piece, count attackers and defenders, and find the move that follows it.",
            "駒を捨てる前に、攻め駒と守り駒の数を数え、その次の一手まで決めておきましょう。",
        ),
        praise: ("Your sacrifices are sound", "無理な駒捨てをしません"),
        has_chance: |it| it.is_free_fight(),
        fits: |it| {
            it.attacks(it.played) && immediate_gain(it.position, it.played) <= -MIN_NOTABLE + 1
        },
    },
    Habit {
        code: "hasty_capture",
        name: ("Taking a piece just because it is there", "取れる駒をすぐに取る"),
        occasion: (
            "positions in which a capture was possible but not best",
            "駒を取れるが、取らないほうがよい局面",
        ),
        advice: (
            "Before you take, or take back, look at one other move, and at what the capture lets the opponent do.",
            "取る手や「同〜」を指す前に、ほかの手を一つ考え、取ったあとの相手の手を確かめましょう。",
        ),
        praise: ("You know when not to take", "取らない手も選べています"),
        has_chance: |it| {
            it.has_other_move(|mv| it.captures(mv) && immediate_gain(it.position, mv) >= 0)
        },
        fits: |it| it.captures(it.played),
    },
    Habit {
        code: "misses_gain",
        name: ("Missing a chance to win material", "駒得の機会を逃す"),
        occasion: ("positions in which material could be won", "駒得できた局面"),
        advice: (
            "After each of the opponent's moves, look for what it has left unguarded, and for a drop that forks.",
            "相手が指すたびに、ひもの外れた駒と、両取りに打てる場所がないかを探しましょう。",
        ),
        praise: ("You take your chances to win material", "駒得の機会を逃しません"),
        has_chance: |it| it.best_wins_material(),
        fits: |it| it.ends_with_less_material() && !it.loses_material(),
    },
    Habit {
        code: "leaves_piece_open",
        name: ("Overlooking what a move exposes", "指した手でできる隙を見落とす"),
        occasion: ("moves", "局面"),
        advice: (
            "Picture the board after your move: can that piece be taken, and what did it guard or block before?",
            "指した後の盤面を思い浮かべ、その駒が取られないか、その駒が守っていた場所はどうなるかを確かめましょう。",
        ),
        praise: ("Your moves leave few holes", "隙を作る手が少ないです"),
        has_chance: |it| !it.position.in_check(),
        fits: |it| {
            it.has_cause(&[
                "hangs_piece",
                "opens_line",
                "removes_defender",
                "becomes_target",
                "weakens_king",
            ])
        },
    },
    Habit {
        code: "loses_material",
        name: ("Losing material a few moves later", "数手先の駒損を見落とす"),
        occasion: ("moves after the opening", "中盤以降の局面"),
        advice: (
            "Read three moves: yours, the reply that you would like least, and your answer. Follow every exchange to its end.",
            "「こう指す、こう来る、そこでこう指す」の三手を読みましょう。駒の取り合いは、最後まで数えます。",
        ),
        praise: ("You read exchanges to their end", "駒の取り合いを最後まで読めています"),
        has_chance: |it| it.is_free_fight(),
        fits: |it| it.loses_material(),
    },
    Habit {
        code: "too_passive",
        name: ("Defending when it is time to attack", "攻めるべきところで受けに回る"),
        occasion: ("positions in which an attack was best", "攻める手が最善だった局面"),
        advice: (
            "Before you defend, ask whether the threat is really faster than your own best attack.",
            "受ける前に、相手の狙いが自分の攻めより本当に速いかを比べましょう。",
        ),
        praise: ("You attack when it is time", "攻めるべきところで踏み込めています"),
        has_chance: |it| it.is_free_fight() && it.attacks(it.best),
        fits: |it| it.defends(it.played),
    },
    Habit {
        code: "misses_pawn_tesuji",
        name: ("Missing a pawn tesuji", "歩の手筋を逃す"),
        occasion: ("positions in which a pawn tesuji was best", "歩の手筋が最善だった局面"),
        advice: (
            "Before you use a bigger piece, see whether a pawn can strike, dangle or be sacrificed first.",
            "大きな駒を使う前に、たたき・垂らし・突き捨てが入らないかを考えましょう。",
        ),
        praise: ("You use your pawns well", "歩の手筋をうまく使えています"),
        has_chance: |it| it.best_has_idea(PAWN_TESUJI),
        fits: |it| it.position.mover_of(it.played) != PieceType::PAWN,
    },
];

/// What one move says of the habits.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Signs {
    pub chances: [bool; HABITS.len()],
    /// The index of the kind that its mistake is of.
    pub made: Option<usize>,
}

impl Signs {
    pub(super) fn of(choice: &Choice) -> Self {
        let analysed = choice.analysed;
        // With a mate on the board, nothing else matters.
        let applies = |index: usize| {
            analysed.is_at_stake() && (index == MISSED_MATE || analysed.mate.is_none())
        };
        let chances =
            std::array::from_fn(|index| applies(index) && (HABITS[index].has_chance)(choice));
        let is_made = |&index: &usize| chances[index] && (HABITS[index].fits)(choice);
        let is_mistake = analysed.is_mistake() || analysed.misses_mate;
        Self { chances, made: (0..HABITS.len()).find(is_made).filter(|_| is_mistake) }
    }
}

#[test]
fn each_kind_of_mistake_is_told_from_the_others() {
    let open = "startpos moves 7g7f 3c3d";
    let threatened = "startpos moves 7g7f 3c3d 2g2f 1c1d 2f2e 1d1e 7i6h 9c9d";
    for (position, played, best, notes, expected) in [
        (
            "4k4/9/4P4/9/9/9/9/9/4K4 b G 1",
            "5i5h",
            "G*5b",
            r#""mate":1,"misses_mate":true"#,
            Some("misses_mate"),
        ),
        (
            "4k4/9/9/9/9/9/9/4p4/4K4 b - 1",
            "5i4i",
            "5i5h",
            r#""phase":2"#,
            Some("wrong_answer_to_check"),
        ),
        (open, "8h3c+", "2g2f", r#""phase":0"#, Some("needless_check")),
        (
            threatened,
            "2e2d",
            "6g6f",
            r#""threat":"2b8h+","answers":["2b8h+"]"#,
            Some("ignores_threat"),
        ),
        (threatened, "2e2d", "6g6f", r#""threat":"2b8h+","answers":["2c2d"]"#, None),
        (open, "8h4d", "2g2f", r#""phase":1"#, Some("unsound_sacrifice")),
        (open, "8h2b+", "2g2f", r#""phase":0"#, Some("hasty_capture")),
        (
            "startpos moves 7g7f 3c3d 2g2f 3a4b",
            "2f2e",
            "8h2b+",
            r#""material":[8,0]"#,
            Some("misses_gain"),
        ),
        // The line may gain something other than material.
        (threatened, "9g9f", "6g6f", r#""ideas":["line_gain"]"#, None),
        (threatened, "9g9f", "6g6f", r#""phase":1,"material":[5,-5]"#, Some("loses_material")),
        (
            threatened,
            "9g9f",
            "6g6f",
            r#""threat":"2b8h+","cause":"ignores_threat""#,
            Some("overlooks_threat"),
        ),
        (open, "7i6h", "2g2f", r#""cause":"removes_defender""#, Some("leaves_piece_open")),
        (threatened, "6i7h", "2e2d", r#""phase":1"#, Some("too_passive")),
        (
            threatened,
            "6i7h",
            "2e2d",
            r#""ideas":["pushed_pawn_sacrifice"]"#,
            Some("misses_pawn_tesuji"),
        ),
    ] {
        let position = Position::parse(position).unwrap();
        let [played, best] = [played, best].map(|mv| position.parse_move(mv).unwrap());
        let made = |loss: f32| {
            let analysed =
                serde_json::from_str(&format!(r#"{{"rate":0.5,"loss":{loss},{notes}}}"#)).unwrap();
            Signs::of(&Choice { position: &position, played, best, analysed: &analysed }).made
        };
        assert_eq!(made(0.3).map(|index| HABITS[index].code), expected, "{played}");
        assert_eq!(made(0.01).is_some(), expected == Some("misses_mate"), "{played}");
    }
}
