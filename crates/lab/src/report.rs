//! What an experiment gives: tables to read, and files.

use std::io::Write;
use std::path::Path;
use std::{fmt, fs};

use lantern_rt::io::{self, Output, encode_png};
use lantern_rt::render::Picture;
use serde::Serialize;

use crate::Error;

/// An experiment's files, and its tables, which `Display` prints.
#[derive(Clone, Debug, Default)]
pub struct Report {
    text: String,
    files: Vec<(String, Vec<u8>)>,
}

impl Report {
    /// The names of the files.
    pub fn file_names(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|(name, _)| name.as_str())
    }

    /// The contents of a file.
    pub fn file(&self, name: &str) -> Option<&[u8]> {
        self.files.iter().find(|file| file.0 == name).map(|(_, bytes)| bytes.as_slice())
    }

    /// Writes the files into `folder`, which is created if need be. Each is replaced whole.
    ///
    /// # Errors
    /// If one cannot be written. All places are checked before the first is touched.
    pub fn save(&self, folder: &Path) -> Result<(), Error> {
        fs::create_dir_all(folder).map_err(|cause| {
            io::Error::new("cannot create this folder; name another").because(cause).in_file(folder)
        })?;
        let outputs = self.file_names().map(|name| Output::new(folder.join(name), &[]));
        for (output, (_, bytes)) in outputs.collect::<Result<Vec<_>, _>>()?.iter().zip(&self.files)
        {
            let unwritable = |cause| io::Error::new("cannot write the output").because(cause);
            output.write(|file| file.write_all(bytes).map_err(unwritable))?;
        }
        Ok(())
    }

    /// Shows a table with a row for each struct, and adds it as `NAME.csv`.
    pub(crate) fn table(
        &mut self,
        name: &str,
        title: &str,
        rows: &[impl Serialize],
    ) -> Result<(), Error> {
        let cells = self.csv(name, rows)?;
        self.show(title, &cells);
        Ok(())
    }

    /// [`Report::table`] that is shown with a column for each struct.
    pub(crate) fn wide_table(
        &mut self,
        name: &str,
        title: &str,
        rows: &[impl Serialize],
    ) -> Result<(), Error> {
        let cells = self.csv(name, rows)?;
        let column = |k: usize| cells.iter().map(|row| row[k].clone()).collect();
        self.show(title, &(0..cells[0].len()).map(column).collect::<Vec<_>>());
        Ok(())
    }

    pub(crate) fn note(&mut self, line: impl fmt::Display) {
        self.text += &format!("{line}\n\n");
    }

    pub(crate) fn json(&mut self, name: &str, value: &impl Serialize) -> Result<(), Error> {
        let text = serde_json::to_string_pretty(value)? + "\n";
        self.add(format!("{name}.json"), text.into());
        Ok(())
    }

    pub(crate) fn picture(&mut self, name: &str, picture: &Picture) -> Result<(), Error> {
        self.add(format!("{name}.png"), encode_png(picture)?);
        Ok(())
    }

    pub(crate) fn add(&mut self, name: String, bytes: Vec<u8>) {
        self.files.push((name, bytes));
    }

    /// Adds a CSV file, and gives its cells, the header first.
    fn csv(&mut self, name: &str, rows: &[impl Serialize]) -> Result<Vec<Vec<String>>, Error> {
        let mut bytes = Vec::new();
        let mut writer = csv::Writer::from_writer(&mut bytes);
        rows.iter().try_for_each(|row| writer.serialize(row))?;
        drop(writer);
        let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(bytes.as_slice());
        let cells = reader.into_deserialize().collect::<Result<_, _>>()?;
        self.add(format!("{name}.csv"), bytes);
        Ok(cells)
    }

    /// The first column is set to the left, and the others to the right.
    fn show(&mut self, title: &str, cells: &[Vec<String>]) {
        let line = |row: &Vec<String>| {
            let padded = row.iter().enumerate().map(|(k, cell)| {
                let width = cells.iter().map(|row| row[k].chars().count()).fold(1, usize::max);
                let cell = if cell.is_empty() { "-" } else { cell };
                if k == 0 { format!("  {cell:<width$}") } else { format!("  {cell:>width$}") }
            });
            padded.collect::<String>()
        };
        self.note(format!("{title}\n{}", cells.iter().map(line).collect::<Vec<_>>().join("\n")));
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
