//! The queries of `kansosen analysis`.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use shogi::text::excerpt;
use shogi::{Move, Position, PositionError};

use super::explain::{Parts, explain};
use super::json::ExplanationJson;
use crate::analysis::{Analyst, MAX_PLAYOUTS, Network, Request};
use crate::saliency::{Merge, Method, Recipe, Target};
use crate::{Error, Language};

struct Query {
    position: String,
    nodes: u64,
    searchmoves: Vec<String>,
    include: Vec<Part>,
    saliency: Option<Method>,
    merge: Option<Merge>,
    target: Option<String>,
    r#move: Option<String>,
    lang: Option<Language>,
    /// The names of the fields that mean nothing to us.
    unknown: Vec<String>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Part {
    Moves,
    Network,
    Saliency,
    Tree,
    Threat,
    Sentences,
    Reasons,
}

fn in_field(field: &'static str) -> impl Fn(PositionError) -> Error {
    move |cause| Error::Input(format!("{field}: {cause}"))
}

/// Takes a field out of a query. `null` is as if it were absent.
fn take<T: DeserializeOwned>(
    fields: &mut Map<String, Value>,
    name: &str,
) -> Result<Option<T>, Error> {
    serde_json::from_value(fields.shift_remove(name).unwrap_or_default())
        .map_err(|cause| Error::Input(format!("{name}: {cause}")))
}

/// Some programs write every number with a point, as in `800.0`.
fn playouts(number: f64) -> Result<u64, Error> {
    if number >= 0.0 && number.fract() == 0.0 {
        Ok(number as u64)
    } else {
        Err(Error::Input(format!("nodes: {number} is not a count")))
    }
}

impl Query {
    fn read(query: &Value, default_nodes: u64) -> Result<Self, Error> {
        let refusal = |cause: &str| Error::Input(cause.into());
        let mut fields = query.as_object().ok_or_else(|| refusal("not a JSON object"))?.clone();
        // These two are for whoever keeps track of the queries.
        fields.retain(|name, _| name != "id" && name != "cancel");
        Ok(Self {
            position: take(&mut fields, "position")?
                .ok_or_else(|| refusal("missing field `position`"))?,
            nodes: take(&mut fields, "nodes")?.map_or(Ok(default_nodes), playouts)?,
            searchmoves: take(&mut fields, "searchmoves")?.unwrap_or_default(),
            include: take(&mut fields, "include")?.unwrap_or_default(),
            saliency: take(&mut fields, "saliency")?,
            merge: take(&mut fields, "merge")?,
            target: take(&mut fields, "target")?,
            r#move: take(&mut fields, "move")?,
            lang: take(&mut fields, "lang")?,
            unknown: fields.keys().cloned().collect(),
        })
    }

    fn parts(&self, position: &Position) -> Result<Parts, Error> {
        let wants = |part| self.include.contains(&part);
        let target = Target::parse(position, self.target.as_deref().unwrap_or("value"));
        let recipe = Recipe {
            method: self.saliency.unwrap_or_default(),
            merge: self.merge.unwrap_or_default(),
            target: target.map_err(in_field("target"))?,
        };
        let question = self.r#move.as_ref().map(|mv| position.parse_written_move(mv));
        let parts = Parts {
            network: self.nodes == 0 || wants(Part::Network),
            saliency: (wants(Part::Saliency) || self.saliency.is_some()).then_some(recipe),
            threat: wants(Part::Threat),
            tree: wants(Part::Tree),
            tree_deadline: None,
            sentences: wants(Part::Sentences),
            reasons: wants(Part::Reasons),
            question: question.transpose().map_err(in_field("move"))?,
        };
        if self.nodes > MAX_PLAYOUTS {
            return Err(Error::Input(format!("nodes: more than the limit of {MAX_PLAYOUTS}")));
        }
        if self.nodes == 0
            && (parts.tree || parts.sentences || parts.reasons || parts.question.is_some())
        {
            return Err(Error::Input(
                "nodes: `tree`, `sentences`, `reasons` and `move` need a search".into(),
            ));
        }
        Ok(parts)
    }
}

/// Answers a query of docs/json.md. It gets the request's playouts, and its sentences are in
/// `language`, unless it names others. The answer does not depend on earlier ones.
///
/// # Errors
/// The query makes no sense, or the backend failed.
pub fn answer_query(
    analyst: &mut dyn Analyst,
    network: &Network,
    query: &Value,
    language: Language,
    request: Request,
) -> Result<ExplanationJson, Error> {
    let query = Query::read(query, request.playouts())?;
    let request = request.with_playouts(query.nodes);
    let position = Position::parse(&query.position).map_err(in_field("position"))?;
    let parts = query.parts(&position)?;
    let only = query.searchmoves.iter().map(|mv| position.parse_move(mv));
    let only: Vec<Move> = only.collect::<Result<_, _>>().map_err(in_field("searchmoves"))?;

    analyst.forget();
    let searched = if query.nodes > 0 {
        Some(analyst.search_so_far(&position, &only, request)?)
    } else {
        None
    };
    let explanation = explain(analyst, network, &position, searched, parts, request)?;
    let mut answer = ExplanationJson::new(&explanation, query.lang.unwrap_or(language));
    let warning = |name: &String| format!("unknown field `{}` was ignored", excerpt(name));
    answer.warnings = query.unknown.iter().map(warning).collect();
    Ok(answer)
}
