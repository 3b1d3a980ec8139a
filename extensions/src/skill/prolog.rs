//! Rules as Prolog clauses.

use super::clause::{Relation, Test, Variable};
use super::facts::KINDS;

/// The paper's atoms. An enemy's has `_` after it.
const KIND_ATOMS: [&str; KINDS as usize] = [
    "fu", "kyousha", "keiuma", "gin", "kaku", "hisha", "kin", "ou", "tokin", "narikyou", "narikei",
    "narigin", "ryuuma", "ryuou", "kogoma", "oogoma", "jigoma",
];
pub(super) const FILE_THIRDS: [&str; 3] = ["migi", "naka", "hidari"];
pub(super) const RANK_THIRDS: [&str; 3] = ["joudan", "chudan", "gedan"];

pub(super) fn kind_atom(kind: u8) -> String {
    match kind {
        33 => "tekigoma_".into(),
        KINDS.. => format!("{}_", KIND_ATOMS[usize::from(kind - KINDS)]),
        _ => KIND_ATOMS[usize::from(kind)].into(),
    }
}

fn line_atom(line: u8, thirds: [&str; 3]) -> String {
    if line < 9 { (line + 1).to_string() } else { thirds[usize::from(line - 9)].into() }
}

/// A user's name for a class, as an atom.
pub(super) fn quoted(name: &str) -> String {
    let escape = |c: char| {
        if matches!(c, '\'' | '\\') || c.is_control() {
            format!("\\x{:x}\\", c as u32)
        } else {
            c.to_string()
        }
    };
    let is_plain = name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.chars().all(|c| c.is_ascii_alphanumeric());
    if is_plain {
        name.into()
    } else {
        format!("'{}'", name.chars().map(escape).collect::<String>())
    }
}

pub(super) fn predicate(relation: Relation) -> &'static str {
    ["effect", "effected_by", "adjacent", "captures", "left", "next"][relation as usize]
}

/// Writes the literals of `variable`, which is called `name`. `names` has the letters not yet used.
fn body(
    variable: &Variable,
    name: char,
    names: &mut std::ops::RangeFrom<char>,
    literals: &mut Vec<String>,
) {
    let (mut piece, mut others) = (["_"; 3].map(String::from), Vec::new());
    for test in &variable.tests {
        match *test {
            Test::Kind(kind) => piece[0] = kind_atom(kind),
            Test::File(line) => piece[1] = line_atom(line, FILE_THIRDS),
            Test::Rank(line) => piece[2] = line_atom(line, RANK_THIRDS),
            Test::Dropped(dropped) => {
                others.push(format!("{}({name})", if dropped { "drop" } else { "on_board" }))
            }
            Test::Promotes(promotes) => others.push(format!("mov({name},{promotes},_,_)")),
            Test::CapturesNothing => others.push(format!("mov({name},_,null,_)")),
            Test::Checks => others.push(format!("check({name})")),
            Test::Unguarded => others.push(format!("unguarded({name})")),
            Test::OwnKing(distance) => others.push(format!("own_king({name},{distance})")),
            Test::EnemyKing(distance) => others.push(format!("enemy_king({name},{distance})")),
            Test::ToMoved(relation) => others.push(format!("{}({name},A)", predicate(relation))),
            Test::Until(number) => others.push(format!("until({name},{number})")),
            Test::After(number) => others.push(format!("after({name},{number})")),
        }
    }
    literals.extend(
        piece
            .iter()
            .any(|argument| argument != "_")
            .then(|| format!("piece({name},{})", piece.join(","))),
    );
    literals.append(&mut others);
    for (relation, other) in &variable.links {
        let letter = names.next().expect("a letter");
        literals.push(format!(
            "{}({name},{})",
            predicate(*relation),
            if other.literals() == 0 { '_' } else { letter }
        ));
        body(other, letter, names, literals);
    }
}

pub(super) fn clause(variable: &Variable, class: &str) -> String {
    let mut literals = Vec::new();
    body(variable, 'A', &mut ('B'..), &mut literals);
    format!(
        "skill(A,{}) :- {}.",
        quoted(class),
        if literals.is_empty() { "true".into() } else { literals.join(", ") }
    )
}
