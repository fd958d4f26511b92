//! Keeps the generated files under schemas/ current.

use std::path::Path;
use std::{env, fs};

use serde::Serialize;

pub fn assert_schema(name: &str, schema: &impl Serialize) {
    let current = serde_json::to_string_pretty(schema).unwrap() + "\n";
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("schemas/{name}.schema.json"));
    if env::var_os("UPDATE_SCHEMAS").is_some() {
        fs::write(&path, &current).unwrap();
    }
    let committed = fs::read_to_string(path).unwrap();
    assert!(committed == current, "run this test with UPDATE_SCHEMAS=1");
}
