//! Typed rows. [`table!`] states a table's columns once, for writing, reading and the library alike.

use super::cell::{Billionths, Cell, CellSink, Keys};
use super::cursor::{Column, Cursor};
use super::sink::{ColumnKind, Schema, Sink};
use crate::error::Result;

/// A row of one of the result tables. The types in [`rows`](crate::rows) are all that there are.
#[expect(private_bounds, reason = "it seals the trait")]
pub trait Row: Columns {
    /// The table's name: that of its CSV file, less the ending.
    const TABLE: &'static str;
}

pub(crate) trait Columns: Sized {
    const SCHEMA: &'static Schema;

    fn write(&self, cells: &mut (impl CellSink + ?Sized));

    /// Reads a row. `columns` has each field's columns: one, or several keys, or none in an older release's table.
    fn read(cursor: &Cursor, columns: &[Vec<Column>]) -> Result<Self>;
}

impl dyn Sink + '_ {
    pub(crate) fn push<R: Columns>(&mut self, row: R) {
        self.push_cells(&row);
    }

    /// Writes a row that the caller reuses. It is for tables with millions of rows, and has its own code for CSV.
    #[inline]
    pub(crate) fn push_copy<R: Columns>(&mut self, row: &R) {
        let Some(text) = self.csv_text(R::SCHEMA) else { return self.push_cells(row) };
        row.write(text);
        text.end_row();
    }

    fn push_cells<R: Columns>(&mut self, row: &R) {
        self.start_row(R::SCHEMA);
        row.write(self);
        self.end_row();
    }
}

/// A type that a row's field can have.
pub(crate) trait RowField: Sized {
    const KIND: ColumnKind;

    /// Numbers are rounded to nine decimals unless the table `is_exact`.
    fn write(&self, is_exact: bool, cells: &mut (impl CellSink + ?Sized));

    fn read(cursor: &Cursor, column: Column) -> Result<Self>;

    fn read_all(cursor: &Cursor, title: &str, columns: &[Column]) -> Result<Self> {
        Self::read(cursor, columns.first().map_or_else(|| cursor.column(title), |column| Ok(*column))?)
    }
}

macro_rules! whole_fields {
    ($($whole:ty),*) => {$(
        impl RowField for $whole {
            const KIND: ColumnKind = ColumnKind::Whole;

            fn write(&self, _: bool, cells: &mut (impl CellSink + ?Sized)) {
                cells.put_whole(*self as i64);
            }

            fn read(cursor: &Cursor, column: Column) -> Result<Self> {
                cursor.whole(column)
            }
        }
    )*};
}

whole_fields!(u32, u64);

impl RowField for bool {
    const KIND: ColumnKind = ColumnKind::Whole;

    fn write(&self, _: bool, cells: &mut (impl CellSink + ?Sized)) {
        cells.put_whole((*self).into());
    }

    fn read(cursor: &Cursor, column: Column) -> Result<bool> {
        Ok(cursor.count(column)? != 0)
    }
}

impl RowField for f64 {
    const KIND: ColumnKind = ColumnKind::Real;

    fn write(&self, is_exact: bool, cells: &mut (impl CellSink + ?Sized)) {
        match Billionths::new(*self).filter(|_| !is_exact) {
            Some(rounded) => cells.put_rounded(rounded),
            None => cells.put(if self.is_finite() { Cell::Real(*self) } else { Cell::Empty }),
        }
    }

    fn read(cursor: &Cursor, column: Column) -> Result<f64> {
        cursor.number(column)
    }
}

impl RowField for String {
    const KIND: ColumnKind = ColumnKind::Text;

    fn write(&self, _: bool, cells: &mut (impl CellSink + ?Sized)) {
        cells.put(Cell::Text(self));
    }

    fn read(cursor: &Cursor, column: Column) -> Result<String> {
        Ok(cursor.text(column).into())
    }
}

impl<T: RowField> RowField for Option<T> {
    const KIND: ColumnKind =
        if matches!(T::KIND, ColumnKind::Whole) { ColumnKind::OptionalWhole } else { T::KIND };

    #[inline(always)]
    fn write(&self, is_exact: bool, cells: &mut (impl CellSink + ?Sized)) {
        match self {
            Some(value) => value.write(is_exact, cells),
            None => cells.put(Cell::Empty),
        }
    }

    fn read(cursor: &Cursor, column: Column) -> Result<Option<T>> {
        (!cursor.is_empty(column)).then(|| T::read(cursor, column)).transpose()
    }

    fn read_all(cursor: &Cursor, _: &str, columns: &[Column]) -> Result<Option<T>> {
        columns.first().map_or(Ok(None), |column| Self::read(cursor, *column))
    }
}

impl RowField for Keys {
    const KIND: ColumnKind = ColumnKind::Keys;

    fn write(&self, _: bool, cells: &mut (impl CellSink + ?Sized)) {
        self.iter().for_each(|(_, value)| cells.put(Cell::Text(value)));
    }

    fn read(cursor: &Cursor, column: Column) -> Result<Keys> {
        Self::read_all(cursor, "", &[column])
    }

    fn read_all(cursor: &Cursor, _: &str, columns: &[Column]) -> Result<Keys> {
        Ok(Keys::new(
            columns.iter().map(|&column| (cursor.header[column.0].clone(), cursor.text(column).into())),
        ))
    }
}

/// A value for each of some names. A name whose cell is empty is left out.
impl<T: RowField> RowField for Vec<(String, T)> {
    const KIND: ColumnKind =
        if matches!(T::KIND, ColumnKind::Whole) { ColumnKind::CountOfEach } else { ColumnKind::RealOfEach };

    fn write(&self, is_exact: bool, cells: &mut (impl CellSink + ?Sized)) {
        self.iter().for_each(|(_, value)| value.write(is_exact, cells));
    }

    fn read(cursor: &Cursor, column: Column) -> Result<Self> {
        Self::read_all(cursor, "", &[column])
    }

    fn read_all(cursor: &Cursor, title: &str, columns: &[Column]) -> Result<Self> {
        let read =
            |&column: &Column| Ok((cursor.header[column.0][title.len()..].into(), T::read(cursor, column)?));
        columns.iter().filter(|column| !cursor.is_empty(**column)).map(read).collect()
    }
}

/// A row with its sweep point, for the tables that begin with `point` and the swept keys only where there are several.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AtPoint<R> {
    /// The sweep point's number, which is 0 in the results of a single point.
    pub point: u32,
    /// The sweep point's case and swept values.
    pub keys: Keys,
    /// The rest of the row.
    pub row: R,
}

impl<R: Row> Row for AtPoint<R> {
    const TABLE: &'static str = R::TABLE;
}

impl<R: Row> Columns for AtPoint<R> {
    const SCHEMA: &'static Schema = R::SCHEMA;

    fn write(&self, cells: &mut (impl CellSink + ?Sized)) {
        self.row.write(cells);
    }

    fn read(cursor: &Cursor, columns: &[Vec<Column>]) -> Result<Self> {
        let point = cursor.header.first().filter(|title| *title == "point").map(|_| cursor.whole(Column(0)));
        let is_key = |column: &usize| R::SCHEMA.kind_of(&cursor.header[*column]).is_none();
        let keys: Vec<Column> = (1..cursor.header.len()).take_while(is_key).map(Column).collect();
        Ok(AtPoint {
            point: point.unwrap_or(Ok(0))?,
            keys: Keys::read_all(cursor, "", &keys)?,
            row: R::read(cursor, columns)?,
        })
    }
}

/// Declares a table: its row's type, its name, and its columns in order.
///
/// A field is named as its column, unless `as` gives a title. A column that a later release adds goes at the end
/// and is an `Option`, so that older folders can still be read.
macro_rules! table {
    (
        $(#[$about:meta])*
        $row:ident in $name:literal $(, is_exact = $is_exact:literal)? {
            $($field:ident $(as $title:literal)?: $type:ty,)*
        }
    ) => {
        $(#[$about])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "the manual describes each column")]
        pub struct $row {
            $(pub $field: $type,)*
        }

        impl $crate::results::row::Row for $row {
            const TABLE: &'static str = $name;
        }

        const _: () = {
            use $crate::results::cell::CellSink;
            use $crate::results::cursor::{Column, Cursor};
            use $crate::results::row::{Columns, RowField};
            use $crate::results::sink::Schema;

            impl Columns for $row {
                const SCHEMA: &'static Schema = &Schema {
                    name: $name,
                    columns: &[$(([$($title,)? stringify!($field)][0], <$type as RowField>::KIND),)*],
                };

                fn write(&self, cells: &mut (impl CellSink + ?Sized)) {
                    let is_exact = [$($is_exact,)? false][0];
                    $(self.$field.write(is_exact, cells);)*
                }

                fn read(cursor: &Cursor, columns: &[Vec<Column>]) -> $crate::error::Result<Self> {
                    let mut fields = Self::SCHEMA.columns.iter().zip(columns);
                    $(
                        let ((title, _), columns) = fields.next().expect("there are columns for each field");
                        let $field = RowField::read_all(cursor, title, columns)?;
                    )*
                    Ok($row { $($field,)* })
                }
            }
        };
    };
}

pub(crate) use table;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::csv_text::CsvText;

    #[test]
    fn numbers_are_short_and_plain() {
        let mut row = CsvText::default();
        for number in [0.1 + 0.2, -2.5, -1e-12, f64::NAN, 7.0, 1e-6_f64] {
            number.write(false, &mut row);
        }
        1e-30_f64.write(true, &mut row);
        row.end_row();
        assert_eq!(String::from_utf8(row.bytes).unwrap(), "0.3,-2.5,0,,7,0.000001,1e-30\n");
    }
}
