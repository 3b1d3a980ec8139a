//! The queries of `kansosen analysis`.

use engine::Limits;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use shogi::text::excerpt;
use shogi::{Position, PositionError};

use crate::explain::Request;
use crate::saliency::{Merge, Method, Recipe, Target};
use crate::{Desk, Error, Language};

const DEFAULT_NODES: u64 = 800;
/// The most playouts that may be asked for: hours of search.
pub const MAX_NODES: u64 = 100_000_000;

struct Query {
    position: String,
    nodes: Option<u64>,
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
    fn read(query: &Value) -> Result<Self, Error> {
        let refusal = |cause: &str| Error::Input(cause.into());
        let mut fields = query.as_object().ok_or_else(|| refusal("not a JSON object"))?.clone();
        // These two are for whoever keeps track of the queries.
        fields.retain(|name, _| name != "id" && name != "cancel");
        Ok(Self {
            position: take(&mut fields, "position")?
                .ok_or_else(|| refusal("missing field `position`"))?,
            nodes: take(&mut fields, "nodes")?.map(playouts).transpose()?,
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

    fn request(&self, position: &Position) -> Result<Request, Error> {
        let (nodes, wants) =
            (self.nodes.unwrap_or(DEFAULT_NODES), |part| self.include.contains(&part));
        let target = Target::parse(position, self.target.as_deref().unwrap_or("value"));
        let recipe = Recipe {
            method: self.saliency.unwrap_or_default(),
            merge: self.merge.unwrap_or_default(),
            target: target.map_err(in_field("target"))?,
        };
        let question = self.r#move.as_ref().map(|mv| position.parse_written_move(mv));
        let request = Request {
            nodes,
            network: nodes == 0 || wants(Part::Network),
            saliency: (wants(Part::Saliency) || self.saliency.is_some()).then_some(recipe),
            threat: wants(Part::Threat),
            tree: wants(Part::Tree),
            sentences: wants(Part::Sentences),
            question: question.transpose().map_err(in_field("move"))?,
            patience: None,
        };
        if nodes > MAX_NODES {
            return Err(Error::Input(format!("nodes: more than the limit of {MAX_NODES}")));
        } else if nodes == 0 && (request.tree || request.sentences || request.question.is_some()) {
            return Err(Error::Input("nodes: `tree`, `sentences` and `move` need a search".into()));
        }
        Ok(request)
    }
}

impl Desk {
    /// Answers a query of docs/json.md, in `language` unless it names another. The answer does not
    /// depend on earlier ones.
    ///
    /// # Errors
    /// The query makes no sense, or the backend failed.
    pub fn answer(
        &mut self,
        query: &Value,
        language: Language,
    ) -> Result<Map<String, Value>, Error> {
        let query = Query::read(query)?;
        let position = Position::parse(&query.position).map_err(in_field("position"))?;
        let request = query.request(&position)?;
        let mut limits = Limits::nodes(request.nodes);
        let allowed = query.searchmoves.iter().map(|mv| position.parse_move(mv));
        limits.moves = allowed.collect::<Result<_, _>>().map_err(in_field("searchmoves"))?;
        self.clear();
        let searched = (request.nodes > 0).then(|| self.search(&position, &limits)).transpose()?;
        let explanation = self.explain(&position, &request, searched)?;
        let mut answer = explanation.to_json(query.lang.unwrap_or(language));
        if !query.unknown.is_empty() {
            let warning = |name: &String| format!("unknown field `{}` was ignored", excerpt(name));
            answer.insert("warnings".into(), query.unknown.iter().map(warning).collect());
        }
        Ok(answer)
    }
}
