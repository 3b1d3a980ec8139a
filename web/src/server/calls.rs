//! The requests that are answered at once.

use std::time::UNIX_EPOCH;

use extensions::Language;
use serde::Deserialize;
use serde_json::{Value, json};
use shogi::record::Record;
use shogi::{Position, PositionError};

use super::edits::Edit;
use super::guard::random_name;
use super::library::id_of;
use super::practice::Schedule;
use super::studies::Game;
use super::{App, Refusal, study_view};

/// So many of the saved studies are listed.
const MAX_LISTED_STUDIES: usize = 300;

/// `study` is an id, `path` the moves from its start, and `tab` a name that the page has chosen.
#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "snake_case")]
pub(super) enum Call {
    /// The named games and the saved studies.
    List,
    /// Opens a game of that list.
    Open {
        index: usize,
    },
    /// Opens a new study at `sfen`. In a problem, the defender holds the spare pieces.
    SetUp {
        sfen: String,
        is_problem: bool,
    },
    /// Starts a game against the engine, in a new study.
    Play {
        study: String,
        path: Vec<String>,
        game: Game,
    },
    /// Opens the GUI's game, and gives the path to its position.
    Follow,
    Read {
        study: String,
        tab: String,
    },
    Edit {
        study: String,
        tab: String,
        path: Vec<String>,
        edit: Edit,
    },
    Undo {
        study: String,
        tab: String,
        revision: u64,
    },
    Delete {
        study: String,
    },
    Rules {
        study: String,
        path: Vec<String>,
    },
    Review {
        study: String,
        engine: usize,
    },
    /// The drills of the player at `chosen` in the list.
    Drills {
        chosen: usize,
    },
    Practised {
        drill: String,
        schedule: Schedule,
    },
    /// What may have changed without the page's doing.
    Poll {
        study: Option<String>,
        engine: usize,
    },
}

pub(super) fn answer(app: &App, call: Call, language: Language) -> Result<Value, Refusal> {
    let studies = &app.studies;
    let view = |id: &str, tab: &str| {
        let study = studies.read(id)?;
        Ok(study_view::study(id, &study, studies.can_undo(id, tab, study.revision), language))
    };
    let open = |id: String, record| studies.open(&id, record).map(|()| json!({ "study": id }));
    match call {
        Call::List => list(app, language),
        Call::Open { index } => {
            let record = app.library.record(index).ok_or("no such game")?;
            open(id_of(&record), record)
        }
        Call::SetUp { sfen, is_problem } => {
            let position = set_up(&sfen, is_problem, language)?;
            open(random_name(), Record::of_game(&position))
        }
        Call::Play { study, path, game } => {
            let id = random_name();
            studies.open(
                &id,
                record_of_game(&studies.read(&study)?.position(&path)?, game, language),
            )?;
            studies.keep(&id, Some(game))?;
            Ok(json!({ "study": id }))
        }
        Call::Follow => follow(app),
        Call::Read { study, tab } => view(&study, &tab),
        Call::Edit { study, tab, path, edit } => {
            studies.change(&study, &tab, |study| edit.apply(study, &path))?;
            view(&study, &tab)
        }
        Call::Undo { study, tab, revision } => {
            studies.undo(&study, &tab, revision)?;
            view(&study, &tab)
        }
        Call::Delete { study } => studies.delete(&study).map(|()| Value::Null),
        Call::Rules { study, path } => {
            Ok(study_view::rules(&studies.read(&study)?.position(&path)?, language))
        }
        Call::Review { study, engine } => {
            app.reviews.start(studies.read(&study)?.record, engine, &app.resources);
            Ok(Value::Null)
        }
        Call::Drills { chosen } => app.practice.view(chosen),
        Call::Practised { drill, schedule } => {
            app.practice.record(drill, schedule).map(|()| Value::Null)
        }
        Call::Poll { study, engine } => {
            let study = study.and_then(|id| studies.read(&id).ok());
            Ok(json!({
                "revision": study.as_ref().map(|study| study.revision),
                "review": study.and_then(|study| app.reviews.state(&study.record, engine, language)),
                "followed": app.followed.serial(),
            }))
        }
    }
}

fn list(app: &App, language: Language) -> Result<Value, Refusal> {
    let row = |(id, changed): (String, std::time::SystemTime)| match app.studies.read(&id) {
        Ok(study) => json!({
            "study": id,
            "summary": study_view::summary(&study.record, language),
            "changed": changed.duration_since(UNIX_EPOCH).map_or(0, |time| time.as_secs()),
        }),
        Err(error) => json!({ "error": error.to_string() }),
    };
    let saved: Vec<Value> =
        app.studies.saved()?.into_iter().take(MAX_LISTED_STUDIES).map(row).collect();
    Ok(json!({ "games": app.library.list(language), "studies": saved }))
}

fn set_up(sfen: &str, is_problem: bool, language: Language) -> Result<Position, Refusal> {
    let position = Position::parse(sfen).map_err(|error| match error {
        PositionError::Impossible(cause) => language.pick(format!("{cause}."), cause.japanese()),
        other => other.to_string(),
    })?;
    let turn = position.turn();
    let lacks_king = [!turn, turn].into_iter().find(|&side| position.king(side).is_none());
    match lacks_king.filter(|&side| !is_problem || side != turn).map(|side| language.side(side)) {
        Some(side) => Err(language
            .pick(format!("{side} has no king."), format!("{side}の玉がありません。"))
            .into()),
        None if is_problem => Ok(position.with_spare_pieces_to_defender()),
        None => Ok(position),
    }
}

fn record_of_game(position: &Position, game: Game, language: Language) -> Record {
    let mut record = Record::of_game(position);
    let engine =
        if game.level == 0 { "Kansosen".into() } else { format!("Kansosen Level {}", game.level) };
    let user = language.pick("You", "あなた");
    let names = if game.user_is_black { [user, &engine] } else { [&engine, user] };
    record.set_header("先手", names[0]);
    record.set_header("後手", names[1]);
    record
}

/// All of a GUI's positions with one start go into one study, which is saved once the user adds to it.
fn follow(app: &App) -> Result<Value, Refusal> {
    let position = app.followed.position().ok_or("no GUI has sent a position")?;
    let mut blank = Record::of_game(&position.first());
    blank.set_header("開始日時", &app.guard.secret);
    let id = id_of(&blank);
    app.studies.show_line(&id, &position)?;
    let path = position.moves().map(|mv| mv.map_or("pass".into(), |mv| mv.to_usi()));
    Ok(json!({ "study": id, "path": Vec::from_iter(path) }))
}

/// Opens a file or a text that was dropped or pasted. Of several games, the page shows the list.
pub(super) fn bring(app: &App, bytes: Vec<u8>, language: Language) -> Result<Value, Refusal> {
    let mut records = app.resources.read_records(bytes);
    if records.len() != 1 {
        let named = (1..).zip(records).map(|(number, record)| Ok((format!("#{number}"), record?)));
        app.library.set_dropped(named);
        return Ok(json!({}));
    }
    let lead = language.pick("The record cannot be read", "棋譜を読み込めません");
    let record = records.remove(0).map_err(|cause| format!("{lead}: {cause}"))?;
    let id = id_of(&record);
    app.studies.open(&id, record)?;
    app.studies.keep(&id, None)?;
    Ok(json!({ "study": id }))
}
