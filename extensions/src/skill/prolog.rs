//! Rules as Prolog clauses.

use super::clause::{Test, Variable};
use super::vocabulary::{ANY_ENEMY_PIECE, FIRST_THIRD, KINDS_PER_SIDE};

/// The paper's atoms for the mover's kinds. An enemy's kind has `_` after its atom.
const KIND_ATOMS: [&str; KINDS_PER_SIDE as usize] = [
    "fu", "kyousha", "keiuma", "gin", "kaku", "hisha", "kin", "ou", "tokin", "narikyou", "narikei",
    "narigin", "ryuuma", "ryuou", "kogoma", "oogoma", "jigoma",
];
pub(super) const FILE_THIRDS: [&str; 3] = ["migi", "naka", "hidari"];
pub(super) const RANK_THIRDS: [&str; 3] = ["joudan", "chudan", "gedan"];

pub(super) fn kind_atom(kind: u8) -> String {
    match kind {
        ANY_ENEMY_PIECE => "tekigoma_".into(),
        KINDS_PER_SIDE.. => format!("{}_", KIND_ATOMS[usize::from(kind - KINDS_PER_SIDE)]),
        _ => KIND_ATOMS[usize::from(kind)].into(),
    }
}

fn line_atom(line: u8, thirds: [&str; 3]) -> String {
    if line < FIRST_THIRD {
        (line + 1).to_string()
    } else {
        thirds[usize::from(line - FIRST_THIRD)].into()
    }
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

/// Writes the literals of `variable`, which is called `name`. `names` has the letters not yet used.
fn body(
    variable: &Variable,
    name: char,
    names: &mut std::ops::RangeFrom<char>,
    literals: &mut Vec<String>,
) {
    // These three tests share one `piece` literal.
    let [mut kind, mut file, mut rank] = ["_"; 3].map(String::from);
    let mut others = Vec::new();
    for test in &variable.tests {
        match *test {
            Test::Kind(number) => kind = kind_atom(number),
            Test::File(line) => file = line_atom(line, FILE_THIRDS),
            Test::Rank(line) => rank = line_atom(line, RANK_THIRDS),
            Test::Dropped(dropped) => {
                others.push(format!("{}({name})", if dropped { "drop" } else { "on_board" }))
            }
            Test::Promotes(promotes) => others.push(format!("mov({name},{promotes},_,_)")),
            Test::CapturesNothing => others.push(format!("mov({name},_,null,_)")),
            Test::Checks => others.push(format!("check({name})")),
            Test::Unguarded => others.push(format!("unguarded({name})")),
            Test::OwnKing(distance) => others.push(format!("own_king({name},{distance})")),
            Test::EnemyKing(distance) => others.push(format!("enemy_king({name},{distance})")),
            Test::ToMoved(relation) => others.push(format!("{relation}({name},A)")),
            Test::Until(number) => others.push(format!("until({name},{number})")),
            Test::After(number) => others.push(format!("after({name},{number})")),
        }
    }
    if kind != "_" || file != "_" || rank != "_" {
        literals.push(format!("piece({name},{kind},{file},{rank})"));
    }
    literals.append(&mut others);
    for (relation, other) in &variable.links {
        let letter = names.next().expect("a letter");
        let argument = if other.literals() == 0 { '_' } else { letter };
        literals.push(format!("{relation}({name},{argument})"));
        body(other, letter, names, literals);
    }
}

/// The rule that a move for which `variable` holds is of `class`.
pub(super) fn clause(variable: &Variable, class: &str) -> String {
    let mut literals = Vec::new();
    body(variable, 'A', &mut ('B'..), &mut literals);
    format!(
        "skill(A,{}) :- {}.",
        quoted(class),
        if literals.is_empty() { "true".into() } else { literals.join(", ") }
    )
}
