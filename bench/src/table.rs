//! A suite's results.

use std::fmt;

use serde_json::json;

#[derive(Default)]
pub struct Table {
    sections: Vec<Section>,
}

struct Section {
    title: String,
    /// Whether the suite's target counts these rows.
    is_counted: bool,
    rows: Vec<Row>,
}

pub struct Row {
    pub case: String,
    pub peer: String,
    /// Seconds.
    pub ours: f64,
    pub theirs: f64,
    pub note: String,
}

impl Row {
    pub fn new(case: &str, peer: &str, ours: f64, theirs: f64, note: impl Into<String>) -> Self {
        Self { case: case.into(), peer: peer.into(), ours, theirs, note: note.into() }
    }

    fn speedup(&self) -> f64 {
        self.theirs / self.ours
    }
}

impl Table {
    /// Adds a row that the suite's target counts.
    pub fn count(&mut self, title: &str, row: Row) {
        self.add(title, true, row);
    }

    /// Adds a row that is only shown.
    pub fn show(&mut self, title: &str, row: Row) {
        self.add(title, false, row);
    }

    fn add(&mut self, title: &str, is_counted: bool, row: Row) {
        match self.sections.iter_mut().find(|section| section.title == title) {
            Some(section) => section.rows.push(row),
            None => self.sections.push(Section { title: title.into(), is_counted, rows: vec![row] }),
        }
    }

    pub fn to_json(&self) -> serde_json::Value {
        let counted =
            self.sections.iter().filter(|section| section.is_counted).flat_map(|section| &section.rows);
        counted.map(|row| json!({ "case": row.case, "peer": row.peer, "speedup": row.speedup() })).collect()
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (counted, shown): (Vec<_>, Vec<_>) = self.sections.iter().partition(|section| section.is_counted);
        for Section { title, is_counted, rows } in counted.into_iter().chain(shown) {
            writeln!(
                f,
                "{title}\n  {:<26} {:<30} {:>9} {:>9} {:>8}",
                "case", "peer", "ours ms", "peer ms", "speedup"
            )?;
            for row in rows {
                let (Row { case, peer, note, .. }, ours, theirs) = (row, row.ours * 1e3, row.theirs * 1e3);
                writeln!(
                    f,
                    "  {case:<26} {peer:<30} {ours:>9.3} {theirs:>9.3} {:>7.2}x  {note}",
                    row.speedup()
                )?;
            }
            if *is_counted {
                let mean = (rows.iter().map(|row| row.speedup().ln()).sum::<f64>() / rows.len() as f64).exp();
                writeln!(f, "  {:<77} {mean:>7.2}x", "geometric mean")?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
