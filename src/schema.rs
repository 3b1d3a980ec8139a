//! docs/schema.json is made from the types that are printed. After a change to one of them,
//! `KANSOSEN_RECORD=1 cargo test schema` writes it again.

use schemars::generate::SchemaSettings;
use schemars::json_schema;

use crate::{answer, bench, coach, doctor, model, review, skill, tsume};

const PATH: &str = "docs/schema.json";
const TITLE: &str = "Kansosen's JSON. Each document has a definition, under its subcommand's name or \
    its info line's type; analysis and explain give an answer";

#[test]
fn the_schema_is_that_of_the_types() {
    let mut generator = SchemaSettings::draft2020_12().for_serialize().into_generator();
    generator.subschema_for::<answer::Answer>();
    generator.subschema_for::<review::BatchJson>();
    generator.subschema_for::<coach::CoachJson>();
    generator.subschema_for::<bench::BenchJson>();
    generator.subschema_for::<doctor::DoctorJson>();
    generator.subschema_for::<model::ListJson>();
    usi::define_schemas(&mut generator);
    tsume::define_schemas(&mut generator);
    skill::define_schemas(&mut generator);
    let schema = json_schema!({
        "$schema": (generator.settings().meta_schema),
        "title": TITLE,
        "$defs": (generator.take_definitions(true)),
    });
    let text = serde_json::to_string_pretty(&schema).unwrap() + "\n";
    if std::env::var_os("KANSOSEN_RECORD").is_some() {
        std::fs::write(PATH, &text).unwrap();
    }
    assert!(
        std::fs::read_to_string(PATH).unwrap().lines().eq(text.lines()),
        "{PATH} is out of date"
    );
}
