//! Tables on the terminal, and the same figures as JSON.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value};

/// One named value of a row. The name heads its column and is its key in JSON.
pub struct Field {
    name: &'static str,
    value: Value,
    text: String,
}

impl Field {
    pub fn text(name: &'static str, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { name, value: text.as_str().into(), text }
    }

    pub fn count(name: &'static str, count: usize) -> Self {
        Self { name, value: count.into(), text: count.to_string() }
    }

    pub fn number(name: &'static str, number: f64) -> Self {
        Self { name, value: number.into(), text: format!("{number:.2}") }
    }

    pub fn ratio(name: &'static str, ratio: f64) -> Self {
        Self { name, value: ratio.into(), text: format!("{ratio:.2}×") }
    }

    /// A fraction, which is printed as a percentage.
    pub fn share(name: &'static str, share: f64) -> Self {
        Self { name, value: share.into(), text: format!("{:.3}%", 100.0 * share) }
    }

    fn pad(&self, text: &str) -> String {
        let width = self.name.len().max(9);
        if self.value.is_string() { format!("{text:<width$}") } else { format!("{text:>width$}") }
    }
}

#[derive(Default)]
pub struct Report {
    json: Map<String, Value>,
    table: &'static str,
    failures: Vec<String>,
}

impl Report {
    /// Starts the table that later rows go to.
    pub fn table(&mut self, key: &'static str, title: &str) {
        println!("\n{title}");
        self.table = key;
    }

    pub fn row(&mut self, fields: Vec<Field>) {
        let print = |text: fn(&Field) -> &str| {
            let cells: Vec<_> = fields.iter().map(|field| field.pad(text(field))).collect();
            println!("  {}", cells.join("  ").trim_end());
        };
        if !self.json.contains_key(self.table) {
            print(|field| field.name);
        }
        print(|field| &field.text);
        let rows = self.json.entry(self.table).or_insert(Value::Array(Vec::new()));
        let row = fields.into_iter().map(|field| (field.name, field.value)).collect();
        rows.as_array_mut().expect("a table is an array").push(row);
    }

    /// Records a value at the top level of the JSON.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.json.insert(key.to_owned(), value.into());
    }

    /// Makes the run fail, once every table is out, unless `holds`.
    pub fn check(&mut self, holds: bool, failure: impl FnOnce() -> String) {
        if !holds {
            self.failures.push(failure());
        }
    }

    /// Writes the JSON, unless a check failed: the speed of wrong answers is not worth keeping.
    pub fn finish(self, json: Option<&Path>) -> Result<()> {
        ensure!(self.failures.is_empty(), "wrong answers:\n  {}", self.failures.join("\n  "));
        let Some(path) = json else { return Ok(()) };
        let partial = path.with_added_extension("partial");
        fs::write(&partial, format!("{:#}\n", Value::Object(self.json)))
            .and_then(|()| fs::rename(&partial, path))
            .with_context(|| format!("cannot write {}", path.display()))
    }
}
