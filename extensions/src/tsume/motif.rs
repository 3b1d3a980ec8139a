//! The motifs and their points. Those marked as the paper's are Murayama's, as Matsubara, Handa
//! and Motoyoshi quote them; the others are ours, set by analogy and not fitted to any problems.

use crate::Language;

/// A device (手筋) that earns a move points.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Motif {
    /// Its name in JSON.
    pub name: &'static str,
    pub points: u32,
    /// Whether the paper gives its points.
    pub from_paper: bool,
    english: &'static str,
    japanese: &'static str,
}

impl Motif {
    pub(super) fn title(&self, language: Language) -> &'static str {
        language.pick(self.english, self.japanese)
    }
}

macro_rules! motifs {
    ($($constant:ident $name:literal $points:literal $from_paper:literal $english:literal $japanese:literal)*) => {
        $(pub(super) const $constant: &Motif =
            &Motif { name: $name, points: $points, from_paper: $from_paper, english: $english, japanese: $japanese };)*
        #[cfg(test)]
        pub(super) const ALL: &[&Motif] = &[$($constant),*];
    };
}

motifs! {
    // constant            name                       points  from the paper; titles
    ORDINARY               "ordinary"                      1  true  "Ordinary move" "ふつうの手"
    LURE_MAJOR             "lure_major"                    6  true  "Luring the king with a major piece" "大駒による玉の吊り出し"
    DISTANT_DROP           "distant_drop"                  8  true  "Distant major drop on the only square" "大駒の限定打"
    WIDE_CHOICE            "wide_choice"                   5  true  "Very wide choice" "手がとても広い"
    INDIRECT_REMOVAL_MAJOR "indirect_removal_major"       10  true  "Indirect removal of an obstructing major piece" "邪魔駒（大駒）の間接消去"
    INDIRECT_REMOVAL_MINOR "indirect_removal_minor"        5  true  "Indirect removal of an obstructing minor piece" "邪魔駒（小駒）の間接消去"
    LURE_MINOR             "lure_minor"                    3  false "Luring the king with a minor piece" "小駒による玉の吊り出し"
    SACRIFICE_MAJOR        "sacrifice_major"               6  false "Sacrifice of a major piece" "大駒の捨て駒"
    SACRIFICE_MINOR        "sacrifice_minor"               3  false "Sacrifice of a minor piece" "小駒の捨て駒"
    FOCAL_SACRIFICE        "focal_sacrifice"               4  false "Focal-point sacrifice" "焦点の捨て駒"
    ESCAPE_BLOCKING        "escape_blocking"               3  false "Blocking an escape square" "退路封鎖"
    DEFLECTION             "deflection"                    3  false "Deflecting a guard" "守備駒の利き外し"
    DIRECT_REMOVAL         "direct_removal"                4  false "Giving up an obstructing piece" "邪魔駒消去"
    PLACED_SACRIFICE       "placed_sacrifice"              3  false "Sacrifice of a piece played earlier" "一度使った駒を捨てる"
    DECLINED_OFFER         "declined_offer"                3  false "An offer that cannot be taken" "取れない捨て駒"
    LIMITED_MOVE           "limited_move"                  6  false "Long move to the only square" "限定移動"
    NON_PROMOTION_MAJOR    "non_promotion_major"           8  false "Non-promotion of a pawn or major piece" "飛角歩の不成"
    NON_PROMOTION_MINOR    "non_promotion_minor"           3  false "Non-promotion of a silver, knight or lance" "銀桂香の不成"
    PAWN_DROP_AVOIDANCE    "pawn_drop_avoidance"           6  false "Avoiding pawn-drop mate" "打歩詰の打開・回避"
    DISCOVERED_CHECK       "discovered_check"              2  false "Discovered check" "開き王手"
    DOUBLE_CHECK           "double_check"                  4  false "Double check" "両王手"
    SWITCHBACK             "switchback"                    5  false "Switchback" "スイッチバック"
    FORCED_INTERPOSITION   "forced_interposition"          5  false "Forced choice of interposition" "限定合"
    OPEN_INTERPOSITION     "open_interposition"            7  false "Unguarded interposition" "中合"
    MOVING_INTERPOSITION   "moving_interposition"          5  false "Moving interposition" "移動合"
    DEFENDERS_NON_PROMOTION "defenders_non_promotion"      7  false "Non-promotion by the defender" "玉方の不成"
    COUNTER_CHECK          "counter_check"                 5  false "Counter-check" "逆王手"
}

#[test]
fn the_manual_lists_every_motif() {
    let manual = include_str!("../../../docs/problems.md");
    for motif in ALL {
        let mark = if motif.from_paper { " (paper)" } else { "" };
        let row = format!(
            "| `{}` | {} | {}{mark} |",
            motif.name,
            motif.title(Language::Japanese),
            motif.points
        );
        assert!(manual.contains(&row), "{row}");
    }
}
