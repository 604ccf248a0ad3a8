//! Points as a table of text: XYZ, PTS and CSV.

use std::path::Path;

use bstr::ByteSlice;

use super::columns::Columns;
use super::list::PointList;
use crate::error::{Diagnostic, Result};
use crate::formats::defects::any_number;
use crate::formats::files::Files;
use crate::formats::log::Log;
use crate::formats::text::{Text, Word, Words};
use crate::scene::Model;

/// Titles and a heading take at most so many lines.
const PREAMBLE: usize = 200;
/// So many rows, from all through the file, decide what the columns mean.
const SAMPLE: usize = 1000;
/// The cells of a row beyond these are ignored.
const MOST_COLUMNS: usize = 1000;
const NO_POINTS: &str = "it holds no table of points: expected rows that start with x, y and z, or a heading that names those columns";
const NO_HEIGHT: &str = "its heading names x and y, but no z; call that column z or elevation";

/// What divides cells. Beside a semicolon or white space, a comma is a decimal point.
#[derive(Clone, Copy)]
enum Divider {
    Letter(u8),
    Space,
}

impl Divider {
    /// In the order that they are tried.
    const ALL: [Self; 5] =
        [Self::Letter(b';'), Self::Letter(b'\t'), Self::Letter(b'|'), Self::Space, Self::Letter(b',')];

    fn cells<'a>(self, line: Words<'a>, cells: &mut Vec<&'a [u8]>) {
        cells.clear();
        let Self::Letter(letter) = self else {
            return cells.extend(line.values().take(MOST_COLUMNS).map(|word| word.bytes));
        };
        let mut is_quoted = false;
        let divides = |byte: &u8| {
            is_quoted ^= *byte == b'"';
            *byte == letter && !is_quoted
        };
        let trimmed = |cell: &'a [u8]| cell.trim_with(|letter| letter.is_whitespace() || letter == '"');
        cells.extend(line.rest().split(divides).take(MOST_COLUMNS).map(trimmed));
    }
}

pub fn read(files: &dyn Files, path: &Path) -> Result<(Model, Vec<Diagnostic>)> {
    let text = Text::read(files, path)?.unpadded();
    let (log, mut cells) = (Log::new(&text), Vec::new());
    let (divider, names, first) = find_table(&text).map_err(|cause| log.refusal(cause))?;
    let is_row = |line: &Words<'_>| {
        line.clone().next().is_some_and(|word| !word.is_comment() && !word.bytes.starts_with(b"//"))
    };
    let rows = || text.lines().skip(first).filter(is_row);
    let parse = |cell: &&[u8]| any_number(cell).unwrap_or(f64::NAN);
    let sample = rows().step_by(text.bytes.len() / (SAMPLE * 40) + 1).take(10 * SAMPLE).map(|line| {
        divider.cells(line, &mut cells);
        cells.iter().map(parse).collect::<Vec<_>>()
    });
    let sample: Vec<_> =
        sample.filter(|row| row.iter().filter(|number| !number.is_nan()).count() >= 3).collect();
    let columns = Columns::new(names.as_deref(), &sample);

    let mut list = PointList::new(columns.values.iter().map(|(_, name)| name), &text.budget);
    let (mut row, mut values, mut count) = (Vec::new(), Vec::new(), 0);
    // A PTS file counts the points of each scan on a line before them.
    let count_in = |line: Words<'_>| line.rest().trim_ascii().to_str().ok()?.parse::<usize>().ok();
    let mut promised = text.lines().take(first).filter(is_row).last().and_then(count_in);
    for line in rows() {
        divider.cells(line, &mut cells);
        row.clear();
        row.extend(cells.iter().map(parse));
        let is_number =
            |at: usize| row.get(at).is_some_and(|number| !number.is_nan() || any_number(cells[at]).is_some());
        if columns.needed().all(is_number) {
            list.add(columns.point(&row, &mut values))?;
            count += 1;
        } else if let Some(more) = count_in(line).filter(|_| promised.is_some() || count == 0) {
            promised = Some(promised.unwrap_or(0).saturating_add(more));
        } else if let Some(start) = line.clone().next().filter(|_| cells.iter().any(|cell| !cell.is_empty()))
        {
            text.budget.check()?;
            log.note(start, "a row that lacks some of a point's numbers is left out");
        }
    }
    if let Some(promised) = promised.filter(|&promised| promised > count) {
        log.defects.warn(format!("it may be cut short: it counts {promised} points, and holds {count}"));
    }
    Ok((list.into_model(), log.finish()?))
}

/// What divides the cells, the heading if one names the coordinates, and the number of the first line of points.
fn find_table(text: &Text) -> Result<(Divider, Option<Vec<String>>, usize), &'static str> {
    let (mut cells, mut misplaced) = (Vec::new(), None);
    for (number, line) in text.lines().enumerate().take(PREAMBLE) {
        for divider in Divider::ALL {
            divider.cells(line.without(b"#"), &mut cells);
            let names: Vec<_> = cells.iter().map(|&bytes| Word { bytes, start: 0 }.shown()).collect();
            if Columns::position_in(&names).is_some()
                && is_heading(divider, &names, text.lines().skip(number + 1))
            {
                return Ok((divider, Some(names), number + 1));
            } else if matches!(Columns::axes_in(&names), [Some(x), Some(y), None] if [x, y] != [0, 1]) {
                misplaced = Some(names.len());
            }
            divider.cells(line, &mut cells);
            if cells.len() >= 3 && cells[..3].iter().all(|cell| any_number(cell).is_some()) {
                return if misplaced == Some(cells.len()) {
                    Err(NO_HEIGHT)
                } else {
                    Ok((divider, None, number))
                };
            }
        }
    }
    Err(NO_POINTS)
}

/// Whether a row soon after it is divided alike, with numbers where it names the coordinates.
fn is_heading<'a>(divider: Divider, names: &[String], later: impl Iterator<Item = Words<'a>>) -> bool {
    let mut cells = Vec::new();
    later.take(PREAMBLE).any(|line| {
        divider.cells(line, &mut cells);
        let has_number = |at: usize| cells.get(at).is_some_and(|cell| any_number(cell).is_some());
        Columns::position_in(names).is_some_and(|places| places.into_iter().all(has_number))
    })
}
