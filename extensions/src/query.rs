//! The queries of `kansosen analysis`.

use engine::Limits;
use serde::Deserialize;
use serde_json::{Map, Value};
use shogi::{Position, PositionError};

use crate::explain::Request;
use crate::saliency::{Merge, Method, Recipe, Target};
use crate::{Desk, Error, Language};

const DEFAULT_NODES: u64 = 800;
/// The most playouts that may be asked for: hours of search.
pub const MAX_NODES: u64 = 100_000_000;

#[derive(Deserialize)]
struct Query {
    position: String,
    nodes: Option<u64>,
    #[serde(default)]
    searchmoves: Vec<String>,
    #[serde(default)]
    include: Vec<Part>,
    saliency: Option<Method>,
    merge: Option<Merge>,
    target: Option<String>,
    r#move: Option<String>,
    lang: Option<Language>,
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

impl Query {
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
        let query = Query::deserialize(query).map_err(|error| Error::Input(error.to_string()))?;
        let position = Position::parse(&query.position).map_err(in_field("position"))?;
        let request = query.request(&position)?;
        let mut limits = Limits::nodes(request.nodes);
        let allowed = query.searchmoves.iter().map(|mv| position.parse_move(mv));
        limits.moves = allowed.collect::<Result<_, _>>().map_err(in_field("searchmoves"))?;
        self.clear();
        let searched = (request.nodes > 0).then(|| self.search(&position, &limits)).transpose()?;
        Ok(self.explain(&position, &request, searched)?.to_json(query.lang.unwrap_or(language)))
    }
}
